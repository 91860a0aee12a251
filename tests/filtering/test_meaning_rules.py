import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.criteria_file import read_settings
from aligner.filtering.evidence import evidence_as_text, evidence_from_text, evidence_of
from aligner.filtering.exact.negation import surplus_of
from aligner.filtering.rules.checks import PairRules
from aligner.filtering.rules.parameters import Rules
from aligner.text.access_keys import without_access_key
from aligner.text.normalization import fold


def marked(source, target, langs="en zh", **rules):
    """By rule, the texts that it objects to."""
    objections = PairRules(Rules(**rules), *langs.split()).objections(source, target)
    return {
        code: [
            text[start:end]
            for text, spans in zip((source, target), marks, strict=True)
            for start, end in spans
        ]
        for code, marks in objections.items()
    }


@pytest.mark.parametrize(
    ("code", "lang", "source", "target", "marks"),
    [
        ("numbers", "zh", "  Sow 20 seeds.", "播下50粒种子。", ["20", "50"]),
        ("numbers", "zh", "Sow twelve seeds.", "播下15粒种子。", ["twelve", "15"]),
        ("numbers", "zh", "Add 500 mg of salt.", "加入0.5毫克盐。", ["500", "0.5"]),
        ("units", "zh", "Add 5 mg of salt.", "加入5克盐。", ["5 mg", "5克"]),
        ("units", "fr", "Add 20 ml of oil.", "Ajoutez 20 l d'huile.", ["20 ml", "20 l"]),
        ("units", "zh", "It cost $3 million.", "它花了300万欧元。", ["$3 million", "300万欧元"]),
        ("units", "zh", "Wait two weeks.", "请等两天。", ["two weeks", "两天"]),
        ("units", "de", "Heat it to 90 °F.", "Auf 90 °C erhitzen.", ["90 °F", "90 °C"]),
        ("units", "zh", "Give 4 mg/kg.", "给予4 mg/L。", ["4 mg/kg", "4 mg/L"]),
        ("signs", "fr", "Keep it at -18 °C.", "Gardez-le à 18 °C.", ["-18", "18"]),
        ("signs", "zh", "Keep it at 18 °C.", "在零下18°C保存。", ["18", "零下18"]),
        ("signs", "zh", "The function returns -1.", "该函数返回 1。", ["-1", "1"]),
        ("signs", "de", "The level must be > 7.", "Der Pegel muss < 7 sein.", ["> 7", "< 7"]),
        ("signs", "zh", "The level must be ≥ 7.", "水位必须小于7。", ["≥ 7", "小于7"]),
        ("signs", "zh", "Cut it to ±2 mm.", "切到2毫米。", ["±2", "2"]),
        ("opposite", "zh", "Increase the flow.", "减少流量。", ["Increase", "减少"]),
        ("opposite", "zh", "The seller bears the risk.", "风险由买方承担。", ["seller", "买方"]),
        ("placeholders", "zh", "Moved %s to row %d", "已将第 %d 行移入 %s", ["%s", "%d", "%d", "%s"]),
        ("placeholders", "zh", "Welcome, {user}!", "欢迎，{用户}！", ["{user}", "{用户}"]),
        ("placeholders", "zh", "Saved %(file)s today.", "今天已保存。", ["%(file)s"]),
        ("placeholders", "zh", "Found %(n)d seeds", "找到 %(n)s 粒种子", ["%(n)d", "%(n)s"]),
        ("tags", "zh", "Press <i>Stop</i> to end it.", "按<i>停止<i>即可结束。", ["</i>", "<i>"]),
        (
            "tags",
            "zh",
            "Press <i>Stop</i> to end it.",
            "按</i>停止<i>即可结束。",
            ["<i>", "</i>", "</i>", "<i>"],
        ),
        (
            "addresses",
            "zh",
            "Write to ann@example.org.",
            "请写信给bob@example.org。",
            ["ann@example.org", "bob@example.org"],
        ),
        (
            "addresses",
            "zh",
            "The map is at www.example.org/map for all.",
            "所有人都可以查看地图。",
            ["www.example.org/map"],
        ),
    ],
)
def test_a_rule_marks_what_it_objects_to(code, lang, source, target, marks):
    assert marked(source, target, f"en {lang}") == {code: marks}
    assert code in marked(target, source, f"{lang} en")
    assert marked(source, target, f"en {lang}", **{code: False}) == {}


