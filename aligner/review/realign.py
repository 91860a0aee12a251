"""Aligning again around the user's changes. The rest of a book is left alone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from aligner.alignment.align import align
from aligner.alignment.options import AlignOptions
from aligner.links import Link
from aligner.review.rows import Row, Splice, in_document_order, row_of
from aligner.runtime.progress import Progress

MAX_ROWS = 600  # in one call

_SURE_RUN = 6  # a change is taken to reach no further than this many sure links in a row


def stretches(rows: Sequence[Row]) -> tuple[list[range], bool]:
    """The runs of rows to align again, and whether more are left for another call."""
    found: list[range] = []
    for index, row in enumerate(rows):
        if row.settled:
            continue
        floor = found[-1].stop if found else 0
        start = _reach(rows, range(index, max(index - MAX_ROWS // 2, floor - 1, -1), -1), index)
        stop = _reach(rows, range(index, min(index + MAX_ROWS // 2, len(rows))), index) + 1
        if all(map(_is_fixed, rows[start:stop])):
            continue
        if found and start <= floor:
            found[-1] = range(found[-1].start, max(stop, floor))
        else:
            found.append(range(start, stop))
        if sum(map(len, found)) >= MAX_ROWS:
            return found, not all(row.settled for row in rows[found[-1].stop :])
    return found, False


def realigned(rows: Sequence[Row], stretch: range, options: AlignOptions, progress: Progress) -> Splice:
    part = rows[stretch.start : stretch.stop]
    (source, source_places), (target, target_places) = in_document_order(part, 0), in_document_order(part, 1)
    fixed = {
        Link(tuple(in_source), tuple(in_target)): row
        for row, in_source, in_target in zip(part, source_places, target_places, strict=True)
        if _is_fixed(row)
    }
    # A deleted sentence has to stay in its row. An anchor cannot name a blank, so it gets a stand-in.
    texts = [[each.text if each.text.strip() else "…" for each in side] for side in (source, target)]
    new = []
    for pair in align(texts[0], texts[1], options, anchors=filter(any, fixed), progress=progress).pairs:
        row = row_of(pair, source, target)
        if kept := fixed.get(pair.link):
            # Scores that were given to the stand-in for a deleted sentence are not this row's.
            if (pair.source, pair.target) == kept.texts:
                kept = replace(kept, scores=row.scores, corrected=False)
            row = replace(kept, settled=True)
        new.append(row)
    return Splice(stretch.start, len(stretch), new)


def _reach(rows: Sequence[Row], outwards: Iterable[int], last: int) -> int:
    run = 0
    for last in outwards:
        run = run + 1 if rows[last].is_sure else 0
        if run > _SURE_RUN:
            break
    return last


def _is_fixed(row: Row) -> bool:
    return row.status != "auto" or not all(each.text.strip() for each in row.source + row.target)
