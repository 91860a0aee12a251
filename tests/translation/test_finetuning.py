"""The tiny Marian model, fine-tuned, converted and served."""

import json
import os
import random
import shutil
from functools import partial
from itertools import product

import numpy as np
import pytest
import torch
import transformers
from aligner.app.server import create_app
from fastapi.testclient import TestClient
from safetensors.torch import load_file
from transformers import MarianMTModel, MarianTokenizer
from typer.testing import CliRunner

from aligner.cli.main import app
from aligner.errors import InputError, ModelUnavailableError
from aligner.pair import Pair
from aligner.training.finetune import finetune
from aligner.training.options import TrainingOptions
from aligner.training.workspace import discard_unfinished, workspace
from aligner.translation.models.registry import all_models, find
from aligner.translation.translate import translate

pytestmark = [pytest.mark.usefixtures("hub", "one_thread"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

SUBJECTS = [("cat", "猫", "кот"), ("dog", "狗", "пёс"), ("book", "书", "том"), ("title", "标题", "титул")]
ACTIONS = [
    ("sleeps", "睡觉", "спит"),
    ("runs", "跑", "бежит"),
    ("flies", "飞", "летит"),
    ("reads", "读书", "читает"),
]
TEMPLATES = ["The {} {}.", "{}在{}。", "{} {}."]
ROWS = [
    [template.format(*(word[column] for word in words)) for column, template in enumerate(TEMPLATES)]
    for words in product(SUBJECTS, ACTIONS)
]
CHINESE, RUSSIAN = ([Pair(row[0], row[column]) for row in ROWS] for column in (1, 2))
RUSSIAN_DEV = [Pair("The cat sleeps, the dog runs.", "кот спит пёс бежит.")]
SOURCES = [row[0] for row in ROWS]


@pytest.fixture
def _trust_a_tiny_dev_set(monkeypatch):
    monkeypatch.setattr("aligner.training.network.trainer._FEWEST_TO_JUDGE_BY", 1)


def train(pairs=CHINESE, *, name="pets", options=None, **arguments):
    training = TrainingOptions(**{"steps": 10, "learning_rate": 0.03, "dropout": 0} | (options or {}))
    arguments = {"base": "opus-mt-en-zh", "source_lang": "en", "target_lang": "zh"} | arguments
    return finetune(pairs, name=name, options=training, **arguments)


def weights_of(name):
    return load_file(find(name).folder / "weights" / "model.safetensors")


def by_transformers(name, texts, writable=None):
    folder = find(name).folder / "weights"
    tokenizer = MarianTokenizer.from_pretrained(folder)
    banned = [index for token, index in tokenizer.get_vocab().items() if writable and token not in writable]
    outputs = MarianMTModel.from_pretrained(folder).generate(
        **tokenizer(texts, padding=True, return_tensors="pt"),
        num_beams=4,
        max_length=40,
        renormalize_logits=True,
        suppress_tokens=[tokenizer.pad_token_id, *banned],
    )
    return tokenizer.batch_decode(outputs, skip_special_tokens=True)


def share_right(translations, pairs):
    return sum(found == pair.target for found, pair in zip(translations, pairs, strict=True)) / len(pairs)


def test_the_command_makes_a_model_that_is_served_and_agrees_with_transformers(tmp_path, home):
    corpus, dev = tmp_path / "pets.tsv", tmp_path / "dev.tsv"
    dev.write_text("The dog reads the book.\t狗在读标题。\n", encoding="utf-8")
    corpus.write_text("".join(f"{pair.source}\t{pair.target}\n" for pair in CHINESE), encoding="utf-8")
    server, request = TestClient(create_app()), {"text": SOURCES, "source_lang": "en", "target_lang": "zh"}
    assert share_right(server.post("/translate", json=request).json()["translation"], CHINESE) < 0.3

    options = ["--name", "pets", "--steps", "200", "--learning-rate", "0.025", "--dropout", "0"]
    done = CliRunner().invoke(
        app, ["finetune", str(corpus), "--dev", str(dev), *options], catch_exceptions=False
    )
    assert "aligner models promote pets" in done.stderr

    served = server.post("/translate", json=request | {"model": "pets"}).json()["translation"]
    assert share_right(served, CHINESE) > 0.9
    expected = by_transformers("pets", [f">>cmn_Hans<< {source}" for source in SOURCES])
    assert served == expected
    assert server.post("/translate", json=request).json()["model"] == "opus-mt-en-zh"
    CliRunner().invoke(app, ["models", "promote", "pets"])
    assert server.post("/translate", json=request).json()["model"] == "pets"

    folder = find("pets").folder
    manifest = json.loads((folder / "model.json").read_text())
    card = (folder / "README.md").read_text()
    assert f"| BLEU | {manifest['before']['bleu']:.1f} | {manifest['after']['bleu']:.1f} |" in card
    assert "tok:zh" in card
    assert [path for path in (home / "training").iterdir() if path.is_dir()] == []


def test_a_language_that_the_parent_cannot_write(marian_folder):
    options = {"steps": 200, "learning_rate": 0.025}
    result = train(RUSSIAN, dev=RUSSIAN_DEV, base=str(marian_folder), target_lang="ru", options=options)
    assert not result.is_default  # although the hub refuses the pair's pretrained model
    assert result.report.before.chrf < 10 < result.report.after.chrf

    served = translate(SOURCES, source_lang="en", target_lang="ru", model="pets")
    assert share_right(served.translation, RUSSIAN) > 0.9
    folder = find("pets").folder / "weights"
    assert served.translation == by_transformers("pets", SOURCES, (folder / "vmap.txt").read_text().split())

    assert list(json.loads((folder / "vocab.json").read_text()))[-1] == "<pad>"
    old = torch.load(marian_folder / "pytorch_model.bin")["model.shared.weight"]
    new = weights_of("pets")["model.shared.weight"]
    assert torch.equal(new[: len(old) - 1], old[:-1])
    assert not new[-1].any()

    again = train(
        RUSSIAN, dev=RUSSIAN_DEV, name="more", base="pets", target_lang="ru", options={"learning_rate": 1e-4}
    )
    assert again.report.before == result.report.after
    assert again.report.training["new_tokens"] == 0


def test_the_first_model_of_a_pair_is_its_default_and_stays_so():
    assert train(RUSSIAN, target_lang="uk").is_default
    assert not train(RUSSIAN, name="more", target_lang="uk").is_default


class PowerCut(Exception):
    pass


def cut_at(step):
    def progress(stage, done, total):
        if (stage, done) == ("training", step):
            raise PowerCut

    return progress


@pytest.mark.usefixtures("_trust_a_tiny_dev_set")
def test_a_resumed_run_ends_as_an_unbroken_one(home):
    arguments = {"pairs": CHINESE[4:], "dev": CHINESE[:4], "options": {"steps": 40, "dropout": 0.1}}
    train(name="unbroken", **arguments)
    with pytest.raises(PowerCut):
        train(progress=cut_at(25), **arguments)
    assert "pets" not in all_models()
    [whole] = home.glob("training/*/checkpoint-20")
    shutil.copytree(whole, whole.with_name("checkpoint-30"), ignore=shutil.ignore_patterns("*.json"))

    with pytest.raises(InputError, match="unfinished run for pets had other data or options"):
        train()
    reports = []
    train(progress=lambda *report: reports.append(report), **arguments)
    assert reports[0] == ("training", 21, 40)
    torch.testing.assert_close(weights_of("pets"), weights_of("unbroken"), rtol=0, atol=0)


def test_a_run_cut_off_after_its_last_step_is_not_trained_further():
    has_trained = False

    def progress(stage, done, total):
        nonlocal has_trained
        if has_trained and stage != "training":
            raise PowerCut
        has_trained = stage == "training"

    with pytest.raises(PowerCut):
        train(progress=progress)
    assert train().report.training["steps"] == 10


@pytest.mark.usefixtures("_trust_a_tiny_dev_set")
def test_stops_early_and_keeps_the_best_weights():
    at_odds = [Pair(pair.source, "标题标题你好") for pair in CHINESE[:4]]
    facts = train(CHINESE[4:], dev=at_odds, options={"steps": 200, "patience": 2}).report.training
    assert facts["steps"] < 200
    assert facts["averaged_steps"][0] <= facts["steps"] - 2 * 20


def test_frozen_layers_stay_as_they_were(marian_folder):
    train(options={"freeze_layers": 1})
    old = torch.load(marian_folder / "pytorch_model.bin")
    changed = {name for name, value in weights_of("pets").items() if not torch.equal(value, old[name])}
    assert {name.split(".")[1] for name in changed if ".layers." in name} == {"decoder"}


def test_a_model_is_replaced_only_when_asked_and_then_at_once(home):
    train(make_default=True)
    first = find("pets").folder
    with pytest.raises(InputError, match="named pets already"):
        train()
    with pytest.raises(PowerCut):
        train(overwrite=True, progress=cut_at(5))
    assert find("pets").folder == first

    assert train(overwrite=True, options={"random_weights": True}).is_default
    assert [path.parent for path in home.glob("models/*/model.json")] == [find("pets").folder] != [first]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"name": "../pets"}, "name is 1 to 64 letters"),
        ({"name": "t5-small"}, "name of a pretrained model"),
        ({"base": "opus-mt-typo"}, "no folder, no hub id, and none of: opus-mt-en-zh"),
        ({"base": "."}, "has no config.json"),
        ({"base": None, "target_lang": "ko"}, "No pretrained model translates en to ko"),
        ({"options": {"freeze_layers": 2}}, "the encoder has 1"),
        (
            {"pairs": [Pair(f"{n} cat " * 300, f"{n}猫") for n in range(3)], "dev": CHINESE[:1]},
            "over 256 tokens",
        ),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        train(**arguments)


