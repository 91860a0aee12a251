"""HTML's tags, found in the source so that their places are known, and what each says of its content."""

import html
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import regex

from aligner.formats.documents.blocks import Code

_ATTRIBUTES = r"""(?:=\s*"[^"]*+"|=\s*'[^']*+'|[^>])*+"""
_MARKUP = regex.compile(
    r"<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"
    rf"|<(?P<name>script|style|textarea)(?![\w:-]){_ATTRIBUTES}(?<!/)(?P<whole>>.*?(?:</(?P=name)\s*>|\Z)|\Z)"
    rf"|<(?P<closes>/?)(?P<name>[a-z][\w:-]*+)(?P<attributes>{_ATTRIBUTES})>?",
    regex.DOTALL | regex.IGNORECASE,
)
_ATTRIBUTE = regex.compile(r"""([^\s=/]++)(?:\s*=\s*(?|"([^"]*)"|'([^']*)'|(\S*)))?""")
_UNQUOTED_AT_END = regex.compile(r"""(?r)=[^\s"']*/>""")
_BLOCK = regex.compile(
    "address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|head|header|html|legend|li|main|nav|[ou]l|option|p|pre|section|select"
    "|summary|table|t[dhr]|tbody|textarea|tfoot|thead|title"
)
_INLINE = regex.compile(
    "a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|math|q|r[bpt]|ruby|s|samp"
    "|small|span|strike|strong|su[bp]|svg|time|tt|u|var|wbr"
    "|g|x|b[px]|e[px]|[be]pt|ph|mrk|[a-gi-z][0-9]+"  # these are CAT tools' tags
)
_VOID = regex.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_UNSEEN = {
    "del",
    "iframe",
    "noscript",
    "rp",
    "rt",
    "svg",
    "template",
    "title",
    "annotation",
    "annotation-xml",
}
_KEPT = {"code", "kbd", "math", "pre", "samp", "svg", "tt", "var", "docauthor"}
_NOT_DISPLAYED = regex.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_NO_TEXT = regex.compile(
    r"\b(?:noteref|backlink|pagebreak|footnote-(?:back)?ref|headerlink|hash-link|mw-editsection|material-icons)\b"
)
_NOTE = regex.compile(r"(?<![\w-])(?:doc-)?(?:foot|end|rear)notes?(?![\w-])")
_CLASS_RULE = regex.compile(r"\.([\w-]++)\s*+\{([^{}]*+)\}")
_SHIFTED = regex.compile(
    r"vertical-align\s*:\s*(?:super|(?P<lowered>sub))|(?<![\w-])top\s*:\s*-0?\.[3-6]\d*em"
)


@dataclass(frozen=True, slots=True)
class Tag:
    """A comment, a declaration or a whole script is a tag too, of depth 0."""

    raw: str
    start: int
    name: str
    depth: int
    attributes: dict[str, str]
    shift: str | None  # "sup" for a superscript and "sub" for a subscript

    @property
    def end(self) -> int:
        return self.start + len(self.raw)

    @property
    def code(self) -> Code:
        return Code(self.raw, self.depth, link=self.attributes.get("href"))

    @property
    def is_block(self) -> bool:
        return bool(_BLOCK.fullmatch(self.name))

    @property
    def is_inline(self) -> bool:
        """An element that HTML does not know is neither this nor a block."""
        return bool(_INLINE.fullmatch(self.name))

    @property
    def is_unseen(self) -> bool:
        """Whether its content is no part of the running text."""
        if not self.attributes:
            return self.name in _UNSEEN
        return bool(
            self.name in _UNSEEN
            or "hidden" in self.attributes
            or (self.name in ("a", "i") and self.attributes.get("aria-hidden") == "true")
            or _NOT_DISPLAYED.search(self.attributes.get("style", ""))
            or _NO_TEXT.search(self.roles)
            or (self.name == "sup" and "reference" in self.roles.split())
        )

    @property
    def is_kept(self) -> bool:
        """Whether its content must not be translated."""
        return self.name in _KEPT or self.attributes.get("translate") == "no" or "notranslate" in self.roles

    @property
    def is_note(self) -> bool:
        return bool(_NOTE.search(self.roles))

    @property
    def roles(self) -> str:
        return " ".join(self.attributes.get(name, "") for name in ("class", "role", "epub:type"))


def _closes_itself(tag: str) -> bool:
    """In <a href=/docs/>, the last slash is the address's."""
    return tag.endswith("/>") and not _UNQUOTED_AT_END.match(tag)


def shifting_classes(style_sheet: str) -> dict[str, str]:
    """Word processors export superscripts and subscripts as classes."""
    return {name: shift for name, style in _CLASS_RULE.findall(style_sheet) if (shift := _shift_by(style))}


def _shift_by(style: str) -> str | None:
    found = _SHIFTED.search(style)
    return None if not found else "sub" if found["lowered"] else "sup"


def _shift(name: str, attributes: dict[str, str], classes: Mapping[str, str]) -> str | None:
    if name != "span":
        return name if name in ("sup", "sub") else None
    by_class = map(classes.get, attributes.get("class", "").split())
    return _shift_by(attributes.get("style", "")) or next(filter(None, by_class), None)


def tags(source: str, classes: Mapping[str, str] | None = None) -> Iterator[Tag]:
    """`classes` are the page's `shifting_classes`."""
    for found in _MARKUP.finditer(source):
        name = (found["name"] or "").lower()
        stands_alone = (
            not name or found["whole"] is not None or _VOID.fullmatch(name) or _closes_itself(found[0])
        )
        listed = _ATTRIBUTE.findall(found["attributes"]) if found["attributes"] else ()
        attributes = {key.lower(): html.unescape(value) for key, value in listed}
        depth = 0 if stands_alone else -1 if found["closes"] else 1
        yield Tag(found[0], found.start(), name, depth, attributes, _shift(name, attributes, classes or {}))
