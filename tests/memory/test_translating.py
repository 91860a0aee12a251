import pytest

from aligner.errors import InputError, ModelUnavailableError
from aligner.filtering.hypotheses import with_translations
from aligner.pair import Pair
from aligner.runtime.progress import silent
from aligner.translation.models.registry import find
from aligner.translation.translate import translate, translate_with

HOUSE = "The house is small."
ITALIAN = {
    "Stop.": "Fermati.",
    "Look.": "Guarda.",
    "Stop. Look.": "Fermati e guarda.",
    "Save": "Salva",
    "save as": "salva come",
    "Dear Sam,\nthank you": "Ciao Sam,\ngrazie",
    "The committee met on Monday to discuss the budget for the year.": (
        "Il comitato si è riunito per il bilancio."
    ),
    "2:1": "2 a 1",
}


def to_german(text, **options):
    return translate(text, source_lang="en", target_lang="de", model="t5-small", **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  Stop.  Look.\n", "  Fermati e guarda.\n"),
        ("Look. Stop. Look. Stop.", "Guarda. Fermati e guarda. Fermati."),
        ("Stop.\r\n\r\nLook.", "Fermati.\r\n\r\nGuarda."),
        ("Save\nsave as\nStop.", "Salva\nsalva come\nFermati."),
        ("Dear Sam,\r\nthank you", "Ciao Sam,\ngrazie"),
        (
            "The committee met on Monday to discuss the\nbudget for the year. Stop.",
            "Il comitato si è riunito per\nil bilancio. Fermati.",
        ),
        (["Save", "", "2:1", "3:1"], ["Salva", "", "2 a 1", "3:1"]),
    ],
)
def test_exact_matches_need_no_model(store, text, expected):
    store(ITALIAN, target="it")
    result = translate(text, source_lang="en", target_lang="it")
    assert (result.translation, result.model, result.warning) == (expected, None, None)


def test_a_word_is_recognised_in_either_direction(store):
    store(ITALIAN, target="it")
    result = translate("Salva", target_lang="en")
    assert (result.translation, result.source_lang) == ("Save", "it")


def test_chinese_segments_are_joined_as_the_target_wants(store):
    store({"停。 看。": "Stop and look.", "走。": "Go."}, source="zh", target="en")
    assert translate("走。停。看。", target_lang="en").translation == "Go. Stop and look."
    assert translate("Go. Go.", source_lang="en", target_lang="zh").translation == "走。走。"


def test_fuzzy_matches_come_beside_the_models_output(store):
    store({"The house is very small.": "Die Hütte ist winzig.", "Stop.": "halt!!"})
    result = to_german(["2:1", f"Stop. {HOUSE}"])
    assert result.translation == ["2:1", "halt!! Das Haus ist klein."]
    assert [
        (each.index, each.origin, [match.score for match in each.matches]) for each in result.segments
    ] == [
        (0, "untranslated", []),
        (1, "memory", [1]),
        (1, "model", [0.88]),
    ]


def test_memories_are_chosen_or_switched_off(store):
    store({HOUSE: "Alt."}, "old"), store({HOUSE: "Neu."}, "new")
    found = [
        to_german(HOUSE, memory=choice).translation for choice in (True, "old", ["old", "new"], False, [])
    ]
    assert found == ["Neu.", "Alt.", "Neu.", "Das Haus ist klein.", "Das Haus ist klein."]
    with pytest.raises(InputError, match="no memory named"):
        to_german(HOUSE, memory="odl")
    with pytest.raises(InputError, match="no model named"):
        translate(HOUSE, source_lang="en", target_lang="de", model="t6")


def test_scoring_a_model_never_uses_the_memory(store):
    store({HOUSE: "Gemerkt."})
    assert translate_with(find("t5-small"), HOUSE, "en", "de").translation == "Das Haus ist klein."
    [pair] = with_translations([Pair(HOUSE, "Gemerkt.")], "t5-small", "en", "de", silent)
    assert pair.source_translation == "Das Haus ist klein."


@pytest.mark.parametrize(("target", "error"), [("de", ModelUnavailableError), ("it", InputError)])
def test_without_a_model_the_reply_says_what_is_left(store, monkeypatch, target, error):
    def unavailable(*_):
        raise ModelUnavailableError("The model is unavailable")

    monkeypatch.setattr("aligner.translation.routes.load", unavailable)
    store({"Stop.": "Alt."}, target=target)
    assert translate("Stop.", source_lang="en", target_lang=target).warning is None
    result = translate(f"Stop. {HOUSE}", source_lang="en", target_lang=target)
    assert (result.translation, result.untranslated) == (f"Alt. {HOUSE}", (HOUSE,))
    assert [each.origin for each in result.segments] == ["memory", "untranslated"]
    assert "model" in result.warning
    with pytest.raises(error):
        translate("Go on.", source_lang="en", target_lang=target)


def test_an_exact_match_is_not_rewritten_for_the_glossary(store):
    store({HOUSE: "Das Heim ist klein."})
    [segment] = to_german(HOUSE, glossary={"house": "Gebäude"}).segments
    assert (segment.translation, [term.target for term in segment.missing_terms]) == (
        "Das Heim ist klein.",
        ["Gebäude"],
    )


def test_translating_writes_nothing(home):
    to_german(HOUSE)
    assert not home.exists()
