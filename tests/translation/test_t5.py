"""On t5-small's real weights."""

import pytest

from aligner.translation.models.engine import Engine, Output
from aligner.translation.translate import translate


def to_german(text):
    return translate(text, source_lang="en", target_lang="de", model="t5-small").translation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello", "Hallo"),
        ("2:1", "2:1"),
        ("=== Title", "=== Titel"),
        ("I love it 😀", "Ich liebe es 😀"),
        ("The house is old 👍🏽\n\n- Chapter 2\n", "Das Haus ist alt 👍🏽\n\n- Kapitel 2\n"),
        ("The house is small. The house is old.", "Das Haus ist klein. Das Haus ist alt."),
    ],
)
def test_translates(text, expected):
    assert to_german(text) == expected


@pytest.mark.parametrize(
    "kept",
    [
        "李明",
        "Dvořák",
        "{name}",
        "%1$s",
        "<br/>",
        "jo@example.org",
        "10²",
        "👩‍👩‍👧",
        "X7",
        "https://example.org/~a?b=1",
        "\ud800",
        "ab12" * 40,
    ],
    ids=ascii,
)
def test_what_the_model_would_garble_comes_through(kept):
    translation = to_german(f"We found {kept} in the house.")
    assert translation.count(kept) == 1
    assert "Haus" in translation


def test_a_changed_number_is_put_right(monkeypatch):
    outputs = {
        "Take 25 pills.": "Nimm 20 Pillen.",
        "Take X1 pills.": "Nimm X1 Pillen.",
        "It is 1.5 m.": "Es sind 1,5 m.",
    }
    monkeypatch.setattr(
        Engine, "translate", lambda _, texts, *__: (Output(text, outputs[text], True) for text in texts)
    )
    assert to_german("Take 25 pills. It is 1.5 m.") == "Nimm 25 Pillen. Es sind 1,5 m."


@pytest.mark.parametrize(("target", "word"), [("fr", "maison"), ("ro", "casa")])
def test_other_targets(target, word):
    assert word in translate("The house is small.", target_lang=target, model="t5-small").translation.lower()


def test_a_sentence_longer_than_the_model_takes_is_translated_to_its_end():
    numbers = [str(number) for number in range(101, 161)]
    translation = to_german("; ".join(f"room {number} has a very small window" for number in numbers) + ".")
    assert [number for number in numbers if number not in translation] == []
    assert "window" not in translation
