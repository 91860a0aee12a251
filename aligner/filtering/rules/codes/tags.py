"""Whether two sides have the same tags, and nest them as well."""

import re

from aligner.filtering.evidence import Marks
from aligner.filtering.rules.codes.matching import Code, disagreement, marks

TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z][\w:.-]{0,40}|\d{1,2})(?P<rest>\s[^<>]{0,500}|/)?>")

_ID = re.compile(r"""\sid=["']?([^\s"'/>]+)""")
_HTML = re.compile("[abipqsu]|code|div|em|font|h[1-6]|li|[ou]l|small|span|strong|su[bp]|t[dhr]")
_LINE_BREAKS = ("br", "wbr")  # Each language breaks its lines where it needs to.


def tags_disagree(source: str, target: str) -> Marks | None:
    if "<" not in source and "<" not in target:
        return None
    ours, theirs = _tags(source), _tags(target)
    if found := disagreement(ours, theirs):
        return found
    ours, theirs = ([tag for tag in side if tag.is_firm] for side in (ours, theirs))
    return marks(ours, theirs) if _is_nested(ours) != _is_nested(theirs) else None


def _tags(text: str) -> list[Code]:
    """`<file>` and `<Enter>` are words in brackets, unless something shows that they are tags."""
    tags = [tag for tag in TAG.finditer(text) if tag["name"].lower() not in _LINE_BREAKS]
    closed = {tag["name"].lower() for tag in tags if tag["closes"]}
    codes = []
    for tag in tags:
        name, rest = tag["name"].lower(), tag["rest"] or ""
        is_firm = (
            name in closed or "=" in rest or rest.endswith("/") or (not rest and bool(_HTML.fullmatch(name)))
        )
        codes.append(Code(" ".join([tag["closes"] + name, *_ID.findall(rest)]), tag.span(), is_firm))
    return codes


def _is_nested(tags: list[Code]) -> bool:
    names = [tag.key.partition(" ")[0] for tag in tags]
    present, opened = set(names), []
    for name in names:
        if f"/{name}" in present:
            opened.append(name)
        elif name[0] == "/" and (not opened or opened.pop() != name[1:]):
            return False
    return True
