"""Aligning a text with its translation, or mining pairs from comparable text."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial, update_wrapper
from math import inf
from pathlib import Path
from typing import Unpack

from aligner.alignment.anchors import Anchor, checked_anchors
from aligner.alignment.bilingual.originals import kept_originals
from aligner.alignment.bilingual.sides import wanted_parts
from aligner.alignment.document import Document, Text, without_numbers
from aligner.alignment.learned.method import Learned
from aligner.alignment.learned.weak_passages import firm_links
from aligner.alignment.methods import learned_method
from aligner.alignment.mining.candidates import (
    BY_SENTENCES,
    BY_WORDS,
    likely_pairs,
    mined_candidates,
    short_and_long,
    words_suffice,
)
from aligner.alignment.mining.vectors import sentence_vectors, word_vectors
from aligner.alignment.options import AlignChanges, AlignOptions
from aligner.alignment.pairs import AlignedPair, Found
from aligner.alignment.results import Alignment, AlignmentStats
from aligner.alignment.search.fusion import Fusion
from aligner.alignment.search.passes import Method, search
from aligner.alignment.search.side import Store
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Judge, Verdict
from aligner.links import Link
from aligner.pair import Pair, sides_of
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.resolving import swap_warning
from aligner.validation import changed

_UNALIGNED = Verdict(None, ("unaligned",))
_MIN_RELATED_SHARE = 0.2
# Mining embeds its candidates again for their token vectors. Short texts keep them from the first pass.
_SHORT_TEXT_BYTES = 500_000


def align(
    source: Text,
    target: Text,
    criteria: Criteria | None = None,
    *,
    source_translation: Sequence[str] | None = None,
    target_translation: Sequence[str] | None = None,
    anchors: Iterable[Anchor] = (),
    encoder: str | None = None,
    fitted: str | Path | None = None,
    progress: Progress = silent,
    **changes: Unpack[AlignChanges],
) -> Alignment:
    """Put every non-blank sentence into exactly one pair, and score the pairs.

    `source` and `target` are each a text or an opened document, split here, or a list of sentences.
    `criteria` may be whole `AlignOptions`, whose fields are keyword arguments too.
    """
    options = changed(AlignOptions, criteria, changes)
    source, target = wanted_parts(source, target, (options.source_lang, options.target_lang))
    documents: Sequence[Document] = (
        Document.of("source", source, options.source_lang, source_translation, counterpart=target),
        Document.of("target", target, options.target_lang, target_translation, counterpart=source),
    )
    fixed = checked_anchors(anchors, *documents)
    langs = documents[0].language.canonical, documents[1].language.canonical
    judge = Judge(options, *langs, encoder)
    is_gloss = not (source_translation or target_translation or options.bleu_model)

    if options.mode == "mine":
        if fixed or options.method:
            raise InputError("anchors and method apply to the mode document only")
        pairs, name = _mined(documents, judge, is_gloss, progress), "mine"
    else:
        translations = dict(enumerate(documents[0].translations)), dict(enumerate(documents[1].translations))
        fusion = Fusion(load_encoder(encoder), options.weights, langs, translations)
        chosen = learned_method(options.method, fitted, encoder, fast=options.fast) or fusion
        pairs, name = _aligned(documents, chosen, fixed, judge, progress), chosen.name

    documents = without_numbers(documents, (pair.link for pair in pairs))
    return Alignment(
        source_lang=documents[0].language.code,
        target_lang=documents[1].language.code,
        source_sentences=documents[0].sentences,
        target_sentences=documents[1].sentences,
        source_offsets=documents[0].offsets,
        target_offsets=documents[1].offsets,
        pairs=pairs,
        stats=AlignmentStats.of(
            pairs, [each.sentences for each in documents], _warnings(documents, pairs, options)
        ),
        signature=judge.signature("gloss" if is_gloss else "translations", name),
    ).narrowed(accepted_only=options.accepted_only, min_confidence=options.min_confidence)


mine = update_wrapper(partial(align, mode="mine"), align, assigned=["__module__"])
mine.__doc__ = "The accepted one-to-one pairs of two comparable texts, in any order."


def _mined(
    documents: Sequence[Document], judge: Judge, is_gloss: bool, progress: Progress
) -> list[AlignedPair]:
    filled = documents[0].filled, documents[1].filled
    most, encoder = min(map(len, filled)), load_encoder(judge.encoder)
    if judge.criteria.fast:
        candidates = mined_candidates(filled, partial(word_vectors, encoder, progress), judge, BY_WORDS)
        short, long = short_and_long(candidates.found, filled[0])
        exact = replace(judge, min_sureness=inf)
        judged = _judged(short, documents, exact, progress) + _judged(long, documents, judge, progress)
        pairs = likely_pairs(sorted(judged, key=lambda pair: pair.link), candidates, most, is_gloss)
        if words_suffice(pairs, candidates):
            return pairs
    size = sum(len(text.encode(errors="replace")) for side in filled for text in side.values())
    with EmbeddingStore(encoder) if size <= _SHORT_TEXT_BYTES else nullcontext() as store:
        embed = partial(sentence_vectors, encoder, store, progress)
        candidates = mined_candidates(filled, embed, judge, BY_SENTENCES)
        judged = _judged(candidates.found, documents, judge, progress, store)
    return likely_pairs(judged, candidates, most, is_gloss)


def _aligned(
    documents: Sequence[Document], method: Method, anchors: list[Link], judge: Judge, progress: Progress
) -> list[AlignedPair]:
    # Clause numbers may have drifted apart, so they count as structure, and not as words.
    unnumbered = without_numbers(documents)
    settled = [Found(anchor, 1.0) for anchor in anchors]
    if isinstance(method, Learned) and method.word_table:
        with method.new_store() as words:
            found = _searched(unnumbered, method, words, settled, progress)
        fixed = set(anchors)
        firm = firm_links([each for each in found if each.link not in fixed])
        if firm:
            # Many links of a novel score near the threshold, and exact scores for those would take longest.
            judge = replace(judge, min_sureness=0)
        settled += firm
        if len(settled) == len(found):
            return _judged(found, documents, judge, progress)
        method = replace(method, word_table=None)
    with method.new_store() as store:
        found = _searched(unnumbered, method, store, settled, progress)
        if isinstance(store, EmbeddingStore) and store.encoder is load_encoder(judge.encoder):
            return _judged(found, documents, judge, progress, store)
    return _judged(found, documents, judge, progress)


def _searched(
    documents: Sequence[Document], method: Method, store: Store, settled: list[Found], progress: Progress
) -> list[Found]:
    found = search(documents, method, store, settled, progress)
    fresh = set(found).difference(settled)
    if copies := kept_originals(documents, [each.link for each in fresh]):
        found = search(documents, method, store, [*settled, *(Found(each, 1.0) for each in copies)], progress)
    return _in_reading_order(found)


def _judged(
    found: list[Found],
    documents: Sequence[Document],
    judge: Judge,
    progress: Progress,
    store: EmbeddingStore | None = None,
) -> list[AlignedPair]:
    source, target = without_numbers(documents, (each.link for each in found))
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
            source_times=source.times(each.link.source_ids),
            target_times=target.times(each.link.target_ids),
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


def _warnings(documents: Sequence[Document], pairs: list[AlignedPair], options: AlignOptions) -> list[str]:
    linked = [pair for pair in pairs if all(pair.link)]
    counts = [len(document.filled) for document in documents]
    used = [sum(len(pair.link[side]) for pair in linked) for side in (0, 1)]
    warnings = [
        f"The {name} is empty." for name, count in zip(("source", "target"), counts, strict=True) if not count
    ]
    if options.mode == "document" and all(used[side] < _MIN_RELATED_SHARE * counts[side] for side in (0, 1)):
        warnings.append(
            "Few sentences have a counterpart: the documents seem unrelated. For comparable text, use mining."
        )
    swapped = swap_warning(sides_of(linked), options.source_lang, options.target_lang)
    return [*warnings, swapped] if swapped else warnings
