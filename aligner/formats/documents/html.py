"""The paragraphs of a web page: the text that a reader sees."""

import re
from typing import Any

from lxml import etree

_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|br|button|caption|center|d[dlt]|details|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|t[dhr]"
)
_UNSEEN = {"iframe", "noscript", "rp", "rt", "script", "style", "svg", "template", "title"}


class _Collector:
    """Takes the parser's events. With no tree, a page of unclosed tags meets no limit on depth."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._unseen_depth = 0
        self._preformatted = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._unseen_depth or tag in _UNSEEN or "hidden" in attributes:
            self._unseen_depth += 1
        elif _BLOCKS.fullmatch(tag):
            self._preformatted += tag == "pre"
            self._parts.append("\0")

    def end(self, tag: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
        elif _BLOCKS.fullmatch(tag):
            self._preformatted -= tag == "pre"
            self._parts.append("\0")

    def data(self, text: str) -> None:
        if not self._unseen_depth:
            self._parts.append(re.sub(r"\n[ \t]*\n", "\0", text) if self._preformatted else text)

    def close(self) -> list[str]:
        return re.sub(r"[ \t]+", " ", "".join(self._parts).replace("\xad", "")).split("\0")


def paragraphs(page: str) -> list[str]:
    collector: Any = _Collector()
    parser = etree.HTMLParser(target=collector, encoding="utf-8", huge_tree=True, no_network=True)
    found: Any = etree.fromstring(page.encode() or b" ", parser)
    return list(found)
