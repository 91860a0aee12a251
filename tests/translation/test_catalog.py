import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner.errors import InputError
from aligner.text.languages.codes import canonical
from aligner.translation.models.catalog import catalog
from aligner.translation.models.registry import choose
from aligner.translation.translate import translate

pytestmark = [pytest.mark.usefixtures("hub"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

T5 = {"model": "t5-small"}
FRENCH = "Le comité s'est réuni lundi pour discuter du budget de l'année prochaine et des écoles."


def test_catalog_codes_are_canonical():
    codes = {code for model in catalog().values() for pair in model.pairs for code in pair}
    assert {canonical(code) for code in codes} == codes


@pytest.mark.parametrize(
    ("text", "source", "target", "name", "expected"),
    [
        ("Hello", "EN-us", "de", None, ("opus-mt-en-de", "en")),
        ("Hello", None, "ro", None, ("t5-small", "en")),
        ("Pizza al dente", None, "zh", None, ("opus-mt-en-zh", "en")),
        ("Die hard", None, "de", "t5-small", ("t5-small", "en")),
        ("Hotel", None, "en", "opus-mt-de-en", ("opus-mt-de-en", "de")),
        ("Souvenirs", None, "de", None, ("opus-mt-en-de", "en")),
        ("Quiet!", None, "de", None, ("opus-mt-en-de", "en")),
        ("Café", None, "de", None, ("opus-mt-en-de", "en")),
        ("你好", None, "en", None, ("opus-mt-zh-en", "zh")),
        ("我們讀書。", None, "en", None, ("opus-mt-zh-en", "zh-Hant")),
        (FRENCH, None, "en", None, ("opus-mt-fr-en", "fr")),
        ("2:1", None, "en", None, ("opus-mt-zh-en", "und")),
    ],
)
def test_choice(text, source, target, name, expected):
    model, lang = choose([text], source, target, name)
    assert (model.name, lang) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Hello", {"model": "google-t5/t5-small"}, "no model named.*opus-mt-en-zh.*t5-small"),
        ("Hello", {"model": "../models"}, "no model named"),
        ("Hello", {"target_lang": "fi"}, "No model translates to fi. Choose from: en to zh, "),
        ("Hello", {"target_lang": "zh", "model": "t5-small"}, "from: en to de, en to fr, en to ro$"),
        ("Hello", {"source_lang": "fi"}, "No model translates from fi to de"),
        ("你好", {"model": "t5-small"}, "from zh to de .zh was detected"),
        ("Le chat dort.", T5, "from fr to de .fr was detected"),
        ("Il pleut.", T5, "from fr to de .fr was detected"),
        ("La maison est petite", T5, "from fr to de .fr was detected"),
        ("Je suis fatigué", T5, "from fr to de .fr was detected"),
        ("¿Cómo estás?", T5, "from es to de .es was detected"),
        ("Das ist gut.", T5 | {"target_lang": "fr"}, "from de to fr .de was detected"),
        ("The house is small.", {"target_lang": "en", "model": "opus-mt-de-en"}, "en was detected"),
        (FRENCH, T5, "from fr to de .fr was detected"),
        ("Hello", {"beam_size": 0}, "beam_size must be from 1 to 16"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(InputError, match=message):
        translate(text, **{"target_lang": "de", **options})


def test_libretranslates_auto_does_not_take_french_for_english():
    def ask(target):
        body = {"q": "Le chat dort.", "source": "auto", "target": target}
        return TestClient(create_app()).post("/libretranslate/translate", json=body).json()

    assert "opus-mt-fr-en is unavailable" in ask("de")["error"]  # the first step of the way through English
    assert ask("fr")["translatedText"] == "Le chat dort."


def test_licences_are_those_of_the_model_cards():
    by_attribution = {name for name, model in catalog().items() if model.licence == "CC-BY-4.0"}
    assert by_attribution == {
        "opus-mt-zh-en",
        "opus-mt-en-de",
        "opus-mt-ru-en",
        "quickmt-en-zh",
        "quickmt-zh-en",
    }
