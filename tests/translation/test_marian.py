import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from starlette.requests import ClientDisconnect

from aligner.errors import ModelUnavailableError
from aligner.runtime.progress import silent
from aligner.translation.models.catalog import catalog
from aligner.translation.models.conversion import converted_folder
from aligner.translation.models.engine import Engine, Output, Search
from aligner.translation.models.loading import load
from aligner.translation.results import Translation
from aligner.translation.translate import list_models, translate

pytestmark = [pytest.mark.usefixtures("hub"), pytest.mark.filterwarnings("ignore:.*sacremoses")]


def to_chinese(text, **options):
    return translate(text, source_lang="en", target_lang="zh", **options).translation


def test_agrees_with_transformers(marian_folder, lessons):
    from transformers import MarianMTModel, MarianTokenizer

    tokenizer = MarianTokenizer.from_pretrained(marian_folder)
    inputs = tokenizer(list(lessons), padding=True, return_tensors="pt")
    outputs = MarianMTModel.from_pretrained(marian_folder).generate(**inputs, num_beams=4, max_length=40)
    expected = tokenizer.batch_decode(outputs, skip_special_tokens=True)
    assert expected == list(lessons.values())

    engine = load(catalog()["opus-mt-en-zh"], silent, [])
    for lesson, wanted in zip(lessons, expected, strict=True):
        prompt, text = lesson.split(" ", 1)
        [output] = engine.translate([text], prompt, Search())
        assert output.text == wanted


def test_reply_names_the_languages_and_the_default_model():
    result = translate("The cat sleeps.", target_lang="ZH_tw")
    assert replace(result, segments=()) == Translation("貓在睡覺。", "en", "zh-Hant", "opus-mt-en-zh")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The cat sleeps. We read books.\r\n\r\n  We read books.\n",
            "猫在睡觉。我们读书。\r\n\r\n  我们读书。\n",
        ),
        ("The dog runs, the bird flies!", "狗在跑，鸟在飞！"),
        ("=== Title ===", "=== 标题 ==="),
        ("The cat sleeps. 😴", "猫在睡觉。 😴"),
        ("We like Dvořák.", "我们喜欢Dvořák。"),
        ("Cats 🐈 sleep", "猫🐈睡觉"),
        (["2:1", "", "We read books.", " ", "🎉"], ["2:1", "", "我们读书。", " ", "🎉"]),
        ([], []),
    ],
)
def test_translates(text, expected):
    assert to_chinese(text) == expected


def test_a_model_that_loops_is_not_believed():
    assert to_chinese("Hello") == "你好"


def test_a_sentence_with_no_sound_output_stays_and_is_reported(monkeypatch):
    monkeypatch.setattr(Engine, "translate", lambda _, texts, *__: (Output(text, "", True) for text in texts))
    result = translate("The cat sleeps.", source_lang="en", target_lang="zh")
    assert (result.translation, result.untranslated) == ("The cat sleeps.", ("The cat sleeps.",))


def test_repeats_are_translated_once():
    to_chinese("Title")
    reports = []
    to_chinese(
        ["We read books. We read books.", "Title"] * 50, progress=lambda *report: reports.append(report)
    )
    assert reports == [("translating", 1, 2), ("translating", 2, 2)]


def test_concurrent_calls_share_one_engine():
    with ThreadPoolExecutor(8) as pool:
        engines = set(pool.map(lambda _: load(catalog()["opus-mt-en-zh"], silent, []), range(8)))
        results = list(pool.map(to_chinese, ["The cat sleeps.", "We read books."] * 8))
    assert len(engines) == 1
    assert results == ["猫在睡觉。", "我们读书。"] * 8


def test_a_converted_model_needs_neither_the_hub_nor_torch(hub):
    to_chinese("Title")
    program = (
        "import sys; from aligner.translation.translate import translate;"
        "print(ascii(translate('Title', source_lang='en', target_lang='zh').translation));"
        "print({'torch', 'transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        ascii("标题"),
        "set()",
    ]
    assert not hub.asked.is_set()
    assert [model.name for model in list_models() if model.converted] == ["opus-mt-en-zh"]


def test_a_stalled_then_refused_download_holds_up_no_other_model(hub):
    hub.may_answer.clear()
    with ThreadPoolExecutor() as pool:
        stalled = pool.submit(translate, "Hello", source_lang="en", target_lang="de")
        assert hub.asked.wait(60)
        assert to_chinese("Title") == "标题"
        hub.may_answer.set()
        with pytest.raises(ModelUnavailableError, match=r"opus-mt-en-de is unavailable.*download.*t5-small"):
            stalled.result()
    assert not converted_folder(catalog()["opus-mt-en-de"]).exists()


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Gives the folder that the model is to be converted into."""
    monkeypatch.setenv("ALIGNER_CACHE", str(tmp_path))
    return converted_folder(catalog()["opus-mt-en-zh"])


@pytest.mark.parametrize("has_sizes", [True, False])
@pytest.mark.parametrize("file", ["model.bin", "config.json", "source.spm", "shared_vocabulary.json"])
def test_a_damaged_cache_names_the_file(file, has_sizes, request):
    to_chinese("Title")
    whole = converted_folder(catalog()["opus-mt-en-zh"])
    folder = shutil.copytree(whole, request.getfixturevalue("empty_cache"))
    (folder / file).write_bytes((whole / file).read_bytes()[:20])
    if not has_sizes:
        (folder / "sizes.json").unlink()
    with pytest.raises(ModelUnavailableError, match=f"{folder.name}.*{file}.*Delete that folder"):
        to_chinese("Title")


@pytest.mark.parametrize(
    ("free", "message"),
    [
        (0, "The disk that holds .*translators-1 is full"),
        (2**30, "delete .*models--Helsinki-NLP--opus-mt-en-zh "),
    ],
)
def test_a_failed_conversion_names_the_full_disk_or_the_download(free, message, empty_cache, monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(returncode=1, stderr="OSError"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    with pytest.raises(ModelUnavailableError, match=message):
        to_chinese("Title")
    assert not empty_cache.exists()


def test_a_caller_who_leaves_does_not_discard_the_conversion(empty_cache):
    def progress(stage, done, total):
        raise ClientDisconnect  # as the server's does once the connection has closed

    with pytest.raises(ClientDisconnect):
        to_chinese("Title", progress=progress)
    reports = []
    assert to_chinese("Title", progress=lambda *report: reports.append(report)) == "标题"
    assert reports == [("translating", 1, 1)]
    assert empty_cache.is_dir()


def test_the_instruction_set_is_chosen_while_the_model_loads_and_leaves_no_variable(hub):
    """CTranslate2 refuses an unknown one, but only if it reads the variable while that is set."""
    script = (
        "import os; from aligner.runtime import hardware\n"
        "from aligner.runtime.environment import default_variable\n"
        "hardware.fastest_instructions = lambda: default_variable('CT2_FORCE_CPU_ISA', 'NONSENSE')\n"
        "from aligner import translate\n"
        "try: translate('Title', source_lang='en', target_lang='zh')\n"
        "finally: print('CT2_FORCE_CPU_ISA' in os.environ)"
    )
    to_chinese("Title")  # converts the model
    variables = {name: value for name, value in os.environ.items() if name != "CT2_FORCE_CPU_ISA"}
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=variables | {"ALIGNER_DEVICE": "cpu"},
        capture_output=True,
        text=True,
    )
    assert "NONSENSE" in done.stderr
    assert done.stdout == "False\n"
