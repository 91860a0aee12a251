"""Programs that follow the released manual (commit 2021cc7) still run. Its tiny model stands for t5-small."""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import pytest
import torch
from typer.testing import CliRunner

import aligner
from aligner import (
    AlignerError,
    InputError,
    ModelUnavailableError,
    Pair,
    align,
    filter_pairs,
    mine,
    translate,
)
from aligner.cli.main import app
from aligner.filtering.calibration import calibrate
from aligner.filtering.corpus import filter_corpus
from aligner.filtering.criteria import Criteria
from aligner.filtering.cut import cut_corpus
from aligner.filtering.outputs import CorpusOutput
from aligner.formats import open_output, read_corpus, read_document, read_lines, write_corpus
from aligner.formats.corpus_input import CorpusInput
from aligner.memory import delete_memory, export_memory, import_corpus, import_pairs, list_memories, search
from aligner.training.backtranslation import backtranslate
from aligner.training.distillation import distill
from aligner.training.finetune import finetune
from aligner.training.options import TrainingOptions
from aligner.training.selection import select
from aligner.translation.glossary import read_glossary

pytestmark = [pytest.mark.usefixtures("released"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

EN_ZH = {"source_lang": "en", "target_lang": "zh"}
GOOD = [("It snowed all night.", "雪下了一整夜。"), ("We stayed at home.", "我们待在家里。")]
WRONG_NUMBER = ("Take 20 mg daily.", "每天服用50毫克。")
UNRELATED = ("The ferry leaves from the north pier.", "她正在给花园里的玫瑰浇水。")
PETS = [
    (f"The {animal} {does}.", f"{name}在{verb}。")
    for animal, name in [("cat", "猫"), ("dog", "狗"), ("bird", "鸟")]
    for does, verb in [("sleeps", "睡觉"), ("runs", "跑"), ("eats", "吃")]
]

HOMES = {
    "aligner.app.server": "create_app",
    "aligner.filtering.calibration": "calibrate",
    "aligner.filtering.corpus": "filter_corpus",
    "aligner.filtering.criteria": "Criteria",
    "aligner.filtering.cut": "cut_corpus",
    "aligner.filtering.outputs": "CorpusOutput",
    "aligner.formats": "read_corpus write_corpus read_document read_lines open_output",
    "aligner.formats.corpus_input": "CorpusInput",
    "aligner.memory": "import_corpus import_pairs list_memories search export_memory delete_memory",
    "aligner.training.backtranslation": "backtranslate",
    "aligner.training.distillation": "distill",
    "aligner.training.finetune": "finetune",
    "aligner.training.options": "TrainingOptions",
    "aligner.training.selection": "select",
    "aligner.translation.glossary": "read_glossary",
    "aligner": "align mine filter_pairs filter_corpus translate Pair AlignerError ModelUnavailableError",
}

LANGUAGES = "--source-lang --target-lang"
CORPUS = f"{LANGUAGES} --columns --encoding --input-format"
DOCUMENT = f"{LANGUAGES} --lines --encoding"
OUTPUT = "-o --output-format"
CRITERIA = "--settings --threshold --weights --rule"
TRAINING = (
    "--name --dev --promote --overwrite --epochs --steps --learning-rate --freeze-layers --decoder-layers"
)
OPTIONS = {
    "align": f"{DOCUMENT} {OUTPUT} {CRITERIA} --fast --bleu-model --accepted-only --min-confidence --method "
    "--fitted --anchors --source-translation --target-translation --by-content --ray",
    "mine": f"{DOCUMENT} {OUTPUT} {CRITERIA} --bleu-model --min-confidence",
    "evaluate": "",
    "fit": f"{LANGUAGES} -o --from-scratch --layer",
    "lexicon": f"{CORPUS} {OUTPUT} --min-count --single-characters",
    "filter": f"{CORPUS} {OUTPUT} {CRITERIA} --fast --bleu-model --rejected --report --scores --all "
    "--rules-only --test-set --ray",
    "cut": f"{CORPUS} {OUTPUT} --threshold --best --weights --settings --rejected --report --all",
    "calibrate": f"{CORPUS} -o --sample --settings --weights --rule --bleu-model",
    "translate": f"{DOCUMENT} -o --model --memory --no-memory --glossary --segments",
    "memory import": f"{CORPUS} --job",
    "memory list": "",
    "memory search": f"{LANGUAGES} -o --memory --limit --min-score",
    "memory export": f"{LANGUAGES} {OUTPUT}",
    "memory delete": "",
    "models list": "",
    "models promote": "",
    "models remove": "",
    "models pull": "--all --no-encoder",
    "finetune": f"{CORPUS} {TRAINING} --seed --base --synthetic --batch-tokens --weight-decay --dropout "
    "--patience --average --prompt --random-weights --no-random-weights",
    "backtranslate": f"{DOCUMENT} {OUTPUT} --model --threshold --rule --settings",
    "select": f"{CORPUS} {OUTPUT} --sample --best --lines",
    "distill": f"{DOCUMENT} {TRAINING} --seed --teacher",
    "serve": "--host --port",
    "worker": "",
}


@pytest.fixture
def crawl(released):
    """Four pairs, as two line-aligned files and as a TMX."""
    pairs = [*GOOD, WRONG_NUMBER, UNRELATED]
    for paths in (["crawl.en", "crawl.zh"], "memory.tmx"):
        with write_corpus(paths, **EN_ZH) as writer:
            for pair in pairs:
                writer.write(Pair(*pair))
    return CorpusInput(["crawl.en", "crawl.zh"], source_lang="en", target_lang="zh")


@pytest.fixture
def _one_thread(monkeypatch):
    """Threads only slow a network this small."""
    monkeypatch.setenv("ALIGNER_THREADS", "1")
    threads = torch.get_num_threads()
    yield
    torch.set_num_threads(threads)


def pairs_in(path):
    with read_corpus(path) as corpus:
        return [(record.pair.source, record.pair.target) for record in corpus]


def assert_frozen_with(result, names):
    assert dataclasses.is_dataclass(result)
    assert [name for name in names.split() if not hasattr(result, name)] == []
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result, dataclasses.fields(result)[0].name, None)


@pytest.mark.parametrize(("path", "names"), HOMES.items(), ids=HOMES)
def test_a_name_is_defined_where_the_manual_says(path, names):
    module = import_module(path)
    for name in names.split():
        home = inspect.unwrap(getattr(module, name)).__module__
        assert home == path or home.startswith(f"{path}."), name


@pytest.mark.parametrize(("line", "options"), OPTIONS.items(), ids=OPTIONS)
def test_a_command_has_its_options(line, options):
    for option in options.split():
        # An unknown option is refused before --help is looked at. One that takes a value takes the 1.
        assert CliRunner().invoke(app, [*line.split(), "--help", option, "1"]).exit_code == 0, option
    assert CliRunner().invoke(app, [*line.split(), "--help"]).exit_code == 0
    assert CliRunner().invoke(app, [*line.split(), "--help", "--unknown"]).exit_code == 2


def test_the_readme():
    aligned = align(
        "It snowed all night. We stayed at home and read.", "雪下了一整夜。我们待在家里。大家都在看书。"
    )
    assert [(pair.source_ids, pair.target_ids) for pair in aligned.pairs] == [([0], [0]), ([1], [1, 2])]
    assert filter_pairs([("Take 20 mg daily.", "每天服用50毫克。")]).pairs[0].reasons == ["numbers"]


def test_align_takes_the_fields_of_its_request():
    sources, targets = map(list, zip(*GOOD, UNRELATED, strict=True))
    result = align(
        source=sources, target=targets, source_lang="EN", target_lang="zh", mode="document", method="fusion",
        weights={"bleu": 0.6}, threshold=1.0, rules={"numbers": False}, bleu_model=None, fast=False,
        anchors=[{"source_ids": [2], "target_ids": [2]}],
        source_translation=[*targets[:2], "渡轮从北码头出发。"],
        target_translation=[*sources[:2], "She waters the roses."], accepted_only=True, min_confidence=0.1,
    )  # fmt: skip
    assert [(pair.source, pair.target) for pair in result.pairs] == GOOD
    assert (result.source_lang.lower(), result.stats.left_out) == ("en", 1)
    assert_frozen_with(
        result, "target_lang source_sentences target_sentences source_offsets target_offsets signature"
    )
    assert_frozen_with(result.pairs[0], "score bleu cosine manhattan confidence accepted reasons")


def test_mining():
    source, target = "It snowed all night. We stayed at home.", "我们待在家里。雪下了一整夜。"
    for result in (mine(source, target, threshold=0.8, **EN_ZH), align(source, target, mode="mine")):
        assert [(pair.source, pair.target) for pair in result.pairs] == GOOD
        assert [tuple(span) for span in result.source_offsets] == [(0, 20), (21, 39)]


def test_filter_pairs_takes_the_fields_of_its_request():
    source, target = GOOD[0]
    given = {"source": source, "target": target, "id": "a"}
    given |= {"source_translation": target, "target_translation": source}
    result = filter_pairs(
        pairs=[given, UNRELATED], weights={"bleu": 0.6}, threshold=1.0, rules=False, bleu_model=None,
        fast=True, **EN_ZH,
    )  # fmt: skip
    verdicts = [(pair.index, pair.id, pair.accepted, pair.reasons) for pair in result.pairs]
    assert verdicts == [(0, "a", True, []), (1, None, False, ["low_score"])]
    assert_frozen_with(result, "source_lang target_lang stats signature")
    assert_frozen_with(result.pairs[0], "source target score bleu cosine manhattan")


def test_errors():
    assert issubclass(ModelUnavailableError, AlignerError)
    with pytest.raises(AlignerError) as raised:
        align("One.", "一。", mode="guess")
    assert isinstance(raised.value, InputError)


@pytest.mark.usefixtures("crawl")
def test_filtering_a_corpus():
    aligner.filter_corpus("memory.tmx", "clean.tmx")
    assert pairs_in("clean.tmx") == GOOD

    result = filter_corpus(
        CorpusInput(["crawl.en", "crawl.zh"], source_lang="en", target_lang="zh"),
        CorpusOutput("clean.tsv", rejected="rejected.tsv", scores=True),
        Criteria.of(threshold=1.0, rules={"numbers": False}),
    )
    assert "low_score" in result.stats.reasons and "numbers" not in result.stats.reasons
    assert "LaBSE" in result.signature
    assert UNRELATED in pairs_in("rejected.tsv")

    cut_corpus(CorpusInput("clean.tsv"), CorpusOutput("best.tsv"), best=1)
    assert len(pairs_in("best.tsv")) == 1
    cut_corpus(CorpusInput("clean.tsv"), CorpusOutput("same.tsv"), threshold=1.0)
    assert pairs_in("same.tsv") == pairs_in("clean.tsv")


def test_calibrating(crawl):
    found = calibrate(CorpusInput("files/labelled.tsv"), Criteria.of(rules={"duplicate": False}))
    filter_corpus(crawl, "clean.tsv", found.criteria)
    assert pairs_in("clean.tsv") == GOOD


@pytest.mark.usefixtures("crawl")
def test_reading_and_writing():
    with (
        read_corpus("memory.tmx", source_lang="en", target_lang="zh") as corpus,
        write_corpus("short.tmx.gz", like=corpus, fields=["length"]) as writer,
    ):
        for record in corpus:
            if not record.malformed and len(record.pair.source) < 30:
                writer.write(record, {"length": len(record.pair.source)})
        assert writer.holds_fields and not writer.can_carry(Pair("One side.", ""))
    with read_corpus("short.tmx.gz") as corpus:
        found = [(each.field("length"), each.number("length"), each.field("absent")) for each in corpus]
    assert found == [("20", 20, None), ("18", 18, None), ("17", 17, None)]

    with open_output("note.txt") as stream:
        stream.write(b"One.\nTwo.")
    assert (read_document("note.txt"), read_lines("note.txt")) == ("One.\nTwo.", ["One.", "Two."])


@pytest.mark.usefixtures("crawl")
def test_memories():
    imported = import_corpus("manuals", "memory.tmx")
    assert (imported.added, imported.known, imported.skipped) == (4, 0, 0)
    assert import_pairs("manuals", GOOD).known == import_pairs("manuals", GOOD, **EN_ZH).known == 2
    match = search("It snowed all night.")[0]
    assert (match.source, match.target, match.score, match.memory) == (*GOOD[0], 1, "manuals")
    assert search("It snowed all day.", memory="manuals", limit=1, min_score=0.5, **EN_ZH)[0].score < 1
    export_memory("manuals", "all.tmx")
    export_memory("manuals", "turned.tsv", source_lang="zh", target_lang="en")
    assert pairs_in("all.tmx") == [pair[::-1] for pair in pairs_in("turned.tsv")]
    assert "manuals" in [each.name for each in list_memories()]
    delete_memory("manuals")
    assert "manuals" not in [each.name for each in list_memories()]


def test_translating():
    assert translate("The cat sleeps.", target_lang="zh", model="pets").translation == "猫在睡觉。"
    texts = ["The dog runs.", "The bakery opens before sunrise."]
    result = translate(text=texts, beam_size=1, memory=["bakery"], max_matches=1, **EN_ZH)
    assert result.translation == ["狗在跑。", "面包店在日出前开门。"]
    assert (result.model, list(result.untranslated), result.warning) == ("pets", [], None)
    assert [(each.index, each.origin) for each in result.segments] == [(0, "model"), (1, "memory")]
    assert_frozen_with(result, "source_lang target_lang")
    assert_frozen_with(result.segments[1], "source translation missing_terms")
    assert_frozen_with(result.segments[1].matches[0], "source target score memory")


def test_a_glossary():
    Path("terms.tsv").write_text("en\tzh\ncat\t小花\n", "utf-8")
    for glossary in ({"cat": "小花"}, read_glossary("terms.tsv")):
        assert "小花" in translate("The cat sleeps.", glossary=glossary, memory=False, **EN_ZH).translation


@pytest.mark.usefixtures("_one_thread")
def test_finetuning():
    pairs = [Pair(source, target) for source, target in PETS]
    result = finetune(pairs, name="manuals", base="pets", options=TrainingOptions(epochs=1))
    assert 0 <= result.report.before.bleu <= 100.01 and 0 <= result.report.after.bleu <= 100.01
    assert translate("The cat sleeps.", model="manuals", **EN_ZH).translation == "猫在睡觉。"


@pytest.mark.usefixtures("_one_thread")
def test_distilling():
    distill(
        [source for source, _ in PETS],
        name="quick",
        teacher="pets",
        options=TrainingOptions(steps=1),
        **EN_ZH,
    )
    assert translate("The dog runs.", model="quick", **EN_ZH).translation == "狗在跑。"


@pytest.mark.parametrize("text", ["The cat sleeps. The dog runs.", ["The cat sleeps.", "The dog runs."]])
def test_back_translating(text):
    backtranslate(text, "synthetic.tsv", source_lang="zh", target_lang="en", model="pets")
    assert pairs_in("synthetic.tsv") == [("猫在睡觉。", "The cat sleeps."), ("狗在跑。", "The dog runs.")]


@pytest.mark.parametrize("sample", ["Snow fell through the night.", ["Snow fell through the night."]])
def test_selecting(crawl, sample):
    select(crawl, "near.tmx", sample=sample, best=1)
    assert pairs_in("near.tmx") == GOOD[:1]
