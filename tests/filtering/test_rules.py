import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from aligner.filtering.rules.checks import PairRules
from aligner.filtering.rules.parameters import Rules
from aligner.text.languages.resolving import swap_warning

EN = "The ferry left the harbour before dawn."
ZH = "渡船在天亮以前离开了港口。"
DE = "Die Fähre verließ den Hafen noch vor dem Morgengrauen."
FR = "Le ferry a quitté le port avant le lever du jour."


def reasons(source, target, langs="en zh", **rules):
    return PairRules(Rules(**rules), *langs.split()).reasons(source, target)


@pytest.mark.parametrize(
    ("langs", "source", "target"),
    [
        ("en zh", EN, ZH),
        ("en zh", EN, "渡船在天亮以前離開了港口。"),
        ("en zh", "Thank you all.", "谢谢你们了"),
        ("en zh", "I bought an Apple MacBook Pro.", "我买了Apple MacBook Pro。"),
        ("en zh", "Run git commit --amend first.", "先运行 git commit --amend。"),
        ("en zh", "No, no, no, no, no!", "不，不，不，不，不！"),
        ("en zh", "Click <b>Save</b> to keep your work.", "点击<b>保存</b>以保留您的工作。"),
        ("en zh", "The ferry\x02 left.", "渡船走了。"),
        ("en zh", "What?!", "“啊？！”"),
        ("en ja", "Tokyo Metropolitan Central Library", "東京都立中央図書館"),
        (
            "en th",
            EN * 3,
            "เรือข้ามฟากออกจากท่าก่อนรุ่งสางโดยไม่มีใครบนฝั่งโบกมือลาและเมื่อถึงเที่ยงวันลมก็เปลี่ยนทิศผู้โดยสารจึงเลิกถาม",
        ),
        ("en de", "Maria Rossi, John Smith and Pierre Dupont", "Maria Rossi, John Smith und Pierre Dupont"),
        ("en fr", "“It is closed”", "«\xa0C'est fermé\xa0»"),
        ("en pt", "“TOMORROW”", "“AMANHÃ”"),
        ("en ms", EN, "Kapal feri itu meninggalkan pelabuhan sebelum fajar."),
        ("en sr", EN, "Trajekt je napustio luku pre zore."),
        ("en mi", EN, "I wehe te waka i te whanga i mua i te ata."),
        ("zh zh-Hant", ZH, "渡船在天亮以前離開了港口。"),
        ("und und", EN, FR),
    ],
)
def test_good_pairs_pass(langs, source, target):
    assert reasons(source, target, langs) == []


REJECTED = [
    ("empty", "en zh", EN, " \u200b"),
    ("too_long", "en zh", EN * 300, ZH * 300),
    ("length_mismatch", "en zh", f"{EN} Nobody on the quay waved, and by noon the wind had turned.", "好。"),
    ("untranslated", "en en", EN, EN),
    ("untranslated", "und und", EN, "THE FERRY  LEFT THE HARBOUR BEFORE DAWN"),
    ("untranslated", "en en", EN, "The ferry left the harbour before noon."),
    ("untranslated", "zh zh", ZH, "渡船在天亮以前离开了港口啊。"),
    ("wrong_language", "en de", EN, FR),
    ("wrong_language", "en zh", EN, DE),
    ("wrong_language", "en zh", DE, ZH),
    ("wrong_language", "en zh", EN, "フェリーは夜明け前に港を出ました。"),
    ("wrong_language", "en ja", EN, ZH),
    ("wrong_language", "en de", EN, "Паром вышел из гавани до рассвета."),
    ("garbled", "en de", EN, DE.encode().decode("cp1252")),
    ("garbled", "en und", EN, ZH.encode().decode("latin-1")),
    ("garbled", "en und", EN, ZH.encode("gbk").decode("latin-1")),
    ("garbled", "en zh", EN, "你好你好".encode().decode("gbk")),
    ("garbled", "en und", EN, "Паром вышел".encode().decode("cp1251")),
    ("garbled", "en zh", EN, ZH + "\ufffd"),
    ("garbled", "en zh", EN + "\ud800", ZH),
    ("garbled", "en zh", EN + "\x01\x02", ZH),
    (
        "markup",
        "en zh",
        '<div class="nav"><a href="/">Home</a></div>',
        '<div class="nav"><a href="/">首页</a></div>',
    ),
    ("markup", "en zh", "* * *", "……"),
    ("repetition", "en zh", EN, "渡船离开了离开了离开了离开了离开了"),
    ("repetition", "en zh", "The ferry left left left left left left.", ZH),
    ("repetition", "en zh", "buy now " * 20, "立即购买" * 20),
    ("numbers", "en zh", "Take 20 mg daily.", "每天服用50毫克。"),
]


