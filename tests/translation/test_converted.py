"""Models that come as a CTranslate2 folder. The tiny Marian model is put into quickmt's layout."""

import io
import json
import shutil

import pytest
import sentencepiece
from aligner.app.server import create_app
from ctranslate2.converters import TransformersConverter
from fastapi.testclient import TestClient

from aligner import InputError, add_model, distill, export_model, finetune, list_models, translate
from aligner.translation.models.engine import Engine, Search
from aligner.translation.models.registry import all_models

pytestmark = [pytest.mark.usefixtures("hub"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

EN_ZH = {"source_lang": "en", "target_lang": "zh"}
TAG = ">>cmn_Hans<<"


@pytest.fixture
def folder(marian_folder, tmp_path):
    """In float32, with a vocabulary and a tokenizer for each side."""
    folder = tmp_path / "published"
    TransformersConverter(str(marian_folder)).convert(str(folder))
    shutil.copyfile(folder / "shared_vocabulary.json", folder / "source_vocabulary.json")
    (folder / "shared_vocabulary.json").rename(folder / "target_vocabulary.json")
    shutil.copyfile(marian_folder / "source.spm", folder / "src.spm.model")
    shutil.copyfile(marian_folder / "target.spm", folder / "tgt.spm.model")
    return folder


def add(folder, **arguments):
    add_model(folder, **{"name": "theirs", "prompt": TAG} | EN_ZH | arguments)


def to_chinese(text, model="theirs"):
    return translate(text, model=model, **EN_ZH).translation


def test_a_folder_is_added_served_and_removed(folder, run):
    run(f"models add published --name theirs --source-lang EN --target-lang zh-CN --prompt {TAG}")
    shutil.rmtree(folder)
    assert to_chinese(["The cat sleeps.", "We like Dvořák."]) == ["猫在睡觉。", "我们喜欢Dvořák。"]
    assert run("models").stdout.splitlines()[-1].split() == ["theirs", "en>zh", "ready"]
    assert translate("The cat sleeps.", **EN_ZH).model == "opus-mt-en-zh"
    run("models remove theirs")
    assert "theirs" not in all_models()


def test_a_catalog_model_is_served_from_its_download(folder, marian_folder, tmp_path, monkeypatch):
    repository = marian_folder.parents[2] / "models--quickmt--quickmt-en-zh"
    shutil.copytree(marian_folder.parents[1] / "refs", repository / "refs")
    shutil.copytree(folder, repository / "snapshots" / marian_folder.name)
    monkeypatch.setenv("ALIGNER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(all_models()["quickmt-en-zh"].targets, "zh", TAG)  # which the tiny model needs
    assert to_chinese("We read books.", "quickmt-en-zh") == "我们读书。"
    assert [model.name for model in list_models() if model.converted] == ["quickmt-en-zh"]

    http = TestClient(create_app())
    body = http.get("/openapi.json").json()["paths"]["/translate"]["post"]["requestBody"]
    first = next(iter(body["content"]["application/json"]["examples"].values()))["value"]
    assert http.post("/translate", json=first).json()["model"] == "quickmt-en-zh"


def test_a_tokenizer_that_spells_rare_letters_as_bytes(folder, lessons):
    text = [*(source.partition(" ")[2] for source in lessons), *lessons.values()]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text), model_writer=(proto := io.BytesIO()), vocab_size=400,
        hard_vocab_limit=False, byte_fallback=True, minloglevel=2,
    )  # fmt: skip
    (folder / "tgt.spm.model").write_bytes(proto.getvalue())
    listed = json.loads((folder / "target_vocabulary.json").read_bytes())
    listed[listed.index("▁猫")] = "<0x41>"
    (folder / "target_vocabulary.json").write_text(json.dumps(listed))
    add(folder)
    assert to_chinese("The cat sleeps.") == "A在睡觉。"


def test_a_model_that_ends_its_source_itself_gets_no_second_end(folder, tmp_path):
    config = json.loads((folder / "config.json").read_bytes())
    (folder / "config.json").write_text(json.dumps(config | {"add_source_eos": True}))
    add(folder)
    engine = Engine(all_models()["theirs"].folder / "int8")
    translator, sent = engine._translator, []

    class Noting:
        def translate_batch(self, batch, **options):
            sent.extend(batch)
            return translator.translate_batch(batch, **options)

    engine._translator = Noting()
    assert [output.text for output in engine.translate(["Title"], TAG, Search())] == ["标题"]
    assert "</s>" not in sent[0]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("src.spm.model", None, "lacks joint.spm.model or src.spm.model"),
        ("target_vocabulary.json", None, "lacks shared_vocabulary.json or target_vocabulary.json"),
        ("model.bin", b"no weights", "published cannot be loaded"),
    ],
)
def test_a_folder_that_cannot_be_served_installs_nothing(folder, file, content, message, home):
    (folder / file).write_bytes(content) if content else (folder / file).unlink()
    with pytest.raises(InputError, match=message):
        add(folder)
    assert not list(home.glob("*/*/"))


def test_such_a_model_is_not_trained_on_nor_exported(folder, pets, tmp_path, hub):
    add(folder)
    for base in ("theirs", "quickmt-en-zh", str(folder)):
        with pytest.raises(InputError, match="cannot be trained"):
            finetune(pets, name="pets", base=base)
    with pytest.raises(InputError, match="cannot be trained"):
        distill(["The cat sleeps."], name="pets", teacher="quickmt-en-zh", **EN_ZH)
    with pytest.raises(InputError, match="theirs is a pretrained model"):
        export_model("theirs", tmp_path / "theirs.zip")
    assert not hub.asked.is_set()


def test_swagger_names_no_model_of_the_user(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_CACHE", str(tmp_path / "cache"))
    http = TestClient(create_app())

    def first_example():
        body = http.get("/openapi.json").json()["paths"]["/translate"]["post"]["requestBody"]
        return next(iter(body["content"]["application/json"]["examples"].values()))["value"]

    assert first_example()["model"] == "t5-small"
    add(folder, target_lang="yue")
    assert http.post("/translate", json=first_example()).json()["model"] == "theirs"
    assert "theirs" not in http.get("/openapi.json").text
