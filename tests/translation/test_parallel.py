"""`distill --parallel`, with the tiny Marian model as the teacher."""

import pytest
import torch
from aligner.app.server import create_app
from fastapi.testclient import TestClient
from safetensors.torch import save_file
from transformers import T5Config, T5ForConditionalGeneration

from aligner import (
    InputError,
    ModelUnavailableError,
    Pair,
    TrainingOptions,
    distill,
    export_model,
    filter_pairs,
    finetune,
    import_model,
    translate,
)
from aligner.memory import import_pairs
from aligner.training.data.examples import collate, encode
from aligner.training.data.units import Units
from aligner.training.data.vocabulary import read_vocabulary
from aligner.training.network.export import export
from aligner.training.network.one_pass import Head, OnePass, OnePassObjective
from aligner.training.parent import find_parent
from aligner.training.runs.parallel import export_student
from aligner.translation.models.engine import DEFAULT_MIN_CONFIDENCE, Engine
from aligner.translation.models.parallel import HEAD, STUDENT, ParallelStudent
from aligner.translation.models.registry import find, remove
from aligner.translation.models.tokenizer import detokenize

pytestmark = [pytest.mark.filterwarnings("ignore:.*sacremoses")]

EN_ZH = {"source_lang": "en", "target_lang": "zh"}
KNOWN = {
    "The cat sleeps.": "猫在睡觉。",
    "We read books.": "我们读书。",
    "sleep": "睡觉",
    "Title": "标题",
}
QUICK = EN_ZH | {"model": "quick"}


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    return tmp_path_factory.mktemp("students")


@pytest.fixture
def student(hub, one_thread, archives):
    """Trained once, and from then on imported. Its teacher is gone."""
    if not (archives / "quick.zip").exists():
        given = EN_ZH | {"dev": [("Cats", "猫")]}
        finetune(KNOWN.items(), name="teacher", options=TrainingOptions(steps=1), **given)
        options = TrainingOptions(steps=400, learning_rate=0.04, dropout=0)
        distill([*KNOWN], parallel=True, teacher="teacher", name="made", options=options, **given)
        export_model("made", archives / "quick.zip")
        remove("made"), remove("teacher")
    import_model(archives / "quick.zip", name="quick")


@pytest.fixture
def taught(monkeypatch):
    """The texts that reach the teacher."""
    asked, decode = [], Engine.translate
    monkeypatch.setattr(
        Engine, "translate", lambda engine, texts, *rest: asked.extend(texts) or decode(engine, texts, *rest)
    )
    return asked


def test_the_student_alone_writes_as_its_teacher(student, taught):
    reply = TestClient(create_app()).post("/translate", json=QUICK | {"text": [*KNOWN], "min_confidence": 0})
    assert reply.json()["translation"] == [*KNOWN.values()]
    assert (reply.json()["model"], taught) == ("quick", [])


def test_what_it_is_unsure_of_goes_to_the_teacher(student, taught, run):
    assert translate(["The cat sleeps.", "We like Dvořák."], **QUICK).translation == [
        "猫在睡觉。",
        "我们喜欢Dvořák。",
    ]
    assert taught == ["We like X1."]
    done = run(
        "translate --source-lang en --target-lang zh --model quick --min-confidence 1", "The cat sleeps."
    )
    assert (done.stdout.strip(), taught[-1]) == ("猫在睡觉。", "The cat sleeps.")


def test_a_sure_output_that_is_unsound_goes_to_the_teacher(student, taught, monkeypatch):
    monkeypatch.setattr("aligner.translation.models.parallel.detokenize", lambda units: "")
    assert translate("The cat sleeps.", **QUICK).translation == "猫在睡觉。"
    assert taught == ["The cat sleeps."]


def test_memory_glossary_and_layout_work_as_with_any_model(student):
    import_pairs("main", [("The dog runs.", "小狗跑。")], **EN_ZH)
    result = translate("The dog runs.\n\n- The cat sleeps. 😴", **QUICK)
    assert result.translation == "小狗跑。\n\n- 猫在睡觉。 😴"
    assert "小花" in translate("The cat sleeps.", glossary={"cat": "小花"}, **QUICK).translation


