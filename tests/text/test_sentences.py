import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.text.sentences.splitting import Sentence, join_sentences, split_sentences


def texts(text, lang):
    return [sentence.text for sentence in split_sentences(text, lang)]


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("zh", "“走吧。”|他说。|她没动。"),
        ("zh", "我读过《你好！明天》。"),
        ("zh", "增长了3.5%。"),
        ("zh", "他走了。|2019年他才回来。|iPhone也丢了！|3个人在找。"),
        ("zh", "“天黑了。|路很远。|我们走吧！”|“好。”"),
        ("zh", '他走了。|"等等！"|她喊道。'),
        ("zh", "“可是……”|“别说了。”"),
        ("zh", "Mr. Wu来了。|请坐。"),
        ("zh-Hant", "「好。」|他點頭。"),
        ("ja", "「行こう。」と彼は言った。|3人で出かけた。"),
        ("en", "Dr. Li met Mr. Wu at 5 p.m. on Monday."),
        ("en", '"It is late.| The road is long.| Let\'s go."| She stayed.'),
        ("en", '"Stop!" he said.| "Why?" Mara asked.| Nobody knew.'),
        ("en", "She gave it to me.| I said no.| Room No. 5 was free."),
        ("en", "(It rained.)| We left (see p. 3) at noon."),
        ("en", "1. Open the lid.| 2. Pour the water."),
        ("en", "see you soon.| bring the map! 🙂"),
        ("und", "Dr. Li left.| We stayed."),
        ("de", "„Komm her.“| Im 19. Jahrhundert war das üblich."),
        ("fr", "« Viens ici. »| Elle resta."),
        ("hi", "बारिश हुई।| हम घर गए।"),
    ],
)
def test_splits_at_the_marks(lang, marked):
    assert texts(marked.replace("|", ""), lang) == [part.strip() for part in marked.split("|")]


ENGLISH = [
    "The ferry left the harbour before dawn, with Mr. Okafor at the wheel and a hold of Spanish oranges.",
    "Nobody on the quay waved.",
    "By noon the wind had turned, and the passengers from Lisbon had stopped asking when they would arrive.",
]
CHINESE = [
    "渡船在天亮以前就离开了码头，舱里装满了从南方运来的橘子和茶叶。",
    "岸上没有人挥手。",
    "到了中午风向变了，船上的乘客也不再追问究竟什么时候才能靠岸。",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("lang", "sentences", "width"),
    [("en", ENGLISH, width) for width in (30, 47, 72)]
    + [("zh", CHINESE, width) for width in (10, 13, 31, 36)],
)
def test_wrapped_lines_end_no_sentence(lang, sentences, width, newline):
    paragraph = newline.join(textwrap.wrap(join_sentences(sentences), width))
    found = split_sentences(paragraph + 2 * newline + paragraph, lang)
    assert [sentence.text for sentence in found] == 2 * sentences
    assert [sentence.starts_paragraph for sentence in found] == 2 * [True, False, False]


@pytest.mark.parametrize(
    ("lang", "lines"),
    [
        ("en", [["Part 2"], ["Chapter 2"], ENGLISH, ["The crossing"], ENGLISH[:2]]),
        ("zh", [["第二部"], ["第二章 渡船"], CHINESE, ["岸上"], CHINESE[1:]]),
        ("en", [["Pack these:"], ["- a warm coat"], ["- a map"], ["Then leave."]]),
        ("en", [["green apples"], ["brown bread"], ["milk"]]),
        ("en", [["Dear Mara,"], ["The ferry is late."]]),
    ],
)
def test_a_line_is_a_paragraph_in_unwrapped_text(lang, lines):
    found = split_sentences("\n".join(map(join_sentences, lines)), lang)
    expected = [(text, index == 0) for line in lines for index, text in enumerate(line)]
    assert [(sentence.text, sentence.starts_paragraph) for sentence in found] == expected


def test_offsets_point_into_the_given_text():
    assert split_sentences("  It was well-\nknown.  😀 Yes.\n", "en") == [
        Sentence("It was well-known.", 2, 21, True),
        Sentence("😀 Yes.", 23, 29, False),
    ]


@pytest.mark.parametrize(("lang", "sentences"), [("en", ENGLISH), ("zh", CHINESE)])
def test_a_book_on_one_line(lang, sentences):
    assert texts(join_sentences(sentences * 1000), lang) == sentences * 1000


PIECES = [*"。！.?…“”\"'「」《》()»,1a好 \n\r\t\x0c\u2028\x85\ud800\x00😀", "\n\n", "Mr. ", "Word ", "me. "]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(["en", "zh", "de", "und"])
)
def test_every_character_is_in_exactly_one_sentence(text, lang):
    position = 0
    for sentence in split_sentences(text, lang):
        span = text[sentence.start : sentence.end]
        assert position <= sentence.start < sentence.end
        assert not text[position : sentence.start].strip()
        assert span == span.strip()
        assert "".join(span.split()) == "".join(sentence.text.split())
        position = sentence.end
    assert not text[position:].strip()


@pytest.mark.parametrize(
    ("sentences", "joined"),
    [
        (["“走吧。”", "“好。”", " ", "3个人走了。"], "“走吧。”“好。”3个人走了。"),
        (["雨だ。", "帰ろう。"], "雨だ。帰ろう。"),
        (["비가 온다.", "가자."], "비가 온다. 가자."),
        (["", "It rained. ", "北京 was wet."], "It rained. 北京 was wet."),
        ([], ""),
    ],
)
def test_join(sentences, joined):
    assert join_sentences(sentences) == joined
