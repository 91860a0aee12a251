"""Back-translation and distillation, with the tiny Marian model."""

import json
from dataclasses import replace

import pytest
import torch
from aligner.app.server import create_app
from fastapi.testclient import TestClient
from safetensors.torch import load_file
from transformers import MarianMTModel

from aligner.errors import InputError
from aligner.formats import read_corpus
from aligner.pair import Pair
from aligner.training.backtranslation import backtranslate
from aligner.training.data import synthetic
from aligner.training.data.vocabulary import read_vocabulary
from aligner.training.distillation import distill
from aligner.training.network.export import export
from aligner.training.options import TrainingOptions
from aligner.translation.models import finetuned
from aligner.translation.models.registry import find

pytestmark = [pytest.mark.usefixtures("hub", "one_thread"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

KNOWN = {"The cat sleeps.": "猫在睡觉。", "We read books.": "我们读书。", "Cats": "猫", "Title": "标题"}


@pytest.fixture
def teacher(marian_folder, tmp_path):
    """The tiny model with a second decoder layer that changes nothing, installed as `teacher`."""
    network = MarianMTModel.from_pretrained(marian_folder, decoder_layers=2)
    first, second = network.get_decoder().layers
    for module in (second.self_attn.out_proj, second.encoder_attn.out_proj, second.fc2):
        module.weight.data.zero_()
    second.final_layer_norm.load_state_dict(first.final_layer_norm.state_dict())
    first.final_layer_norm.reset_parameters()
    export(network, read_vocabulary(marian_folder, network.config.vocab_size), tmp_path / "made")
    model = replace(find("opus-mt-en-zh"), name="teacher", targets={"zh": ">>cmn_Hans<<"})
    return finetuned.install(replace(model, folder=tmp_path / "made"), "", {})


def pairs_in(path):
    with read_corpus(path) as corpus:
        return (
            corpus.source_lang,
            corpus.target_lang,
            [(each.pair.source, each.pair.target) for each in corpus],
        )


def test_a_student_is_smaller_is_served_by_name_and_agrees_with_its_teacher(teacher, run, tmp_path, home):
    (tmp_path / "text.txt").write_text("The cat sleeps. We read books.\n\nCats\n\nTitle\n")
    (tmp_path / "dev.tsv").write_text("The dog runs, the bird flies!\t狗在跑，鸟在飞！\n", encoding="utf-8")
    languages = "--source-lang en --target-lang zh"
    run(f"distill text.txt --teacher teacher --name student {languages} --dev dev.tsv --steps 20")

    request = {"text": list(KNOWN), "source_lang": "en", "target_lang": "zh", "model": "student"}
    assert TestClient(create_app()).post("/translate", json=request).json()["translation"] == [
        *KNOWN.values()
    ]

    folder = find("student").folder
    old, new = (load_file(each / "weights" / "model.safetensors") for each in (teacher, folder))
    assert {name for name in old if name not in new} == {name for name in old if "decoder.layers.1" in name}
    changed = {name.split(".")[1] for name in new if not torch.equal(old[name], new[name])}
    assert changed == {"decoder"}
    assert (folder / "int8" / "vmap.txt").exists()
    assert json.loads((folder / "model.json").read_text())["training"]["training_pairs"] == len(KNOWN)
    card = (folder / "README.md").read_text()
    assert "| decoder layers | 1 |" in card
    assert "teacher's translations" in card
    assert "agreement" not in card
    assert not list(home.glob("checkpoints/*"))

    (tmp_path / "real.tsv").write_text("Cats\t猫\nTitle\t标题\n", encoding="utf-8")
    (tmp_path / "made.tsv").write_text("We read books.\t我们读书。\n", encoding="utf-8")
    run(f"finetune real.tsv --synthetic made.tsv --base student --name tuned {languages} --steps 1")
    tuned = find("tuned").folder
    assert (tuned / "int8" / "vmap.txt").exists()
    assert "| training pairs | 2 |" in (tuned / "README.md").read_text()


class PowerCut(Exception):
    pass


def test_a_resumed_distillation_translates_nothing_twice(monkeypatch):
    monkeypatch.setattr(synthetic, "_SHARD_SIZE", 2)
    asked, translate_with = [], synthetic.translate_with
    monkeypatch.setattr(
        synthetic, "translate_with", lambda *given: asked.extend(given[1]) or translate_with(*given)
    )

    def cut(*_):
        raise PowerCut

    arguments = {
        "name": "student",
        "source_lang": "en",
        "target_lang": "zh",
        "options": TrainingOptions(steps=2),
    }
    with pytest.raises(PowerCut):
        distill(list(KNOWN), progress=cut, **arguments)
    assert asked == list(KNOWN)[:2]
    result = distill(list(KNOWN), **arguments)
    assert asked == list(KNOWN)
    assert result.report.before.chrf == 100
    assert "agreement" in result.card.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "t5-small"}, "name of a pretrained model"),
        ({"teacher": "t5-small"}, "t5-small does not translate from en to zh"),
        ({"text": ["", "12"]}, "holds no sentence"),
        ({"text": "猫在睡觉。我们读书。"}, "reads as zh, which is the language to translate it into"),
        ({"options": TrainingOptions(decoder_layers=2)}, "the decoder has 1"),
        (
            {"dev": [Pair("猫在睡觉。", "The cat and the dog are sleeping.")]},
            "dev set, the columns look swapped",
        ),
    ],
)
def test_distillation_refuses_before_it_translates(arguments, message, monkeypatch):
    monkeypatch.delattr(synthetic, "translate_with")
    with pytest.raises(InputError, match=message):
        distill(
            **{"text": list(KNOWN), "name": "student", "source_lang": "en", "target_lang": "zh"} | arguments
        )


