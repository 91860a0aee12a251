import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.text.numbers.comparison import numbers_disagree


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("3.5 million", "350万"),
        ("$1.2bn", "12亿美元"),
        ("120 million", "1億2000万"),
        ("3 to 4 million", "300万至400万"),
        ("30,000-40,000", "3至4万"),
        ("1,200.50", "1.200,50"),
        ("1,200,000", "1 200 000"),
        ("3,500,000", "3,5 Millionen"),
        ("150,000", "1.5 लाख"),
        ("May 3", "5月3日"),
        ("3 May 2021", "03.05.2021"),
        ("twelve", "12"),
        ("twenty-five of 40", "四十个中的25个"),
        ("a hundred and two", "102"),
        ("２０", "20"),
        ("٢٠", "20"),
        ("15%", "百分之十五"),
        ("20% off", "打8折"),
        ("the 1990s", "20世纪90年代"),
        ("the 1960s and 1970s", "六七十年代的两位作家"),
        ("2018-19", "2018至2019年"),
        ("in 2018", "พ.ศ. 2561"),
        ("in 1987", "民國76年"),
        ("5:30 p.m.", "17h30"),
        ("5.30pm", "17:30"),
        ("5 pm", "17:00"),
        ("2 to 4 inches", "5 bis 10 cm"),
        ("80 degrees", "27 °C"),
        ("5 kg", "5千克"),
        ("Room 12", "那个房间"),
    ],
)
def test_numbers_agree(source, target):
    assert not numbers_disagree(source, target, words_are_known=True)
    assert not numbers_disagree(target, source, words_are_known=True)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Take 20 mg daily.", "每天服用50毫克。"),
        ("20 mg", "200毫克"),
        ("1.5 mg", "15毫克"),
        ("1.5 mg", "5.1毫克"),
        ("7.1", "9.1"),
        ("3.5 million", "35万"),
        ("35 million", "35万"),
        ("10,000", "10 400"),
        ("20 men and 20 women", "20名男子和50名女子"),
        ("In 2018, 14 of 30 left.", "2018年，30人中有17人离开。"),
        ("in 1918", "2018年"),
        ("03.05.2021", "04.05.2021"),
        ("7.55am", "4:55"),
    ],
)
def test_figures_disagree_in_any_language(source, target):
    assert numbers_disagree(source, target)
    assert numbers_disagree(target, source)


@pytest.mark.parametrize(("source", "target"), [("twelve", "15"), ("May 3", "6月3日"), ("50 mg", "二十毫克")])
def test_words_count_only_where_both_languages_words_are_known(source, target):
    assert numbers_disagree(source, target, words_are_known=True)
    assert not numbers_disagree(source, target)


PIECES = [*"0123.,: -万亿千十二点多２٣²s折", "9" * 400, "hundred " * 200, " million", " to ", "民国", "pm"]
SIDES = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(SIDES, SIDES)
def test_added_numbers_alone_never_disagree(text, extra):
    assert not numbers_disagree(text, f"{text} ; ; ; {extra}")
