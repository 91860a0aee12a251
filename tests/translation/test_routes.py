"""Changing the script of Chinese, and going through English."""

import pytest

from aligner.errors import InputError
from aligner.memory import import_pairs
from aligner.translation.protection.forcing import Decoded
from aligner.translation.routes import Step, served_pairs
from aligner.translation.translate import translate

LIBRARY = "图书馆里的软件很旧。"
WORDS = {
    ("de", "en"): {"Haus": "house", "Garten": "garden", "und": "and", "Brücke": "bridge"},
    ("en", "fr"): {"house": "maison", "garden": "jardin", "and": "et"},
}


@pytest.mark.parametrize(
    ("code", "traditional"),
    [
        ("zh-Hant", "圖書館裡的軟件很舊。"),
        ("zh-TW", "圖書館裡的軟體很舊。"),
        ("zh-HK", "圖書館裏的軟件很舊。"),
    ],
)
def test_the_scripts_convert_as_the_region_writes(code, traditional):
    result = translate(LIBRARY, target_lang=code)
    assert (result.translation, result.source_lang, result.model) == (traditional, "zh", "opencc")
    assert translate(traditional, source_lang=code, target_lang="zh").translation == LIBRARY


def test_conversion_changes_nothing_but_characters():
    text = "看书, 见 {书名}。 第二\n“行” OK.\n"
    assert translate(text, source_lang="zh", target_lang="zh-Hant").translation == text.replace(
        "看书, 见", "看書, 見"
    )


def test_conversion_follows_the_glossary_and_the_memory():
    import_pairs("main", [("你好。", "您好！")], source_lang="zh", target_lang="zh-Hant")
    result = translate(f"你好。{LIBRARY}", source_lang="zh", target_lang="zh-TW", glossary={"软件": "程式"})
    assert result.translation == "您好！圖書館裡的程式很舊。"


@pytest.fixture
def word_by_word(monkeypatch):
    """Models that know a few words, and fail on a sentence in which they know none."""

    def decoder(step, *_):
        known = WORDS[step.source, step.target]

        def decoded(sentence):
            parts = tuple(
                " ".join(known.get(word, word) for word in part.split(" ")) if isinstance(part, str) else part
                for part in sentence
            )
            return Decoded(parts, parts == sentence)

        return lambda sentences: {each: decoded(each) for each in sentences}

    monkeypatch.setattr(Step, "decoder", decoder)


def test_a_pair_with_no_model_goes_through_english(word_by_word):
    import_pairs("main", [("Halt", "Stop")], source_lang="de", target_lang="fr")
    texts = ["Haus und Garten", "Halt", "Brücke"]
    result = translate(texts, source_lang="de", target_lang="fr", glossary={"Haus": "villa"})
    assert (result.translation, result.untranslated) == (["villa et jardin", "Stop", "Brücke"], ("Brücke",))
    assert (result.via, result.model) == ("en", "opus-mt-de-en+opus-mt-en-fr")


def test_only_pairs_with_both_halves_are_served():
    assert {("de", "fr"), ("ru", "zh-Hant"), ("zh", "zh-Hant")} <= served_pairs()
    for options in ({"source_lang": "ro"}, {"source_lang": "fr"}, {"source_lang": "de", "model": "t5-small"}):
        with pytest.raises(InputError, match="translate"):
            translate("Haus", target_lang="fr", **options)
    assert not {("ro", "fr"), ("fr", "fr")} & served_pairs()
