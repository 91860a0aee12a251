"""Aligning a text with its translation, or mining pairs from comparable text."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any

from aligner.alignment.document import Document, Text
from aligner.alignment.fusion import Fusion
from aligner.alignment.methods import learned_method
from aligner.alignment.mining import likely_pairs, margins
from aligner.alignment.pins import Anchor, checked_pins
from aligner.alignment.results import AlignedPair, Alignment, AlignmentStats, Found
from aligner.alignment.search import Method, search
from aligner.alignment.side import Side
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.errors import InputError
from aligner.filtering.criteria import Criteria, RulesOption, WeightsOption
from aligner.filtering.judge import Judge, Verdict
from aligner.filtering.rules import swapped_columns
from aligner.links import Link
from aligner.pair import Pair
from aligner.progress import Progress, silent

_UNALIGNED = Verdict(None, ("unaligned",))
_MIN_RELATED_SHARE = 0.2
# Mining embeds its candidates again for their token vectors. Short texts keep them from the first pass.
_SHORT_TEXT_BYTES = 500_000


def align(
    source: Text,
    target: Text,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    mode: str = "document",
    method: str | None = None,
    weights: WeightsOption = None,
    threshold: float | None = None,
    rules: RulesOption = None,
    bleu_model: str | None = None,
    fast: bool = False,
    source_translation: Sequence[str] | None = None,
    target_translation: Sequence[str] | None = None,
    anchors: Iterable[Anchor] = (),
    accepted_only: bool = False,
    min_confidence: float = 0.0,
    fitted: str | Path | None = None,
    progress: Progress = silent,
) -> Alignment:
    """Put every non-blank sentence into exactly one pair, and score the pairs.

    `source` and `target` are each a text, split into sentences here, or a list of sentences.
    """
    if mode not in ("document", "mine"):
        raise InputError(f"mode must be document or mine, not {str(mode)[:40]!r}")
    if not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence must be from 0 to 1, not {min_confidence}")
    criteria = Criteria.of(weights, threshold, rules, bleu_model, fast)
    documents = (
        Document.of("source", source, source_lang, source_translation),
        Document.of("target", target, target_lang, target_translation),
    )
    pins = checked_pins(anchors, *documents)
    judge = Judge(criteria, documents[0].lang, documents[1].lang)
    is_gloss = not (source_translation or target_translation or bleu_model)

    if mode == "mine":
        if pins or method:
            raise InputError("anchors and method apply to the mode document only")
        pairs, name = _mined(documents, judge, is_gloss, progress), "mine"
    else:
        translations = dict(enumerate(documents[0].translations)), dict(enumerate(documents[1].translations))
        fusion = Fusion(
            load_encoder(), criteria.weights, (judge.source_lang, judge.target_lang), translations
        )
        chosen = learned_method(method, fitted) or fusion
        pairs, name = _aligned(documents, chosen, pins, judge, progress), chosen.name

    wanted = [
        pair for pair in pairs if pair.confidence >= min_confidence and (pair.accepted or not accepted_only)
    ]
    linked = [pair for pair in pairs if all(pair.link)]
    alone = [
        len(document.filled) - sum(len(pair.link[side]) for pair in linked)
        for side, document in enumerate(documents)
    ]
    warnings = _warnings(documents, linked, alone if mode == "document" else None, (source_lang, target_lang))
    return Alignment(
        source_lang=documents[0].given_lang,
        target_lang=documents[1].given_lang,
        source_sentences=documents[0].sentences,
        target_sentences=documents[1].sentences,
        source_offsets=documents[0].offsets,
        target_offsets=documents[1].offsets,
        pairs=wanted,
        stats=AlignmentStats(
            len(pairs),
            sum(pair.accepted for pair in pairs),
            alone[0],
            alone[1],
            len(pairs) - len(wanted),
            warnings,
        ),
        signature=judge.signature("gloss" if is_gloss else "translations", name),
    )


def mine(source: Text, target: Text, **options: Any) -> Alignment:
    """The accepted one-to-one pairs of two comparable texts, in any order. Takes the options of `align`."""
    return align(source, target, mode="mine", **options)


def _mined(
    documents: Sequence[Document], judge: Judge, is_gloss: bool, progress: Progress
) -> list[AlignedPair]:
    filled = documents[0].filled, documents[1].filled
    is_short = (
        sum(len(text.encode(errors="replace")) for side in filled for text in side.values())
        <= _SHORT_TEXT_BYTES
    )
    with EmbeddingStore(load_encoder()) if is_short else nullcontext() as store:
        margin = margins(*filled, judge, progress, store)
        pairs = _judged([Found(link, 0.0) for link in margin], documents, judge, progress, store)
    return likely_pairs(pairs, margin, min(map(len, filled)), is_gloss)


def _aligned(
    documents: Sequence[Document], method: Method, pins: list[Link], judge: Judge, progress: Progress
) -> list[AlignedPair]:
    with ExitStack() as stack:
        store = stack.enter_context(EmbeddingStore(method.encoder))
        store.add((text for document in documents for text in document.filled.values()), progress)
        found = search(Side.of(documents[0], store), Side.of(documents[1], store), method, pins, progress)
        can_reuse = method.encoder is load_encoder()
        if not can_reuse:
            stack.close()
        return _judged(_in_reading_order(found), documents, judge, progress, store if can_reuse else None)


def _judged(
    found: list[Found],
    documents: Sequence[Document],
    judge: Judge,
    progress: Progress,
    store: EmbeddingStore | None = None,
) -> list[AlignedPair]:
    source, target = documents
    pairs = [
        Pair(
            source.text(rows),
            target.text(columns),
            None,
            source.translation(rows),
            target.translation(columns),
        )
        for (rows, columns), *_ in found
    ]
    verdicts = iter(
        judge.scored_verdicts([pair for pair in pairs if pair.source and pair.target], progress, store)
    )
    return [
        AlignedPair(
            pair.source,
            pair.target,
            list(each.link.source_ids),
            list(each.link.target_ids),
            confidence=round(each.confidence, 4),
            **(next(verdicts) if all(each.link) else _UNALIGNED).fields(),
        )
        for each, pair in zip(found, pairs, strict=True)
    ]


def _in_reading_order(found: list[Found]) -> list[Found]:
    """By the source; a target sentence with no source follows the link of the target sentence before it."""
    places = {each: (each.link.source_ids[0], -1) for each in found if each.link.source_ids}
    previous = -1
    for each in sorted(
        (each for each in found if each.link.target_ids), key=lambda each: each.link.target_ids
    ):
        previous = places.setdefault(each, (previous, each.link.target_ids[0]))[0]
    return sorted(found, key=places.__getitem__)


def _warnings(
    documents: Sequence[Document],
    linked: list[AlignedPair],
    alone: list[int] | None,
    declared: Sequence[str | None],
) -> list[str]:
    counts = [len(document.filled) for document in documents]
    warnings = [
        f"The {name} is empty." for name, count in zip(("source", "target"), counts, strict=True) if not count
    ]
    if (
        alone
        and not warnings
        and all(count - left < _MIN_RELATED_SHARE * count for count, left in zip(counts, alone, strict=True))
    ):
        warnings.append(
            "Few sentences have a counterpart: the documents seem unrelated. For comparable text, use mining."
        )
    langs = [document.lang if code else None for document, code in zip(documents, declared, strict=True)]
    swapped = swapped_columns([(pair.source, pair.target) for pair in linked], langs[0], langs[1])
    return [*warnings, swapped] if swapped else warnings
