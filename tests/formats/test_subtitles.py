import random

import pysubs2
import pytest

from aligner.alignment.document import Document
from aligner.errors import InputError
from aligner.formats import open_document, read_lines
from aligner.formats.documents.subtitles.dialogue import sentences_of
from aligner.formats.documents.subtitles.document import Subtitles

VTT = """WEBVTT - made by hand

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.500 line:0 align:start
<v Ann>The children &amp; I have not

NOTE Check this: 00:01.000

00:03.000 --> 00:04.500
<i>seen the sea.</i>
"""
ASS = r"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:03.00,0:00:04.50,Default,,0,0,0,,{\i1}seen the sea.{\i0}
Comment: 0,0:00:01.00,0:00:02.50,Default,,0,0,0,,Check this
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Ann,0,0,0,,{\an8}The children & I\Nhave not
Dialogue: 0,0:00:01.00,0:00:02.50,Sign,,0,0,0,,{\p1}m 0 0 l 9 9{\p0}
"""


def srt(*cues):
    return "".join(
        f"{n + 1}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 1:02},900\n{cue}\n\n" for n, cue in enumerate(cues)
    )


def spoken(text, lang="en"):
    return [block.text for block in sentences_of(Subtitles(text).blocks, lang)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
def test_a_cue_is_a_line(save, ending):
    cues = srt("<i>Two</i>\nlines", "{\\an8}你\n好", "", "1984")
    assert read_lines(save("a.srt", cues.replace("\n", ending), "utf-16")) == ["Two lines", "你好", "1984"]


@pytest.mark.parametrize(
    ("name", "text"), [("a.vtt", VTT), ("a.ass", ASS), ("no-extension", VTT)], ids=range(3)
)
def test_only_dialogue_is_read(save, name, text):
    (sentence,) = sentences_of(open_document(save(name, text)).blocks, "en")
    assert (sentence.text, sentence.times) == ("The children & I have not seen the sea.", (1000, 4500))


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["[door slams]", "[Ann] <i>Who is it?</i>", "(SIGHS) Me."], ["Who is it?", "Me."]),
        (["♪ Over the hills\nand far away ♪", "- ♪ La la\n- Stop it."], ["Stop it."]),
        (["- Ready?\n- No.", "- Now? - Yes."], ["Ready?", "No.", "Now?", "Yes."]),
        (["MAN 2: Run.", "Ann: Why?", "Ann (softly): Go."], ["Run.", "Why?", "Go."]),
        (["Listen: It is 10:30."], ["Listen: It is 10:30."]),
        (["Put a [MASK] token in (or two)."], ["Put a [MASK] token in (or two)."]),
        (
            ["I went to see Mr.", "Hill. He was...", "...not there."],
            ["I went to see Mr. Hill.", "He was not there."],
        ),
        (["If a < b and c > d, use List<T>."], ["If a < b and c > d, use List<T>."]),
        (
            ["Text processing\n(NLP) is fun. Press [Enter]."],
            ["Text processing (NLP) is fun.", "Press [Enter]."],
        ),
        (["点击【确定】按钮", "【音乐】", "使用 [MASK] 词元"], ["点击【确定】按钮", "使用 [MASK] 词元"]),
        (["WARNING: Hot.", "A: yes\nB: No."], ["WARNING: Hot.", "A: yes", "B: No."]),
        (["下雨了", "我不知道", "你去问他", "走吧。"], ["下雨了", "我不知道", "你去问他", "走吧。"]),
        (["But I--", "Go home."], ["But I--", "Go home."]),
        (["TEN YEARS LATER", "Good morning."], ["TEN YEARS LATER", "Good morning."]),
        (["-5 degrees? Yes."], ["-5 degrees?", "Yes."]),
        (["喂 你去哪儿", "我去买菜，", "马上回来"], ["喂 你去哪儿", "我去买菜，马上回来"]),
        (["（敲门声）如果明天", "下雨就不去了。"], ["如果明天下雨就不去了。"]),
    ],
)
def test_cues_become_the_sentences_that_are_spoken(cues, expected):
    assert spoken(srt(*cues)) == expected


def test_a_translation_with_the_same_times_shows_an_unmarked_end():
    chinese, english = (
        Subtitles(srt(*cues)).blocks for cues in (["下雨了", "我们", "回家。"], ["Rain.", "We", "go."])
    )
    assert [block.text for block in sentences_of(chinese, "zh", english)] == ["下雨了", "我们回家。"]


def test_in_one_link_a_chinese_cue_does_not_run_into_the_next():
    document = Document.of("source", Subtitles(srt("你不去", "我去！", "走吧")), "zh")
    assert document.text(range(3)) == "你不去 我去！走吧"


def test_sentences_share_their_cues_time():
    blocks = Subtitles(srt("It rains. It pours", "all week.")).blocks
    first, second = (block.times for block in sentences_of(blocks, "en"))
    assert first[0] == 0 and 800 < first[1] <= second[0] < 1100 and second[1] == 3900


def test_captions_that_scroll_say_each_line_once():
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\n \nwe begin\n\n00:02.000 --> 00:03.000\nwe begin\nright now\n"
    assert spoken(text) == ["we begin", "right now"]


@pytest.mark.parametrize("text", [VTT, ASS, VTT.replace("\n", "\r\n")], ids=range(3))
def test_a_sentence_is_translated_whole_and_all_else_stays(text):
    document = Subtitles(text)
    assert [block.content for block in document.translatable] == [
        ("The children & I have not seen the sea.",)
    ]
    assert document.rewritten({0: document.translatable[0].content}).decode() == text
    expected = (
        text.replace("The children", "Die Kinder")
        .replace(" I ", " ich ")
        .replace(" I\\", " ich\\")
        .replace("have not", "sahen")
    )
    written = document.rewritten({0: ("Die Kinder & ich sahen, nie das Meer.",)}).decode()
    assert written == expected.replace("sahen", "sahen,").replace("seen the sea", "nie das Meer")


def test_speakers_keep_their_lines_and_formatting_is_closed_at_a_cut():
    document = Subtitles(srt("- Go.\n- I am <b>not</b> going", "there today."))
    go, (_, opening, _, closing, _) = (block.content for block in document.translatable)
    assert go == ("Go.",)
    written = document.rewritten({0: ("走。",), 1: ("我", opening, "今天绝对不会去", closing, "那里。")})
    assert written.decode() == srt("- 走。\n- 我<b>今天绝对</b>", "<b>不会去</b>那里。")


def test_any_translation_leaves_each_cue_with_text_and_its_times():
    rng = random.Random(0)
    document = Subtitles(text := srt("<i>When the tide\ncomes in</i>", "the boats", "will\nfloat."))
    for _ in range(50):
        words = [f"w{n}{'x' * rng.randrange(9)}" for n in range(rng.randint(1, 12))]
        cues = pysubs2.SSAFile.from_string(document.rewritten({0: (" ".join(words),)}).decode())
        assert [cue.start for cue in cues] == [cue.start for cue in pysubs2.SSAFile.from_string(text)]
        assert all(line.strip() for cue in cues for line in cue.plaintext.split("\n"))
        assert list(dict.fromkeys(" ".join(cue.plaintext for cue in cues).split())) == words


def test_text_without_times_is_refused(save):
    with pytest.raises(InputError, match="no subtitle times"):
        read_lines(save("a.srt", "plain"))