@pytest.mark.usefixtures("use_tiny_encoder")
def test_it_gives_bleu_its_hypothesis(student, taught):
    pairs = [("The cat sleeps.", "猫在睡觉。"), ("We read books.", "狗在跑。")]
    right, wrong = filter_pairs(pairs, bleu_model="quick", **EN_ZH).pairs
    assert right.bleu == pytest.approx(1) and wrong.bleu < 0.3
    assert taught == []


@pytest.mark.usefixtures("hub", "one_thread")
def test_a_student_that_has_learned_nothing_is_as_good_as_its_teacher(run):
    done = run("distill - --lines --parallel --name quick --target-lang zh --steps 1", "\n".join(KNOWN))
    assert "The student left 100% of those sentences to its teacher." in done.stderr
    assert translate([*KNOWN], **QUICK).translation == [*KNOWN.values()]


def test_a_damaged_student_says_so(student):
    save_file({"words.weight": torch.zeros(1)}, find("quick").folder / "int8" / STUDENT / HEAD)
    with pytest.raises(ModelUnavailableError, match=r"files are damaged.*head\.safetensors"):
        translate("The cat sleeps.", **QUICK)


@pytest.mark.usefixtures("hub")
@pytest.mark.parametrize("option", [{"decoder_layers": 1}, {"length_bands": 2}])
def test_options_that_need_a_decoder_are_refused(option):
    with pytest.raises(InputError, match="neither decoder layers nor length bands"):
        distill(["The cat sleeps."], name="quick", parallel=True, options=TrainingOptions(**option), **EN_ZH)


def test_min_confidence_is_a_probability():
    with pytest.raises(InputError, match="min_confidence must be from 0 to 1"):
        translate("Hello", min_confidence=float("nan"), **EN_ZH)


GERMAN = [Pair("The skateboarder jumps.", "Der Skateboardfahrer springt.")] * 3 + [
    Pair("A ferryman waits, X1.", "Ein Fährmann wartet, X1.")
]


@pytest.fixture(scope="module")
def t5_vocabulary():
    return read_vocabulary(find_parent("t5-small", "en", "de").folder, 32128)


def test_common_words_are_whole_units_and_all_targets_are_spelled(t5_vocabulary):
    examples = encode(GERMAN, t5_vocabulary, "")
    units = Units(t5_vocabulary, examples)
    spelled = [[units.texts[unit] for unit in example.target] for example in units.encode(examples)]
    assert spelled[0] == ["▁Der", "▁Skateboardfahrer", "▁springt", "."]
    assert "▁Fährmann" not in spelled[-1]
    assert list(map(detokenize, spelled)) == [pair.target for pair in GERMAN]


def test_a_t5_student_is_served_as_it_was_trained(t5_vocabulary, tmp_path):
    torch.manual_seed(0)
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 32, "num_layers": 1, "num_heads": 2, "dropout_rate": 0}
    network = T5ForConditionalGeneration(T5Config(vocab_size=32128, decoder_start_token_id=0, **shape))
    export(network, t5_vocabulary, tmp_path)
    units = Units(t5_vocabulary, examples := encode(GERMAN, t5_vocabulary, ""))
    examples = units.encode(examples)
    head = Head(network.shared.weight.detach(), units.units, examples)
    student, objective, batch = OnePass(network.encoder, head), OnePassObjective(), collate(examples)
    optimizer = torch.optim.Adam([*head.parameters(), *network.encoder.block.parameters()], 0.02)
    for _ in range(150):
        optimizer.zero_grad()
        objective.loss(student, batch).backward()
        optimizer.step()
    with torch.no_grad():
        tally = objective.tally(student, batch)
    assert tally.right > 0.9 * tally.tokens

    export_student(network, head, t5_vocabulary, units, examples, tmp_path / "int8" / STUDENT)
    served = ParallelStudent(tmp_path / "int8" / STUDENT, Engine(tmp_path / "int8"))
    texts = [GERMAN[0].source, GERMAN[-1].source, "Rain.", reordered := "A jump, The wait."]
    found = {each.output.source: each for each in served.attempts(texts)}
    for pair in GERMAN:
        assert found[pair.source].output.text == pair.target
        assert found[pair.source].confidence > 0.8
    assert found["Rain."].confidence == 0
    assert 0 < found[reordered].confidence < DEFAULT_MIN_CONFIDENCE
