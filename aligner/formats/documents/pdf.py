"""The paragraphs of a PDF that holds text. A PDF marks none, so they are inferred from its lines."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

from pypdf import PdfReader

from aligner.errors import InputError

_SENTENCE_END = re.compile(r"[.!?:。！？：…][\"'”’»」』)）]*$")
_PAGE_NUMBER = re.compile(r"[-–— ]*(page )?0( ?(/|of) ?0)?[-–— ]*", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)[-\xad]\n(\w+)")


def paragraphs(data: bytes) -> Iterator[str]:
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError("the PDF needs a password; save a copy without one")
    pages = [
        [line.strip() for line in page.extract_text().splitlines() if line.strip()] for page in reader.pages
    ]
    pictures = sum(
        not lines and len(page.images) > 0 for lines, page in zip(pages, reader.pages, strict=True)
    )
    if not any(pages) or pictures > len(pages) / 2:
        raise InputError("the PDF's pages hold no text, as in a scan; run OCR on it first")
    lines = [
        re.sub("[\ufb00-\ufb06]", lambda m: normalize("NFKC", m[0]), line) for line in _body_lines(pages)
    ]
    words = set(re.findall(r"\w+", " ".join(lines).lower()))

    def rejoin(match: re.Match[str]) -> str:
        """A hyphen at a line's end stays, unless the document has the word without it."""
        whole = match[1] + match[2]
        return whole if whole.lower() in words or "\xad" in match[0] else f"{match[1]}-{match[2]}"

    return (_BROKEN_WORD.sub(rejoin, paragraph) for paragraph in _group(lines))


def _body_lines(pages: list[list[str]]) -> Iterator[str]:
    """Without page numbers and running heads, which would land inside sentences."""

    def pattern(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(line for lines in pages for line in {*lines[:1], *lines[-1:]})
    for lines in pages:
        for index, line in enumerate(lines):
            is_running = edges[line] > max(2, len(pages) / 3) or _PAGE_NUMBER.fullmatch(pattern(line))
            if not (is_running and index in (0, len(lines) - 1) and len(lines) > 1):
                yield line


def _group(lines: list[str]) -> Iterator[str]:
    """A paragraph ends at a line that stops well short of the margin, or a little short after a full stop."""
    full = sorted(map(len, lines))[len(lines) * 3 // 4]
    start = 0
    for end, line in enumerate(lines, 1):
        share = 0.85 if _SENTENCE_END.search(line[-8:]) else 0.6
        if end == len(lines) or (len(line) < share * full and not lines[end][0].islower()):
            yield "\n".join(lines[start:end])
            start = end
