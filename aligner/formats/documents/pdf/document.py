"""A PDF that holds text, as blocks."""

import re
from collections.abc import Mapping

from aligner.errors import InputError
from aligner.formats.documents.blocks import Block, Content, Kind, ParsedDocument, seen
from aligner.formats.documents.pdf.hyphens import with_whole_words
from aligner.formats.documents.pdf.lines import BULLET, NUMBER, UNKNOWN, Page, usual_size
from aligner.formats.documents.pdf.pages import read_pages
from aligner.formats.documents.pdf.paragraphs import LEADER, Paragraph, has_leader, paragraphs_of
from aligner.formats.documents.pdf.running_heads import without_running_heads
from aligner.text.measures import text_length
from aligner.text.sentences.splitting import unwrap

_LONGEST_HEADING, _LONGEST_BOLD_HEADING = 120, 50
_LARGE = 1.12  # times the size of the body
_BROKEN_ADDRESS = re.compile(r"(://\S*[/_=?&])\n(?=[a-z\d]\S*[/._-]\w)")


class Pdf(ParsedDocument):
    def __init__(self, data: bytes) -> None:
        pages = list(read_pages(data))
        _refuse_without_text(pages)
        body_size = usual_size(line for page in pages for line in page.lines)
        bodies = without_running_heads(pages, body_size)
        paragraphs = paragraphs_of(bodies if any(bodies) else [page.lines for page in pages], body_size)
        texts = with_whole_words(["\n".join(line.text for line in each.lines) for each in paragraphs])
        kinds = [_kind(paragraph, body_size) for paragraph in paragraphs]
        sizes = {
            each.lines[0].size for each, kind in zip(paragraphs, kinds, strict=True) if kind == "heading"
        }
        levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), 1)}
        self.blocks = [
            Block(
                (_cleaned(text),),
                kind,
                levels[paragraph.lines[0].size] if kind == "heading" else int(kind == "item"),
                cell=paragraph.lines[0].cell,
            )
            for paragraph, text, kind in zip(paragraphs, texts, kinds, strict=True)
        ]

    def rewritten(self, contents: Mapping[int, Content], lang: str | None = None) -> bytes:
        """As plain text, with a blank line between blocks."""
        texts = (seen(contents.get(index, block.content)) for index, block in enumerate(self.blocks))
        return ("\n\n".join(texts) + "\n").encode(errors="replace")


def _refuse_without_text(pages: list[Page]) -> None:
    text = "".join(line.text for page in pages for line in page.lines)
    if not text or 2 * sum(page.has_picture and not page.lines for page in pages) > len(pages):
        raise InputError("the PDF's pages hold no text, as in a scan; run OCR on it first")
    if 2 * text.count(UNKNOWN) > len(text):
        raise InputError("the PDF's fonts do not say which characters they show; run OCR on it first")


def _kind(paragraph: Paragraph, body_size: float) -> Kind:
    first, last = paragraph.lines[0], paragraph.lines[-1]
    if paragraph.is_note:
        return "note"
    if first.cell:
        return "cell"
    if BULLET.match(first.text) or has_leader(last):
        return "item"
    length = sum(text_length(line.text) for line in paragraph.lines)
    is_large = first.size > _LARGE * body_size and length <= _LONGEST_HEADING
    is_bold = first.is_bold and length <= _LONGEST_BOLD_HEADING
    if (is_large or is_bold) and last.text[-1] not in ".。:：;；,，":
        return "heading"
    return "item" if NUMBER.match(first.text) else "paragraph"


def _cleaned(text: str) -> str:
    bullet = BULLET.match(text)
    return unwrap(_BROKEN_ADDRESS.sub(r"\1", LEADER.sub("", text[bullet.end() if bullet else 0 :])))
