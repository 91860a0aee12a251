"""markdown-it, taught what documentation sites add to Markdown, and to remember its inline source."""

from collections.abc import Callable
from functools import cache

import regex
from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from aligner.formats.documents.blocks import Code
from aligner.formats.documents.markup.html import WHOLE_ELEMENTS, inline_code
from aligner.text.measures import HAN_OR_KANA, HANGUL

InlineRule = Callable[[StateInline, bool], bool]


def _between(opening: str, closing: str) -> str:
    """It gives up at the next opening, so that marks which are never closed take linear time."""
    return rf"{opening}(?s:(?!{opening}).)*?{closing}"


def _braces(depth: int) -> str:
    return rf"\{{(?:[^{{}}]++|{_braces(depth - 1)})*+\}}" if depth > 1 else r"\{[^{}]*+\}"


_BRACES = _braces(8)
_VALUE = rf"""(?:"[^"]*+"|'[^']*+'|{_BRACES}|[^\s"'<>{{]++)"""
_AFTER_NAME = rf"[\w.:-]*+(?:\s++(?:[\w:@.#-]++(?:\s*=\s*{_VALUE})?|{_BRACES}))*+\s*/?>"
_TEMPLATE_TAG = "|".join(
    [_between(r"\{%", r"%\}"), _between(r"\{\{[<%]", r"[>%]\}\}"), _between(r"\{/\*", r"\*/\}")]
)
# Lines that are no prose.
_LINES = [
    r"\[!\w+\]",  # GitHub's alerts
    r"\[\[?_?TOC_?\]\]?",
    r":::.*",  # containers
    r"-+8<-+.*|\*\[[^\]\n]+\]:.*",  # MkDocs's snippets and abbreviations
    r"""import (?:\w+|\{[^{}]*\}) from ["'][@./][^\n"']*["'];?""",  # Docusaurus takes these in any Markdown
    rf"(?>{_TEMPLATE_TAG})",
    r"\{[#:/@].*\}",  # Svelte's blocks
    r"\A\+\+\+\n(?s:.*?)\n\+\+\+",  # front matter in TOML
    rf"(?:</?[A-Z]{_AFTER_NAME}[ \t]*)+",  # components
]
_MDX_LINES = [
    r"""import\s(?:.|\n(?!\n|import\s))*?["'];?""",
    r"export\s+(?:const|let|var|default|function|\{)(?:.|\n(?!\n))*",
    rf"(?>{_between('<!--', '-->')})",
    *(_between(rf"<{name}\b", f"</{name}>") for name in ("pre", "script", "style")),
    rf"(?:</?(?:[A-Za-z]{_AFTER_NAME}|>)[ \t]*)+",
    _BRACES,
]
_WHOLE_ELEMENT = "|".join(_between(rf"<{name}\b", f"</{name}>") for name in WHOLE_ELEMENTS)
_INLINE = regex.compile(
    r"(?P<shown>(?<=[A-Za-z])<[A-Z]\w*>(?![^<]*</))"  # List<String>
    rf"|(?P<html>{_WHOLE_ELEMENT}|</?[A-Za-z]{_AFTER_NAME})|{_TEMPLATE_TAG}"
    r"|(?<![\w:]):[a-z][a-z\d_-]++:(?![\w`])"  # an emoji's name
    r"|\{ ?(?:[#.][\w-]|: )[^{}]*\}"  # an anchor, or attributes
    r"|(?P<anchor>(?<!^)\[\[[^\[\]]+\]\]$)"
    rf"|(?P<shown>{_BRACES}|" + _between(r"\\\\\(", r"\\\\\)") + ")"  # an expression, or a formula
)
# Other ways to write a box with a title, and how the plugin that reads MkDocs's boxes would have them.
_BOX_KIND = "note|tip|info|warning|caution|danger|important|details"
_BOX_OPENINGS = regex.compile(
    r"(?m)^(?P<indent>[ \t]*+)(?:"
    r'===[+!]? +"(?P<title>.*)"'
    rf"|:::+ ?(?:{_BOX_KIND})(?:\[(?P<title>.*)\]| +(?P<title>[^\s{{].*?))"
    r"|(?:!!!|\?\?\?\+?) +[\w-]+"  # its title would be made up from its kind
    r") ?(?=\r?$)"
)
_WIDE = regex.compile(f"[{HAN_OR_KANA}{HANGUL}]")


def with_plain_boxes(source: str) -> str:
    """Each line stays where it is, and so does the text of each title."""
    return _BOX_OPENINGS.sub(r'\g<indent>!!! box "\g<title>"', source)


@cache
def parser(is_mdx: bool) -> MarkdownIt:
    """It parses blocks only. Their inline content is parsed once its place in the source is known."""
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    markdown.use(front_matter_plugin).use(admon_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    markdown.use(deflist_plugin)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    markdown.disable(["inline", *(["code", "html_block"] if is_mdx else [])])
    lines = regex.compile(rf"(?:{'|'.join(_LINES + _MDX_LINES * is_mdx)})[ \t]*(?=\n|\Z)")
    markdown.block.ruler.before(
        "fence", "skeleton", _skeleton_rule(lines), {"alt": ["paragraph", "blockquote"]}
    )
    rules = markdown.inline.ruler
    rules.before("escape", "code", _code)
    rules.at("emphasis", _emphasis)
    rules.at("link", _link)
    for name, rule in zip(rules.get_active_rules(), rules.getRules(""), strict=True):
        if name in ("backticks", "image", "autolink", "footnote_ref", "math_inline"):
            rules.at(name, _remembering(rule))
    return markdown


def _skeleton_rule(lines: regex.Pattern[str]) -> Callable[[StateBlock, int, int, bool], bool]:
    def rule(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        found = lines.match(state.src, start)
        if found and not silent:
            state.line = min(line + found[0].count("\n") + 1, end_line)
        return bool(found)

    return rule


def _code(state: StateInline, silent: bool) -> bool:
    """Tags with JSX in them, expressions, anchors and attributes."""
    found = _INLINE.match(state.src, state.pos, state.posMax)
    if not found or (found["anchor"] is not None and not state.env["is_heading"]):
        return False
    if not silent:
        code = inline_code(found[0]) if found["html"] else Code(found[0], text=found["shown"] or "")
        state.push("code", "", 0).meta["code"] = code
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark leaves the stars of **注意：**请 as text, as it expects spaces between words."""
    start = state.pos
    if not rules_inline.emphasis.tokenize(state, silent):
        return False
    if state.src[start : state.pos] == "**":
        before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
        for delimiter in state.delimiters[-2:]:
            delimiter.open |= bool(_WIDE.match(before) and after.strip())
            delimiter.close |= bool(_WIDE.match(after) and before.strip())
    return True


def _link(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not rules_inline.link(state, silent):
        return False
    if not silent:
        label_end = state.md.helpers.parseLinkLabel(state, start, True)
        label, rest = state.src[start + 1 : label_end], state.src[label_end + 1 : state.pos]
        # A link whose text is also its reference needs that spelt out, once the text is translated.
        state.tokens[-1].meta["raw"] = f"][{label}]" if rest in ("", "[]") else f"]{rest}"
    return True


def _remembering(rule: InlineRule) -> InlineRule:
    def remembering_rule(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        if (is_found := rule(state, silent)) and len(state.tokens) > known:
            state.tokens[-1].meta["raw"] = state.src[start : state.pos]
        return is_found

    return remembering_rule
