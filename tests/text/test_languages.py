import subprocess
import sys

import pytest

from aligner.errors import InputError
from aligner.text.languages.codes import canonical
from aligner.text.languages.detection import detect
from aligner.text.measures import ends_sentence, text_length


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        ("zh zh-CN zh_cn ZH-HANS zh-Hans-TW cmn zho", "zh"),
        ("zh-TW zh_hk zh-Hant", "zh-Hant"),
        ("en EN-US en_GB eng", "en"),
        ("sr-Latn-RS", "sr-Latn"),
        ("iw he", "he"),
        ("und", "und"),
    ],
)
def test_codes_of_one_language_are_one_key(codes, expected):
    assert {canonical(code) for code in codes.split()} == {expected}


@pytest.mark.parametrize(
    ("code", "hint"), [("english", "en"), ("", "en"), ("xx", "en"), ("JP", "ja"), ("a/b", "en")]
)
def test_an_invalid_code_is_refused_with_an_example(code, hint):
    with pytest.raises(InputError, match=f"such as {hint}"):
        canonical(code)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("你好", "zh"),
        ("我买了iPhone 15 Pro Max。", "zh"),
        ("這本書我已經讀過了。", "zh-Hant"),
        ("明日は雨が降るそうです。", "ja"),
        ("東京駅前図書館", "ja"),
        ("오늘은 날씨가 좋습니다.", "ko"),
        ("วันนี้อากาศดี", "th"),
        ("Hello", "en"),
        ("Take 20 mg daily.", "en"),
        ("The word 中文 means Chinese.", "en"),
        ("Guten Morgen.", "de"),
        ("Le train part à midi.", "fr"),
        ("Привет", "ru"),
        ("مرحبا", "ar"),
        ("12:30 !", "und"),
        ("", "und"),
    ],
)
def test_detects_short_text(text, expected):
    assert detect([text]) == expected


def test_a_foreign_preface_does_not_decide():
    lines = ["This is the preface that they added."] * 300 + ["渡船在天亮以前就离开了码头。"] * 900
    assert detect(lines) == detect(["\n".join(lines)]) == "zh"


def test_english_and_chinese_need_no_identifier():
    script = (
        "import sys; from aligner.text.languages.detection import detect;"
        "print(detect(['The ferry left with the tide.']), detect(['渡船走了。']), 'py3langid' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["en", "zh", "False"]


@pytest.mark.parametrize(
    ("text", "length"), [("cat", 3), ("猫。", 4), ("ねこ", 4), ("고양이", 6), ("кот", 3)]
)
def test_length_is_comparable_across_scripts(text, length):
    assert text_length(text) == length


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Go!" ', True),
        ("「好。」", True),
        ("« Oui. »", True),
        ("ठीक है।", True),
        ("and then,", False),
        ("”", False),
    ],
)
def test_ends_sentence(text, expected):
    assert ends_sentence(text) is expected
