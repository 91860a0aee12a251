from itertools import accumulate
from unittest.mock import patch

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.formats.documents.blocks import Code, seen
from aligner.formats.documents.markup.html import Html
from aligner.formats.documents.markup.markdown import Markdown
from aligner.text.sentences.splitting import split_sentences
from aligner.translation.documents import content
from aligner.translation.documents.content import translate_contents, translate_documents, translate_html
from aligner.translation.layout import lay_out
from aligner.translation.protection.placing import with_codes
from aligner.translation.protection.spans import as_string, plain, restored, without_codes
from aligner.translation.results import Segment, Translation

SEEDED = settings(derandomize=True, max_examples=150, deadline=None)


def translating(function, calls=None):
    """Puts a function of one sentence in the place of the memory and the model."""

    def translate(texts, **options):
        ([] if calls is None else calls).append(texts)
        sentences = [split_sentences(text, "en") for text in texts]
        done = {each.text: function(each.text) for own in sentences for each in own}
        segments = [
            Segment(index, each.text, done[each.text], "model", [], [])
            for index, own in enumerate(sentences)
            for each in own
        ]
        outputs = [lay_out(text, own, done) for text, own in zip(texts, sentences, strict=True)]
        return Translation(outputs, "en", "de", "stand-in", segments=tuple(segments))

    return patch.object(content, "translate", translate)


def through_html(source, function):
    with translating(function):
        return translate_html(source, target_lang="de").translation


def through_markdown(source, function):
    with translating(function):
        (changes,), _ = translate_documents([document := Markdown(source)], target_lang="de")
    return document.rewritten_text(changes)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "<!DOCTYPE html><p title='a > b'>one</p>\n<P>two<br>three",
            "<!DOCTYPE html><p title='a > b'>ONE</p>\n<P>TWO<br>THREE",
        ),
        ("<li>\n  <a href=x>go</a> on\n</li>", "<li>\n  <a href=x>GO</a> ON\n</li>"),
        ("a &lt;b&gt; &amp; caf&eacute; < 3", "A &lt;B&gt; &amp; CAFÉ &lt; 3"),
        (
            "<script>if (a<b) go()</script><!-- note -->run <code>ls <b>x</b></code>",
            "<script>if (a<b) go()</script><!-- note -->RUN <code>ls <b>x</b></code>",
        ),
        ('<div translate="no"><div>a</div>b</div>c', '<div translate="no"><div>a</div>b</div>C'),
        ("<p><b>S</b>ave 10<sup>6</sup> of <img> them", "<p><b>SAVE</b> 10<sup>6</sup> OF <img> THEM"),
        ("<b>Stop. Do not</b> go.<a id=1></a> Wait.", "<b>STOP. DO NOT</b> GO.<a id=1></a> WAIT."),
    ],
)
def test_only_text_changes(source, expected):
    assert through_html(source, str.upper) == expected


def test_one_call_has_bare_sentences_and_then_the_formatted_phrases():
    page = "<h1>Help</h1><h2><b>Save</b></h2><p>Open the <b>red</b> door."
    page += "<nav><a href=/>Home</a><a href=b>Map</a>"
    with translating(str.upper, calls := []):
        result = translate_html(page, target_lang="de")
    assert calls == [["Help", "Save", "Open the red door.", "Home", "Map", "red"]]
    assert [segment.source for segment in result.segments] == calls[0][:-1]


@pytest.mark.parametrize(
    ("source", "phrases", "expected"),
    [
        (
            "<i>Close</i> the <b>red valve</b>.",
            {
                "Close the red valve.": "Das rote Ventil schließen.",
                "Close": "Schließen",
                "red valve": "Rotes Ventil",
            },
            "Das <b>rote Ventil</b> <i>schließen</i>.",
        ),
        (
            "We read <!--a--><u>maps</u><!--b--> at home.",
            {"We read maps at home.": "Karten lesen wir daheim.", "maps": "Karten"},
            "<!--a--><u>Karten</u><!--b--> lesen wir daheim.",
        ),
        (
            "<b>Ease of use</b>: it is simple.",
            {"Ease of use: it is simple.": "易用性：它很简单。", "Ease of use": "方便"},
            "<b>易用性</b>：它很简单。",
        ),
        (
            "The bridge<sup><a href=#1>1</a></sup> we saw is old.",
            {"The bridge we saw is old.": "我们看到的桥很旧。", "bridge": "桥"},
            "我们看到的桥<sup><a href=#1>1</a></sup>很旧。",
        ),
    ],
)
def test_formatting_moves_with_its_words(source, phrases, expected):
    assert through_html(source, phrases.get) == expected


