import pytest

from aligner.formats import open_document, read_lines
from aligner.formats.documents.blocks import Code

MARKDOWN = """---
title: Timer
---
## Set the *alarm* {#alarm}

Read the [wiring guide](https://example.com/w) and
run `make clean`.[^1] ![logo](a.png)

```js
open()
```

    indented = code

> [!TIP]
> Use a \\* &amp; 10<sup>3</sup> <b>screws</b>.

3. Third
   - [x] **注意：**请关门

| Part | Use |
|---|---|
| `a\\|b` | Valve |

<div align="center"><p>In HTML</p></div>

[^1]: A note.
"""

MDX = """import Tabs from '@theme/Tabs';
export const meta = {
  title: 'Timer'
}

# Intro  [[ intro ]]

<Banner chapter={2}
  links={[
    {label: "A > B", value: "x"},

]} />

{#if fw === 'pt'}
One <Badge size={{big: true}}>new</Badge> way.{/* hidden */}
{:else}
<Tip>
    Indented **prose**.
</Tip>
{/if}

:::note
Last.
:::
"""


def outline(path):
    return [(block.kind, block.level, block.cell, block.repaired) for block in open_document(path).blocks]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_markdown_gives_its_prose_with_kinds(save, ending):
    assert outline(save("a.md", MARKDOWN.replace("\n", ending))) == [
        ("heading", 2, None, "Set the alarm"),
        ("paragraph", 0, None, "Read the wiring guide and run make clean."),
        ("paragraph", 0, None, "Use a * & 10³ screws."),
        ("item", 1, None, "Third"),
        ("item", 2, None, "注意：请关门"),
        ("cell", 0, (0, 0, 0), "Part"),
        ("cell", 0, (0, 0, 1), "Use"),
        ("cell", 0, (0, 1, 0), "a|b"),
        ("cell", 0, (0, 1, 1), "Valve"),
        ("paragraph", 0, None, "In HTML"),
        ("note", 0, None, "A note."),
    ]


def test_links_and_inline_code_are_codes(save):
    content = open_document(save("a.md", MARKDOWN)).blocks[1].content
    assert Code("[", 1, link="https://example.com/w") in content
    assert Code("`make clean`", text="make clean", is_verbatim=True) in content


def test_mdx_has_no_components_or_expressions(save):
    assert read_lines(save("a.mdx", MDX)) == ["Intro", "One new way.", "Indented prose.", "Last."]


def test_the_lines_of_markdown_are_its_own(save):
    assert read_lines(save("a.md", "# One\ntwo\n")) == ["# One", "two"]


def test_html_has_kinds_and_no_markers_or_listings(save):
    page = """<h2>Area<a class="headerlink" href="#a">¶</a></h2>
    <p>5 m<sup>2</sup> of CO<sub>2</sub><sup><a href="#n">7</a></sup><a href="#m"><sup>8</sup></a>
    <span style="display: none">no</span><svg><title>icon</title></svg>are left<p hidden>no<p>Yes
    <ul><li>One<ol><li>Two</ol><li>Three</ul><pre><code>x = 1</code></pre><pre>A verse\n\nAnother</pre>
    <table><tr><td colspan=2>a<td><p>b<tr><th>c</table><aside epub:type="footnote"><p>Note</p></aside>"""
    assert outline(save("a.html", page)) == [
        ("heading", 2, None, "Area"),
        ("paragraph", 0, None, "5 m² of CO₂ are left"),
        ("paragraph", 0, None, "Yes"),
        ("item", 1, None, "One"),
        ("item", 2, None, "Two"),
        ("item", 1, None, "Three"),
        ("paragraph", 0, None, "A verse"),
        ("paragraph", 0, None, "Another"),
        ("cell", 0, (0, 0, 0), "a"),
        ("cell", 0, (0, 0, 2), "b"),
        ("cell", 0, (0, 1, 0), "c"),
        ("note", 0, None, "Note"),
    ]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", '=== "Linux"\n\n    Run it.\n\n??? example\n\n    See.\n', ["Linux", "Run it.", "See."]),
        ("a.md", ":::tip[Save it]\nNow.\n:::\n\n> [!NOTE] Look.\n", ["Save it", "Now.", "Look."]),
        (
            "a.md",
            "import Tabs from '@theme/Tabs';\n\n--8<-- \"a.md\"\n\nPump\n:   A machine.",
            ["Pump", "A machine."],
        ),
        ("a.md", "Use List<String> at 10:30:00. :tada:", ["Use List<String> at 10:30:00."]),
        ("a.md", "`- a` is done.`[1]` Then", ["- a is done.[1] Then"]),
        ("a.html", "<math><msup><mn>10</mn><mn>6</mn></msup></math> drops", ["10^6 drops"]),
        ("a.html", '10<span style="vertical-align: super">6</span> drops', ["10⁶ drops"]),
        ("a.html", '<style>.c1{vertical-align:sub}</style>H<span class="c0 c1">2</span>O', ["H₂O"]),
        ("a.html", '3 m<span style="position: relative; top: -0.42em">2</span>', ["3 m²"]),
        ("a.html", 'For <del>20</del><ins>15</ins><a aria-hidden="true">#</a>', ["For 15"]),
        ("a.html", '<nav><a href="a">Home</a><a href="b">Help</a></nav>', ["Home", "Help"]),
        ("a.html", '<body class="lang-en"><pre>A poem.</pre>', ["A poem."]),
    ],
)
def test_a_site_loses_no_prose_and_leaves_no_marks(save, name, source, expected):
    document = open_document(save(name, source))
    assert [block.repaired for block in document.blocks] == expected
    assert len(document.translatable) == len(expected) or "<pre>" in source
