import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.errors import InputError
from aligner.translation.glossary import Glossary, missing_terms
from aligner.translation.models.engine import Engine, Output
from aligner.translation.translate import translate


def to_french(text, glossary):
    return translate(text, source_lang="en", target_lang="fr", model="t5-small", glossary=glossary)


@pytest.mark.parametrize(
    ("terms", "text", "found"),
    [
        ("cat", "Cat, cats, bobcat and CAT.", ["Cat", "CAT"]),
        ("WHO|Apple", "Who told the WHO of an apple?", ["WHO"]),
        (
            "blood|blood test|test tube rack",
            "A blood test tube rack, a blood  test",
            ["blood", "test tube rack", "blood  test"],
        ),
        ("C++|C", "C++ is not C.", ["C++", "C"]),
        ("driver's seat|café", "The driver’s seat at the cafe\u0301", ["driver’s seat", "cafe\u0301"]),
        ("name|example", "Say {name} at www.example.org/name by name.", ["name"]),
        ("肺炎|新冠肺炎|CT", "新冠肺炎是肺炎，做CT检查", ["新冠肺炎", "肺炎", "CT"]),
        ("병원", "병원에 갑니다", ["병원"]),
    ],
)
def test_where_terms_are_found(terms, text, found):
    uses = Glossary(dict.fromkeys(terms.split("|"), "x")).uses(text)
    assert [text[use.start : use.end] for use in uses] == found


def test_the_entry_whose_case_fits_best_is_used():
    uses = Glossary([("US", "É.-U."), ("us", "on"), ("us", "nous")]).uses("US and us")
    assert [use.term.target for use in uses] == ["É.-U.", "nous"]


@pytest.mark.parametrize(
    ("source", "translation", "is_missing"),
    [
        ("a fever", "l’épidémie de fièvre", False),
        ("a fever", "« Fièvre forte", False),
        ("a Fever", "une Fièvre", False),
        ("a fever", "une Fièvre", True),
        ("a fever", "des fièvres", True),
        ("fever and fever", "fièvre et chaleur", True),
    ],
)
def test_whether_a_term_came_out(source, translation, is_missing):
    uses = Glossary({"fever": "fièvre"}).uses(source)
    assert bool(missing_terms(source, uses, translation)) == is_missing


def test_output_that_has_the_term_is_left_alone(monkeypatch):
    shown, real = [], Engine.translate
    monkeypatch.setattr(
        Engine, "translate", lambda self, texts, *rest: shown.extend(texts) or real(self, texts, *rest)
    )
    assert to_french("The house is small.", {"house": "maison"}).translation == "La maison est petite."
    assert shown == ["The house is small."]


@pytest.mark.parametrize(
    ("text", "glossary", "expected"),
    [
        ("The house is small.", {"house": "villa"}, "La villa est petite."),
        ("house", {"house": "cabane"}, "cabane"),
        ("House", {"house": "cabane"}, "Cabane"),
        ("The house is small.", {"house": "房子"}, "房子"),
        ("We bought a tool.", {"tool": "red house"}, " red house"),
        ("I have a dog and a cat.", {"dog": "X2", "cat": "R&D <5>"}, "R&D <5>"),
    ],
)
def test_other_terms_are_forced(text, glossary, expected):
    result = to_french(text, glossary)
    assert expected in result.translation
    assert [(each.origin, each.missing_terms) for each in result.segments] == [("model", [])]


def test_into_chinese_a_term_keeps_its_own_script_and_punctuation(hub):
    result = translate("We like tea.", source_lang="en", target_lang="zh", glossary={"tea": "烏龍茶(熱)"})
    assert result.translation == "我们喜欢烏龍茶(熱)。"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(["pump ", "Pump", "oil pump ", "水泵", "油", "the ", "X1 ", "<b>", ", ", "😀"]),
        max_size=8,
    )
)
def test_a_model_that_drops_everything_still_gives_the_terms(words):
    glossary = {"pump": "pompe", "oil pump": "pompe à huile", "水泵": "circulateur", "油": "huile"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            Engine, "translate", lambda _, texts, *__: (Output(text, "Rien", True) for text in texts)
        )
        result = to_french("".join(words), glossary)
    assert not any(each.missing_terms for each in result.segments)
    assert "\ufdd0" not in result.translation


def test_a_term_needs_both_sides():
    with pytest.raises(InputError, match="both its sides"):
        to_french("Hello", {"hello": " "})


def test_a_glossary_file_with_its_columns_the_other_way(run, tmp_path):
    (tmp_path / "terms.csv").write_text("Terms\n\nFrench;English\nvilla;house\n;\n", encoding="utf-16")
    for languages in ("--source-lang en --target-lang fr", "--target-lang fr"):
        result = run(f"translate {languages} --model t5-small --glossary terms.csv", "The house is small.")
        assert result.stdout == "La villa est petite.\n"