def test_a_memorys_translation_gets_the_codes():
    text = ("Run ", Code("`make`", text="make"), " in ", Code("<b>", 1), "Linux", Code("</b>", -1), ".")
    assert without_codes(as_string(text)) == "Run make in Linux."
    assert (
        plain(restored(text, with_codes(as_string(text), "在Linux中运行make。")))
        == "在<b>Linux</b>中运行`make`。"
    )


@pytest.mark.parametrize(
    ("template", "expected"),
    [("{1}A{0} und {2}B{3}", "<b>A</b> und <i>B</i>"), ("nichts", "nichts<b></b><i></i>")],
)
def test_codes_never_cross_or_get_lost(template, expected):
    text = (Code("<b>", 1), "a", Code("</b>", -1), " and ", Code("<i>", 1), "b", Code("</i>", -1))
    assert plain(restored(text, template.format(*regex.findall(r"\{.*?\}", as_string(text))))) == expected


@pytest.mark.parametrize(
    ("source", "phrases", "expected"),
    [
        ("First step\r\n", {"First step": "1. Schritt *"}, "1\\. Schritt \\*\r\n"),
        ("| a |\n|---|\n| a |", {"a": "b | c"}, "| b \\| c |\n|---|\n| b \\| c |"),
        (
            "See [map].\n\n[map]: x",
            {"See map.": "Zur Karte.", "map": "Karte"},
            "Zur [Karte][map].\n\n[map]: x",
        ),
        ("> - one  \n>   two", {"one": "eins", "two": "zwei"}, "> - eins  \n>   zwei"),
        ("**Note:** go", {"Note: go": "注意：走", "Note:": "注意："}, "**注意：** 走"),
    ],
)
def test_a_translation_cannot_break_markdown(source, phrases, expected):
    assert through_markdown(source, phrases.get) == expected


HTML_PARTS = [
    "<b>",
    "</b>",
    "<p>",
    "<img>",
    "<code>",
    "<pre>",
    "ab",
    " ",
    "\n",
    "&amp;",
    "<",
    '"',
    "<!--",
    ". A",
]
MARKDOWN_PARTS = [
    "**",
    "_",
    "[",
    "](x)",
    "`",
    "ab",
    " ",
    "\n",
    "\r\n",
    "# ",
    "- ",
    "> ",
    "|",
    "|-|",
    "<b>",
    "\t",
    "\\",
]


@SEEDED
@given(st.lists(st.sampled_from(HTML_PARTS)).map("".join))
def test_an_identity_translator_changes_no_html_and_another_loses_no_tag(source):
    assert through_html(source, str) == source
    tags = regex.compile("</?b>|<p>|<img>|<code>")
    assert sorted(tags.findall(through_html(source, str.upper))) == sorted(tags.findall(source))
    assert len(Html(through_html(source, str.upper)).blocks) == len(Html(source).blocks)


@SEEDED
@given(st.lists(st.sampled_from(MARKDOWN_PARTS)).map("".join))
def test_an_identity_translator_changes_no_markdown_and_another_keeps_its_blocks(source):
    assert through_markdown(source, str) == source
    kinds = [
        [block.kind for block in Markdown(each).blocks]
        for each in (source, through_markdown(source, str.upper))
    ]
    assert kinds[0] == kinds[1]


def _pair(inner):
    return (Code("open", 1), *(part for each in inner for part in each), Code("close", -1))


_LEAVES = st.sampled_from(
    [("red ",), ("a door",), (". The ",), (", ",), ("门",), (Code("x"),), (Code("y", text="y"),)]
)
_CONTENTS = st.lists(
    st.recursive(_LEAVES, lambda inner: st.lists(inner, max_size=4).map(_pair), max_leaves=8), max_size=6
)


@SEEDED
@given(_CONTENTS, st.sampled_from([lambda text: " ".join(text.split()[::-1]), lambda text: "nichts"]))
def test_whatever_a_translator_does_each_code_comes_back_once_and_nested(parts, function):
    source = tuple(part for each in parts for part in each)
    with translating(function):
        (result,), _ = translate_contents([source], target_lang="de")
    codes = [[part for part in each if isinstance(part, Code)] for each in (source, result)]
    assert sorted(codes[0], key=repr) == sorted(codes[1], key=repr)
    assert min(accumulate((code.depth for code in codes[1]), initial=0)) == 0
    assert not regex.search("[\ufdd0-\ufdef]", seen(result))
