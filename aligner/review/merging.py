"""A review's rows back into an alignment, for export."""

from collections.abc import Sequence
from dataclasses import replace

from aligner.alignment.pairs import AlignedPair
from aligner.alignment.results import Alignment, AlignmentStats
from aligner.filtering.evidence import UNMATCHED
from aligner.review.evidence import in_joined_text
from aligner.review.rows import (
    Row,
    RowScores,
    RowSentence,
    in_document_order,
    sentence_ids,
    sentences_of,
    texts_in,
)

_UNSCORED = RowScores("", None, None, None, None, ["unscored"])


def with_rows(original: Alignment, rows: list[Row]) -> Alignment:
    """Sentences are numbered afresh, so a split or an added one shifts the ids after it."""
    sides = sentences_of(original, 0), sentences_of(original, 1)
    (source, source_ids), (target, target_ids) = _side(sides[0], rows, 0), _side(sides[1], rows, 1)
    pairs = [
        _pair(*each, sides) for each in zip(rows, source_ids, target_ids, strict=True) if each[1] or each[2]
    ]
    return replace(
        original,
        source_sentences=source,
        target_sentences=target,
        source_offsets=original.source_offsets if source == original.source_sentences else None,
        target_offsets=original.target_offsets if target == original.target_sentences else None,
        pairs=pairs,
        stats=AlignmentStats.of(pairs, (source, target), original.warnings),
        signature=f"{original.signature}|reviewed:yes",
    )


def _side(original: list[RowSentence], rows: list[Row], column: int) -> tuple[list[str], list[list[int]]]:
    held = sentence_ids(rows)
    # No row holds a blank line, or a sentence for which mining found no pair.
    unlinked = [sentence for sentence in original if (column, sentence.id) not in held]
    sentences, places = in_document_order(rows, column, unlinked)
    texts = [sentence.text for sentence in sentences]
    return texts, [[place for place in own if texts[place].strip()] for own in places]


def _pair(
    row: Row, source_ids: list[int], target_ids: list[int], originals: Sequence[list[RowSentence]]
) -> AlignedPair:
    scores, by_hand = row.scores or _UNSCORED, row.status != "auto"
    reasons = _objections(row) if source_ids and target_ids else ["unaligned"]
    evidence = in_joined_text(scores.evidence, texts_in(row.sides))
    return AlignedPair(
        *row.texts,
        source_ids,
        target_ids,
        scores.score,
        scores.bleu,
        scores.cosine,
        scores.manhattan,
        confidence=1.0 if by_hand else row.confidence or 0.0,
        accepted=not reasons,
        reasons=reasons,
        estimated=scores.estimated,
        quality=scores.quality,
        evidence=[each for each in evidence if each.reason in (*reasons, UNMATCHED)],
        source_times=_times(row.source, originals[0]),
        target_times=_times(row.target, originals[1]),
    )


def _times(sentences: list[RowSentence], original: list[RowSentence]) -> list[int] | None:
    """From the original's sentences, since whoever splits or retypes a sentence need not send its times."""
    ids = (each.id for each in sentences if each.id is not None and each.text.strip())
    times = [time for index in ids for time in original[index].times or ()]
    return [min(times), max(times)] if times else None


def _objections(row: Row) -> list[str]:
    if row.status != "auto":
        return []
    # The filter has not seen a corrected text, so its link stays accepted only if the aligner was sure.
    if not row.scores or (row.corrected and not row.is_sure and not row.scores.reasons):
        return _UNSCORED.reasons
    return row.scores.reasons
