"""The glyphs that each page shows, as pdfminer interprets the file."""

import io
import logging
import math
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any, cast

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager, PDFTextState
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream
from pdfminer.utils import MATRIX_IDENTITY, Matrix, PathSegment, apply_matrix_pt, apply_matrix_rect

from aligner.errors import InputError
from aligner.formats.documents.pdf.lines import UNKNOWN, Glyph, Page
from aligner.formats.documents.pdf.rulings import THICKEST_RULE, Box, ruled_lines
from aligner.formats.streams.reading import check_size

# pdfminer logs every oddity of a file, and quotes the file's text as it does so.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL + 1)

_BOLD = re.compile("bold|black|heavy|demi|cmbx|-medi$", re.IGNORECASE)
_FILL_AND_STROKE = 2  # the way to draw bold in a font that has none, as Chinese fonts seldom do
_MAX_SLANT = 0.1  # of a line that is read; watermarks run across the page


def read_pages(data: bytes) -> Iterator[Page]:
    try:
        document = _LimitedDocument(PDFParser(io.BytesIO(data)))
    except PDFEncryptionError:
        raise InputError("the PDF needs a password; save a copy without one") from None
    resources = PDFResourceManager()
    device = _GlyphCollector(resources)
    interpreter = PDFPageInterpreter(resources, device)
    for page in PDFPage.create_pages(document):
        interpreter.process_page(page)
        yield device.page()


class _LimitedDocument(PDFDocument):
    """pdfminer unpacks a stream whole, so its size is counted first. It never unpacks a picture."""

    _unpacked = 0

    def getobj(self, objid: int) -> object:
        is_new = objid not in self._cached_objs
        found = super().getobj(objid)
        if is_new and isinstance(found, PDFStream) and found.rawdata and "Width" not in found:
            data = (
                found.decipher(objid, found.genno or 0, found.rawdata, found.attrs)
                if found.decipher
                else found.rawdata
            )
            with suppress(zlib.error):  # pdfminer makes what it can of a damaged stream
                for name, _ in found.get_filters():
                    if name in LITERALS_FLATE_DECODE:
                        data = b"".join(self._inflated(data))
        return found

    def _inflated(self, data: bytes) -> Iterator[bytes]:
        inflater = zlib.decompressobj()
        while chunk := inflater.decompress(data, 1 << 20):
            self._unpacked += len(chunk)
            check_size(self._unpacked, "it")
            data = inflater.unconsumed_tail
            yield chunk


class _GlyphCollector(PDFTextDevice):
    """Keeps a page's glyphs by the direction of their writing, each turned so that it runs to the right."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self._describe = cache(_describe)

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self._width, self._height = apply_matrix_rect(ctm, page.mediabox)[2:]
        self._glyphs: defaultdict[tuple[int, int], list[Glyph]] = defaultdict(list)
        self._rules: list[Box] = []
        self._has_picture = False

    def paint_path(
        self, state: object, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        """A rule is a straight stroke, or a thin shape that is filled."""
        shapes: list[list[tuple[float, float]]] = [[]]
        for operator, *numbers in cast("Sequence[tuple[Any, ...]]", path):
            if operator == "m":
                shapes.append([])
            if operator == "h":
                shapes[-1] += shapes[-1][:1]
            else:
                x, y = apply_matrix_pt(self.ctm or MATRIX_IDENTITY, (numbers[-2], numbers[-1]))
                shapes[-1].append((x, self._height - y))
        for shape in filter(None, shapes):
            pieces: Iterable[Sequence[tuple[float, float]]] = pairwise(shape) if stroke else [shape]
            for points in pieces:
                xs, ys = zip(*points, strict=True)
                if min(max(xs) - min(xs), max(ys) - min(ys)) <= THICKEST_RULE:
                    self._rules.append(Box(min(xs), min(ys), max(xs), max(ys)))

    def render_image(self, name: str, stream: PDFStream) -> None:
        self._has_picture = True

    def render_string(self, textstate: PDFTextState, *others: Any) -> None:
        self._is_outlined = textstate.render == _FILL_AND_STROKE
        self._is_after_space = False
        super().render_string(textstate, *others)

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_: Any
    ) -> float:
        text, width, is_bold, is_vertical = self._describe(font, cid)
        advance = width * fontsize * scaling
        a, b, c, d, x, y = matrix
        x, y, size = x + c * rise, y + d * rise, abs(fontsize) * math.hypot(c, d)
        if is_vertical:
            a, b = -c, -d
        scale = math.hypot(a, b)
        if text and size and scale and min(abs(a), abs(b)) < _MAX_SLANT * scale:
            across, up = round(a / scale), round(b / scale)
            left, baseline = x * across + y * up, x * up - y * across
            baseline += self._height * (across > 0) + self._width * (up < 0)
            right = left + abs(advance) * scale
            glyphs = self._glyphs[across, up]
            if self._is_after_space:  # justifying stretches a space up to the next glyph of its string
                glyphs[-1] = glyphs[-1]._replace(right=left)
            glyphs.append(Glyph(text, left, right, baseline, size, is_bold or self._is_outlined))
            self._is_after_space = text.isspace()
        return advance

    def page(self) -> Page:
        """Text in another direction than most is a stamp, or the label of an axis."""
        direction = max(self._glyphs, key=lambda each: len(self._glyphs[each]), default=(1, 0))
        height = self._height if direction[0] else self._width
        rules = self._rules if direction == (1, 0) else []
        return Page(ruled_lines(self._glyphs[direction], rules, height), height, self._has_picture)


def _describe(font: PDFFont, cid: int) -> tuple[str, float, bool, bool]:
    """A glyph's text and width, and whether its font is bold and is vertical."""
    try:
        text = font.to_unichr(cid)
    except PDFUnicodeNotDefined:
        text = UNKNOWN
    return text, font.char_width(cid), bool(_BOLD.search(str(font.fontname))), font.is_vertical()