@pytest.mark.parametrize(
    ("lang", "source", "target"),
    [
        ("zh", "Add 500 mg of salt.", "加入0.5克盐。"),
        ("de", "The strap is 15 mm wide.", "Der Riemen ist 1,5 cm breit."),
        ("zh", "It weighs 5 pounds and costs 5 pounds.", "它重5磅，售价5英镑。"),
        ("zh", "It cost $5m.", "它花了500万美元。"),
        ("zh", "It was worth less in 2013 dollars.", "按2013年的美元计算，它的价值较低。"),
        ("zh", "It is -18 °C outside.", "外面是零下18摄氏度。"),
        ("zh", "It is 18 degrees below zero.", "现在是-18°C。"),
        ("zh", "Children aged 5 to 10 may come.", "5岁-10岁的儿童可以来。"),
        ("zh", "The Boeing 737 has landed.", "波音-737已经降落。"),
        ("zh", "It must not be less than 7.", "它必须≥7。"),
        ("zh", "The upload failed.", "上传没有成功。"),
        ("zh", "Moved %s to row %d", "已将第 %2$d 行设为 %1$s"),
        ("zh", "{a} comes before {b}", "{b} 排在 {a} 之后"),
        ("zh", "Wait for %ds", "等待 %d 秒"),
        ("tr", "Prices rose by 5%.", "Fiyatlar %5 arttı."),
        (
            "de",
            "{n, plural, one {seed} other {seeds}} in the bag",
            "{n, plural, one {Korn} other {Körner}} im Sack",
        ),
        ("zh", "Type <name> and press <Enter>.", "输入<名称>并按<回车>。"),
        ("zh", "One line<br>and another line", "一行和另一行"),
        (
            "zh",
            "All of it is described at https://example.org/en/faq.",
            "所有这些内容详见https://example.org/zh-cn/faq。",
        ),
        ("zh", "You will find it all at http://www.Example.org/.", "您可以在example.org找到全部内容。"),
        (
            "zh",
            'Read <a href="https://example.org/notes/of/this/release">the notes</a>',
            '阅读<a href="https://example.org/notes/of/this/release">相关说明</a>',
        ),
        ("zh", "Bad row (%(number)s): %(message)s", "无效的行 (%(number)s): %(message)s"),
        ("zh", "URL", "URL"),
        ("ja", "%s MB", "%s MB"),
        ("de", "Hotel", "Hotel"),
    ],
)
def test_good_pairs_pass(lang, source, target):
    assert marked(source, target, f"en {lang}") == {}


@pytest.mark.parametrize(
    ("lang", "word"), [("de", "Cancel"), ("zh", "Hotel"), ("zh", "DELETE"), ("zh", "2019")]
)
def test_a_copied_word_is_untranslated(lang, word):
    assert "untranslated" in marked(word, word, f"en {lang}")


def test_the_chinese_script_is_checked_on_request():
    source, traditional, simplified = "Open the door.", "請開門。", "请开门。"
    assert marked(source, traditional) == marked(source, simplified, wrong_script=True) == {}
    assert marked(source, traditional, wrong_script=True) == {"wrong_script": ["請", "開", "門"]}
    assert "wrong_script" in marked(source, simplified, "en zh-Hant", wrong_script=True)
    assert Rules(wrong_script=True).signature() == "wrong_script(on)"


