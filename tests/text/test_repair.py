import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.text.glyphs import from_symbol_font, lowered, raised
from aligner.text.repair import repair, repair_segment


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The\tpump \xa0 must\x00 be clea\xadned. ", "The pump must be cleaned."),
        ("\x1b[32mgreen\xa0text\x1b[0m", "green text"),
        ("A well-\nknown\r\n  fact", "A well-known fact"),
        ("水 泵必须　每周 清洗 ， 用 USB 线。", "水泵必须每周清洗，用 USB 线。"),
        ("\x00 \uf0b7 Wear gloves.", "Wear gloves."),
        ("\uf0a7请戴手套。", "请戴手套。"),
        ("\uf06e Store it dry.", "Store it dry."),
        ("pre-\nand post-war", "pre- and post-war"),
        ("• 5 bolts", "5 bolts"),
        ("- Open it", "Open it"),
        ("Settings \ue8b8 menu", "Settings menu"),
        ("Give 50 \uf06dg at \uf02d20 \uf0b0C", "Give 50 μg at −20 °C"),
        ("\uf06dg per day", "μg per day"),
        ("\uf0b3 18 years", "≥ 18 years"),
        ("\uf044T is small", "ΔT is small"),
        ("⼀个⼈⽤⼿打开⼤⻔，⽤⼾⾼兴。", "一个人用手打开大门，用户高兴。"),
        ("這個⽤⼾說", "這個用戶說"),
        ("an oﬃce ﬁle", "an office file"),
        ("It is stone.[1][12] It grew.[note 2] It fell.³ Then", "It is stone. It grew. It fell. Then"),
        ("Trams do not cross it.4 A ferry runs.", "Trams do not cross it. A ferry runs."),
        ("桥是石头的。[5]电车不通过。4旁边有船。", "桥是石头的。电车不通过。旁边有船。"),
    ],
)
def test_leftovers_go(text, expected):
    assert repair(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "10⁶ cells on 3 m², in 2 sq.ft.² of H₂O",
        "Er ist alt.¹⁴C zeigt es.",
        "See Fig.4 The pump and No.5 Main Street, or ref.[2] there.",
        "Take items[1], [[0],[1]] and the range [1, 2].",
        "- 5 °C",
        "Call zip(xs,[1]) or max(xs,[1, 2]) now.",
        "例如，[1, 2, 3]有三项。[4, 5] 是另一个列表。",
        "10\xa0000 €",
        "他们来了。4个人在等。3这个数字是对的。[1]中有证明。",
        "不 是他",
        "第三章 十二个月",
        "王\ue123明",
        "○○公司",
        "한국어 문장 입니다",
        "می\u200cخواهم",
        "•",
    ],
)
def test_what_has_a_meaning_stays(text):
    assert repair(text) == text


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"a中不一• \t\n-5²\xad\0\uf0b7\ue001。“", "word"])).map("".join))
def test_repair_keeps_every_letter_and_a_second_one_changes_nothing(text):
    repaired = repair(text)
    assert list(filter(str.isalpha, repaired)) == list(filter(str.isalpha, text))
    assert repair(repaired) == repaired


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die TÃ¼r ist  grÃ¼n", "Die Tür ist grün"),
        ("你好，世界".encode().decode("latin-1"), "你好，世界"),
        ("IRMÃ E MÃE", "IRMÃ E MÃE"),
        ("• one\n• two\n", "one\ntwo\n"),
    ],
)
def test_a_segment_is_rid_of_certain_mojibake_and_keeps_its_lines(text, expected):
    assert repair_segment(text) == expected


def test_raised_and_lowered_text_never_joins_a_number():
    assert list(map(raised, ["-6", "1.5", "x", "st", "®"])) == ["⁻⁶", "^1.5", "^x", "st", "®"]
    assert list(map(lowered, ["2", "max"])) == ["₂", "max"]
    assert from_symbol_font("mW\xb0\xb1\xa3\xae\xd6\xe5\xf2~") == "μΩ°±≤→√∑∫∼"