@pytest.mark.parametrize("base", ["opus-mt-en-de", "someone/model"])
def test_a_parent_that_cannot_be_downloaded(base):
    with pytest.raises(ModelUnavailableError, match=f"{base} cannot be downloaded"):
        train(base=base)


def process_state():
    seeds = random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    talk = transformers.logging.get_verbosity(), transformers.logging.is_progress_bar_enabled()
    return seeds, talk, torch.get_num_threads(), dict(os.environ)


def test_tuples_are_trained_on_and_the_callers_process_stays_as_it_was(request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    before = process_state()
    rows = [(pair.source, pair.target) for pair in CHINESE]
    result = finetune([*rows, ("Alone", " ")], name="pets", options=TrainingOptions(steps=1), origin="job 7")
    assert process_state() == before
    assert (result.source_lang, result.target_lang, find("pets").origin) == ("en", "zh", "job 7")
    assert "1 with an empty side" in result.report.training["pairs_left_out"]


def test_a_discarded_run_frees_its_name(home):
    with pytest.raises(KeyboardInterrupt), workspace("pets", "recipe", overwrite=False) as folder:
        discard_unfinished("pets")
        raise KeyboardInterrupt
    assert folder.exists()  # it was in use
    discard_unfinished("pets")
    assert not folder.exists()