@pytest.mark.parametrize(("code", "langs", "source", "target"), REJECTED, ids=[row[0] for row in REJECTED])
def test_each_rule_objects_unless_it_is_off(code, langs, source, target):
    assert reasons(source, target, langs) == [code]
    assert code not in reasons(source, target, langs, **{code: False})
    assert PairRules(Rules.model_validate(False), *langs.split()).reasons(source, target) == []


def test_a_sentence_longer_than_the_encoders_window_passes():
    source = " ".join(f"Ferry {number} left the harbour," for number in range(150))
    assert reasons(source, "".join(f"{number}号渡船离开了港口，" for number in range(150))) == []


def test_parameters_apply():
    assert reasons(EN, ZH, too_long={"max_characters": 20}) == ["too_long"]
    assert reasons(EN, "船走了。", length_mismatch={"max_ratio": 2, "slack": 0}) == ["length_mismatch"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [(EN.upper(), ["test_overlap"]), (ZH[:-1], ["test_overlap"]), (FR, []), ("", [])],
)
def test_overlap_with_a_test_set(sentence, expected):
    assert reasons(EN, ZH, test_overlap={"sentences": [sentence]}) == expected


@pytest.mark.parametrize(
    ("given_settings", "signature"),
    [
        ({}, "default"),
        (True, "default"),
        ({"numbers": True, "too_long": {}}, "default"),
        (False, "none"),
        ({"numbers": False, "too_long": {"max_characters": 500}}, "too_long(max_characters=500),-numbers"),
    ],
)
def test_signature_and_round_trip(given_settings, signature):
    rules = Rules.model_validate(given_settings)
    assert rules.signature() == signature
    assert Rules.model_validate_json(rules.model_dump_json()) == rules


def test_the_signature_holds_a_hash_of_the_test_set():
    one, reordered, other = (
        Rules(test_overlap={"sentences": sentences}).signature() for sentences in ([EN, ZH], [ZH, EN], [EN])
    )
    assert one == reordered != other
    assert "ferry" not in one


@pytest.mark.parametrize(
    ("bad", "location"),
    [
        ({"number": False}, ("number",)),
        ({"too_long": {"max_characters": 0}}, ("too_long", "max_characters")),
        ({"test_overlap": {"sentences": "test.txt"}}, ("test_overlap", "sentences")),
        ({"markup": "off"}, ("markup",)),
    ],
)
def test_bad_settings_give_one_error_that_names_them(bad, location):
    with pytest.raises(ValidationError) as error:
        Rules.model_validate(bad)
    assert [found["loc"] for found in error.value.errors()] == [location]


@pytest.mark.parametrize(
    ("pair", "source_lang", "target_lang", "is_swapped"),
    [
        ((ZH, EN), "en", "zh", True),
        ((ZH, EN), "en", "zh-Hant", True),
        ((ZH, EN), "en", None, True),
        ((DE, EN), "en", "de", True),
        ((EN, ZH), "en", "zh", False),
        ((EN, EN), "en", "zh", False),
        ((ZH, EN), None, None, False),
        ((FR, DE), "en", "zh", False),
    ],
)
def test_swapped_columns(pair, source_lang, target_lang, is_swapped):
    message = swap_warning(([pair[0]], [pair[1]]), source_lang, target_lang)
    assert ("swapped" in (message or "")) is is_swapped


SIDES = st.text(st.characters(), max_size=30)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(SIDES, SIDES, st.sampled_from(["en zh", "ru ja", "und ko"]))
def test_any_text_gets_known_codes(source, target, langs):
    assert set(reasons(source, target, langs)) <= set(Rules.model_fields)
    assert reasons(source, source, langs)