def test_a_glossarys_terms_may_be_inflected_or_have_two_translations():
    glossary = {"terms": [["hose", "Schlauch"], ["valve", "Ventil"], {"source": "valve", "target": "Hahn"}]}
    source = "Open the valve of the hose."
    assert marked(source, "Öffnen Sie den Hahn des Schlauches.", "en de", glossary=glossary) == {}
    assert marked(source, "Öffnen Sie das Ventil der Leitung.", "en de", glossary=glossary) == {
        "glossary": ["hose"]
    }
    assert "hose" not in Rules(glossary=glossary).signature()
    with pytest.raises(InputError, match="both its sides"):
        Criteria.of(rules={"glossary": {"terms": {"hose": " "}}})


def test_a_glossary_file(run, tsv):
    tsv([("Roll up the hose.", "卷起软管。"), ("Wash the hose.", "清洗水管。")])
    tsv([("en", "zh"), ("hose", "软管")], "terms.tsv")
    assert run("filter in.tsv --rules-only --glossary terms.tsv").stdout == "Roll up the hose.\t卷起软管。\n"


def test_released_settings_without_rules_gain_none(tmp_path):
    codes = "empty too_long length_mismatch untranslated wrong_language garbled markup repetition numbers"
    codes += " duplicate near_duplicate test_overlap incomplete"
    rules = ", ".join(f'"{code}": false' for code in codes.split())
    (tmp_path / "old.json").write_text(f'{{"version": 1, "rules": {{{rules}}}}}')
    assert read_settings(tmp_path / "old.json").rules.signature() == "none"


@pytest.mark.parametrize(
    "texts",
    [
        ("C", "C#", "C++"),
        ("> 5", "< 5", "5", ".5", "-5"),
        ("a != b", "a = b"),
        ("5‰", "5%", "5"),
        ("–5", "5"),
    ],
)
def test_symbols_tell_texts_apart(texts):
    assert len(set(map(fold, texts))) == len(texts)


@pytest.mark.parametrize(
    ("label", "bare"),
    [
        ("_Copy", "Copy"),
        ("E&xit", "Exit"),
        ("复制(_C)...", "复制..."),
        ("Salt & oil", "Salt & oil"),
        ("a_b_c", "a_b_c"),
    ],
)
def test_access_keys(label, bare):
    assert without_access_key(label) == bare


@pytest.mark.parametrize(
    ("source", "target", "affirmed"),
    [
        (
            "Don't open it without gloves.",
            "无手套时请打开。",
            ["Do open it without gloves.", "Don't open it with gloves."],
        ),
        ("It can swim.", "它不会游泳。", ["它会游泳。"]),
        ("It is not open.", "它没有开。", None),
        ("It keeps growing, however.", "不过它不断生长。", None),
    ],
)
def test_the_side_with_more_negations_is_affirmed(source, target, affirmed):
    surplus = surplus_of((source, target), ("en", "zh"))
    assert affirmed == (
        surplus and [each.applied((source, target)[surplus.side]) for each in surplus.affirmations]
    )


PIECES = [
    *"5 -−<>{}%$/@.,_±克两",
    "mg",
    "%s",
    "<b>",
    "</b>",
    "http://a.org",
    "two",
    "°C",
    "9" * 400,
    "😀",
    "٣",
    "²",
]
SIDES = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SIDES, SIDES)
def test_evidence_lies_within_the_texts_and_a_text_agrees_with_itself(source, target):
    rules = PairRules(Rules(), "en", "zh")
    evidence = evidence_of(rules.objections(source, target))
    assert all(
        0 <= each.start < each.end <= len(source if each.side == "source" else target) for each in evidence
    )
    assert evidence_from_text(evidence_as_text(evidence)) == evidence
    assert not {"units", "signs", "placeholders", "tags", "addresses"} & set(rules.reasons(source, source))


def test_swapped_columns_keep_no_short_pair_backwards(run, tsv):
    long = (
        "Le jardinier arrose les fleurs avant le lever du soleil.",
        "The gardener waters the flowers before dawn.",
    )
    tsv([long, ("Le chat dort.", "The cat sleeps."), ("The dog barks.", "Le chien aboie.")])
    kept = run("filter in.tsv --rules-only --source-lang en --target-lang fr").stdout
    assert kept == "The dog barks.\tLe chien aboie.\n"
