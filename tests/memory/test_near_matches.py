import sqlite3
from contextlib import closing

import pytest

from aligner.errors import InputError
from aligner.memory.database import _FORMAT_1, database_path
from aligner.memory.keys import key
from aligner.translation.translate import translate

VALVE = "The valve opens at 3 bar.", "阀门在3巴时打开。"


def served(store, stored, text, languages):
    source, target = languages.split()
    store([stored], source=source, target=target)
    try:
        [segment] = translate(text, source_lang=source, target_lang=target, max_matches=0).segments
    except InputError:
        return None
    assert segment.origin == "near_match"
    return segment.translation


@pytest.fixture(autouse=True)
def no_models(monkeypatch):
    monkeypatch.setattr("aligner.translation.models.registry.catalog", dict)


@pytest.mark.parametrize(
    ("languages", "stored", "text", "expected"),
    [
        ("en zh", VALVE, "The valve opens at 12.5 bar.", "阀门在12.5巴时打开。"),
        ("en zh", VALVE, "the valve opens at 4 bar:", "阀门在4巴时打开："),
        ("en zh", ("Page 2 of 7", "共7页，第2页"), "Page 7 of 9", "共9页，第7页"),
        ("en zh", ("harvest", "收获"), "Harvest", "收获"),
        ("en zh", ("Open Source License", "开源许可证"), "Open source license.", "开源许可证。"),
        ("en de", ("Add 2.5 litres.", "2,5 Liter zugeben."), "Add 3.75 litres.", "3,75 Liter zugeben."),
        ("en de", ("See section 1.", "Siehe Abschnitt 1."), "See section 4.", "Siehe Abschnitt 4."),
        ("en de", ("See 3.1.2 first.", "Erst 3.1.2 lesen."), "See 3.4.1 first.", "Erst 3.4.1 lesen."),
        ("en de", ("Hello, {name}!", "Hallo, {name}!"), "Hello, %(user)s.", "Hallo, %(user)s."),
        ("en de", ("Harvest", "Ernte"), "harvest", "Ernte"),
        ("en de", ("Delete %s now", "%s jetzt löschen"), "DELETE %s NOW", "%s JETZT LÖSCHEN"),
        ("en fr", ("Your name", "Votre nom"), "your name:", "votre nom\u00a0:"),
        ("zh en", ("有3个文件。", "There are 3 files."), "有8个文件", "There are 8 files"),
        ("en ru", ("Wait 2 days.", "Ждите 2 дня."), "Wait 3 days.", "Ждите 3 дня."),
    ],
)
def test_a_safe_difference_is_put_right(store, languages, stored, text, expected):
    assert served(store, stored, text, languages) == expected


@pytest.mark.parametrize(
    ("languages", "stored", "text"),
    [
        ("en zh", VALVE, "The valve opens at 3 bar?"),
        ("en zh", VALVE, "The valve opens at -3 bar."),
        ("en zh", ("Wait 3 days.", "等三天。"), "Wait 4 days."),
        ("en zh", ("It cost 5 million.", "花了500万。"), "It cost 6 million."),
        ("en zh", ("Walk 3 miles.", "步行3英里（4.8公里）。"), "Walk 5 miles."),
        ("en zh", ("Page 2 of 2", "共2页，第2页"), "Page 2 of 3"),
        ("en zh", ("Copy %s to %s", "向%s复制%s"), "Copy %s to %d"),
        ("en zh", ("Contact us", "联系我们"), "Contact US"),
        ("en zh", ("It draws 5 mW", "功率为5毫瓦"), "IT DRAWS 5 MW"),
        ("en zh", ("We like turkey", "我们喜欢火鸡"), "We like Turkey"),
        ("en zh", ("who", "谁"), "WHO"),
        ("zh en", ("有1个文件。", "There is 1 file."), "有8个文件。"),
        ("zh en", ("有1个。", "There is 1."), "有8个。"),
        ("zh en", ("8位芯片", "an 8-bit chip"), "16位芯片"),
        ("zh en", ("第2名", "2nd place"), "第3名"),
        ("en ru", ("Wait 2 days.", "Ждите 2 дня."), "Wait 5 days."),
        ("en de", ("Add 2 litres.", "2 Liter zugeben."), "Add 2.5 litres."),
        ("en de", ("Come at 12 pm.", "Komm um 12 Uhr."), "Come at 3 pm."),
        ("en fr", ("Pay in 30 days.", "Payez sous trente (30) jours."), "Pay in 60 days."),
        ("en de", ("Pay in 30 days.", "In 30 (dreißig) Tagen zahlen."), "Pay in 60 days."),
        ("en zh", ("Pay 500 yuan.", "支付500元，大写伍佰元整。"), "Pay 800 yuan."),
        ("en zh", ("Wait 3 days in March.", "3月要等三天。"), "Wait 4 days in March."),
        ("de en", ("Komm um 9 Uhr.", "Come at 9 a.m."), "Komm um 15 Uhr."),
        ("en zh", ("We open at 9:00.", "上午9:00开门。"), "We open at 21:00."),
        ("en de", ("Use 1.5 litres.", "1.5 Liter nehmen."), "Use 1.125 litres."),
        ("de fr", ("Es sind 20 Stück.", "Il y a 20 pièces."), "Es sind 2.000 Stück."),
        ("en zh", ("Copy {a} to {b}", "向{b}复制{a}"), "Copy %s to %s"),
        ("en zh", ("Copy %1$s to %2$s", "向%2$s复制%1$s"), "Copy {} to {}"),
        ("en zh", ("Power in mW", "功率（毫瓦）"), "Power in MW"),
        ("en zh", ("Content (mg)", "含量（毫克）"), "Content (Mg)"),
        ("en zh", ("march", "行进"), "March"),
        ("en zh", ("CONTACT US", "联系我们"), "Contact US"),
        ("en es", ("Stop.", "Alto."), "Stop!"),
    ],
)
def test_a_doubtful_difference_is_not_served(store, languages, stored, text):
    assert served(store, stored, text, languages) is None


def test_exact_sentences_beat_a_near_paragraph(store):
    store({"Wait 2 days. Stop.": "等2天再停。", "Wait 3 days.": "等3天。", "Stop.": "停。"}, target="zh")
    result = translate(["Wait 3 days. Stop.", "Wait 4 days. Stop."], source_lang="en", target_lang="zh")
    assert result.translation == ["等3天。停。", "等4天再停。"]
    assert result.segments[-1].matches[0].source == "Wait 2 days. Stop."


def test_fuzzy_matches_come_with_a_warning_where_there_is_no_model(store):
    store([VALVE], target="zh")
    text = "The valve closes at 3 bar."
    result = translate(text, source_lang="en", target_lang="zh")
    assert (result.translation, result.untranslated) == (text, (text,))
    assert result.segments[0].matches[0].target == VALVE[1]
    assert "No model" in result.warning


def test_a_memory_of_format_1_serves_near_matches(home):
    home.mkdir()
    with closing(sqlite3.connect(database_path())) as old, old:
        old.executescript(_FORMAT_1)
        old.execute("INSERT INTO parts VALUES (1, 'main', 'en', 'zh', 'en', 'zh', 1, 1)")
        old.execute("INSERT INTO segments VALUES (1, 0, 1, ?, ?, ?, ?)", (*map(key, VALVE), *VALVE))
    result = translate("阀门在5巴时打开。", source_lang="zh", target_lang="en")
    assert result.translation == "The valve opens at 5 bar."
