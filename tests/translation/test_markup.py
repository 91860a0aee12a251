import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.translation.protection.markup import Page


def through(source, translator):
    page = Page(source)
    return page.filled(map(translator, page.texts()))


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
    ],
)
def test_only_text_changes(source, expected):
    assert through(source, str.upper) == expected


def test_tags_around_all_the_text_are_not_shown():
    assert Page("<td> <a href='x'><b>Save</b></a> </td><td> </td>").texts() == ["Save"]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{2} B {3} und {0} A {1} .", "<i>B</i> und <b>A</b> ."),
        ("{1} A {0} und {2} B {3}", "<b>A</b> und <i>B</i>"),
        ("nichts", "nichts<b></b><i></i>"),
    ],
)
def test_tags_move_with_their_words_but_never_cross(template, expected):
    source = "<b>a</b> and <i>b</i>"
    assert through(source, lambda text: template.format(*regex.findall(r"\{.*?\}", text))) == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from(["<b>", "</b>", "<p>", "<img>", "<code>", "a", " ", "\n", "&amp;", "<", '"', "<!--"])
    ).map("".join)
)
def test_untranslated_markup_is_unchanged_and_no_tag_is_lost(source):
    assert through(source, str) == source
    tags = regex.compile("</?b>|<p>|<img>|<code>")
    assert tags.findall(through(source, str.upper)) == tags.findall(source)
