"""The access key of an interface string: the mark in `_Copy` or `E&xit`, and the brackets in `复制(_C)`."""

import re

_BRACKETED = re.compile(r" ?[(（][_&~][A-Za-z0-9][)）]")
_MARKED = re.compile(r"[^_&]{0,60}([_&])(?!\w+;)[^\W\d_][^_&]{0,60}")  # A short label has one such mark.


def access_key(text: str) -> tuple[int, int] | None:
    if "_" not in text and "&" not in text and "~" not in text:
        return None
    if found := _BRACKETED.search(text):
        return found.span()
    found = _MARKED.fullmatch(text)
    return found.span(1) if found else None


def without_access_key(text: str) -> str:
    start, end = access_key(text) or (0, 0)
    return text[:start] + text[end:]