@pytest.mark.usefixtures("use_tiny_encoder")
def test_back_translation_turns_the_pairs_round_and_filters_them(run, tmp_path):
    (tmp_path / "text.txt").write_text("The cat sleeps.\n\nWe read  books.\nWe read books.\n2024\nTitle\n")
    command = "backtranslate text.txt --lines --source-lang zh-CN --target-lang en --rule all=off -o made.tmx"
    done = run(f"{command} --threshold 0 --rule too_long.max_characters=14")
    assert pairs_in(tmp_path / "made.tmx") == (
        "zh-CN",
        "en",
        [("我们读书。", "We read books."), ("标题", "Title")],
    )
    assert "Kept 2 of 3 pairs made with opus-mt-en-zh" in done.stderr
    assert "1  too_long" in done.stderr
    assert "3  low_score" in run(f"{command} --threshold 1.7").stderr


@pytest.mark.usefixtures("use_tiny_encoder")
def test_a_sentence_that_the_model_fails_on_makes_no_pair(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "aligner.translation.decoding.vet", lambda source, output, **_: None if source == "Title" else output
    )
    result = backtranslate(list(KNOWN), tmp_path / "made.tsv", source_lang="zh", target_lang="en")
    assert result.untranslated == 1
    assert [pair.target for pair in result.filtered.pairs] == list(KNOWN)[:3]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("backtranslate text.txt --source-lang zh -o text.txt", "also an input"),
        ("backtranslate text.txt --source-lang zh -o made.pdf", "cannot tell the format"),
        ("backtranslate text.txt --source-lang en -o made.tsv", "reads as en"),
        ("backtranslate text.txt --source-lang ko -o made.tsv", "No model translates"),
        ("distill pairs.tsv --name student --target-lang zh", "pairs.tsv is a corpus of pairs"),
    ],
)
def test_the_commands_refuse(command, message, run, tmp_path):
    (tmp_path / "text.txt").write_text("The cat sleeps, and we read the books that are there.")
    with pytest.raises(InputError, match=message):
        run(command)
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["text.txt"]
