"""Whether two sides have the same placeholders, of the same types, and in an order that fills them alike."""

import re
from itertools import count

from aligner.filtering.evidence import Marks
from aligner.filtering.rules.codes.addresses import URL
from aligner.filtering.rules.codes.matching import Code, disagreement

# These languages write 5% as %5, which is also one of Qt's placeholders.
PERCENT_SIGN_FIRST = frozenset({"ar", "az", "eu", "fa", "he", "ku", "tr"})

_ANY = re.compile(r"\{|%[^\s,;)\u3000-\uffff]|\$[A-Za-z_]")
_PLACEHOLDER = re.compile(
    r"%%|(?P<variable>%[A-Z_]{3,40}%|\$(?<![A-Za-z]\$)[A-Za-z_][A-Za-z0-9_]{2,40})"
    r"|%(?:\((?P<name>[^()]{1,60})\)|(?P<position>[1-9])\$)?[-+#]?[0-9]{0,3}(?:\.[0-9*]{1,2})?"
    r"(?:hh?|ll?|z)?(?P<type>[sdiufxr@])"
    r"|%L?(?P<qt>[1-9])(?![0-9A-F]|[.,][0-9])"
    r"|\{\{? ?(?P<field>[\w.$\[\]-]{0,60}) ?(?:[:!|][^{}\s]{1,30} ?)?\}\}?"
    r"|\{(?P<argument>\w{1,60}), ?(?P<kind>plural|select|selectordinal|number|date|time)\b"
)
_CHOICES = re.compile(r", ?(?:plural|select)")
_LATEX_COMMAND = re.compile(r"\\[A-Za-z]{2,}$")
_SAME_TYPE = {"i": "d"}


def placeholders_disagree(source: str, target: str, *, with_qt: bool = True) -> Marks | None:
    if not (_ANY.search(source) or _ANY.search(target)):
        return None
    return disagreement(_placeholders(source, with_qt), _placeholders(target, with_qt))


def without_placeholders(text: str) -> str:
    return _PLACEHOLDER.sub(" ", text) if _ANY.search(text) else text


def _placeholders(text: str, with_qt: bool) -> list[Code]:
    """Unnamed ones are known by their position, so `%s %d` is `%2$d %1$s` and is not `%d %s`."""
    text = URL.sub(lambda url: re.sub("%[0-9A-Fa-f]{2}", "   ", url[0]), text)
    has_choices = bool(_CHOICES.search(text))  # In ICU's messages, braces hold text too.
    positions, fields = count(1), count()
    codes: dict[str, Code] = {}  # A named one may stand any number of times.
    for found in _PLACEHOLDER.finditer(text):
        start, end = found.span()
        follows_figure = text[start - 1 : start].isdigit()
        if kind := found["type"]:
            name = found["name"] or found["position"]
            touches_word = text[end : end + 1].isascii() and text[end : end + 1].isalpha()
            key = f"%{name or next(positions)}${_SAME_TYPE.get(kind, kind)}"
            is_firm = bool(name) or not (follows_figure or touches_word)
        elif found["qt"]:
            key, is_firm = f"%{found['qt']}", with_qt and not follows_figure
        elif (field := found["field"]) is not None:
            key = f"{{{field or next(fields)}}}"
            is_argument = bool(_LATEX_COMMAND.search(text, max(start - 20, 0), start))
            is_firm = field.isascii() and not (has_choices or is_argument)
        elif found["argument"]:
            key, is_firm = f"{{{found['argument']}}}", True
        elif found["variable"]:
            key, is_firm = found[0], True
        else:
            continue
        codes.setdefault(key, Code(key, (start, end), is_firm))
    return list(codes.values())
