"""Translating formatted text: a document's blocks, or HTML."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Required, TypedDict, Unpack

from aligner.formats.documents.blocks import Content, ParsedDocument, seen
from aligner.formats.documents.markup.html import Html
from aligner.memory.lookup import Choice
from aligner.runtime.progress import Progress
from aligner.translation.documents.cutting import Cut
from aligner.translation.glossary import Terms
from aligner.translation.protection.spans import without_codes
from aligner.translation.results import Segment, Translation
from aligner.translation.translate import translate

Changes = dict[int, Content]


class MethodOptions(TypedDict, total=False):
    """The options of `translate`, but for the languages."""

    model: str | None
    beam_size: int
    min_confidence: float
    memory: Choice
    max_matches: int
    glossary: Terms
    progress: Progress


class TranslateOptions(MethodOptions, total=False):
    target_lang: Required[str]
    source_lang: str | None


def translate_html(text: str | list[str], **options: Unpack[TranslateOptions]) -> Translation:
    """As `translate`, for pages or pieces of them. Inline tags move with their words."""
    pages = [Html(each) for each in ([text] if isinstance(text, str) else text)]
    changes, result = translate_documents(pages, **options)
    filled = [
        page.rewritten_text(own, options["target_lang"]) for page, own in zip(pages, changes, strict=True)
    ]
    return replace(result, translation=filled[0] if isinstance(text, str) else filled)


def translate_documents(
    documents: Sequence[ParsedDocument], **options: Unpack[TranslateOptions]
) -> tuple[list[Changes], Translation]:
    """The blocks that change in each document. In the result, a segment's index is its document's."""
    places = [
        (index, number, block.content)
        for index, document in enumerate(documents)
        for number, block in enumerate(document.translatable)
    ]
    contents, result = translate_contents([content for *_, content in places], **options)
    changes: list[Changes] = [{} for _ in documents]
    for (index, number, old), new in zip(places, contents, strict=True):
        if new != old:
            changes[index][number] = new
    segments = tuple(replace(each, index=places[each.index][0]) for each in result.segments)
    return changes, replace(result, segments=segments)


def translate_contents(
    contents: Sequence[Content], **options: Unpack[TranslateOptions]
) -> tuple[list[Content], Translation]:
    """All sentences go in one call. The result is as a reader sees it, with a text for each content."""
    cuts = [Cut(content) for content in contents]
    owners = [index for index, cut in enumerate(cuts) for _ in cut.pieces]
    pieces = [piece for cut in cuts for piece in cut.pieces]
    phrases = list(dict.fromkeys(phrase for piece in pieces for phrase in piece.phrases))
    result = translate([*(piece.text for piece in pieces), *phrases], **options)
    glosses = dict(zip(phrases, result.translation[len(pieces) :], strict=True))
    segments = [segment for segment in result.segments if segment.index < len(pieces)]
    by_piece = {index: list(own) for index, own in groupby(segments, lambda segment: segment.index)}
    outputs = enumerate(result.translation)

    def translated(content: Content, cut: Cut) -> Content:
        own = [(piece, *next(outputs)) for piece in cut.pieces]
        if all(text == piece.text for piece, _, text in own):
            return content
        return cut.filled(
            [piece.translated(text, by_piece.get(index, []), glosses) for piece, index, text in own]
        )

    new = list(map(translated, contents, cuts))
    sources = {segment.source for segment in segments}
    untranslated = tuple(without_codes(text) for text in result.untranslated if text in sources)
    return new, replace(
        result,
        translation=list(map(seen, new)),
        segments=tuple(_as_seen(segment, owners[segment.index]) for segment in segments),
        untranslated=untranslated,
        warning=result.warning if untranslated else None,
    )


def _as_seen(segment: Segment, index: int) -> Segment:
    source, translation = without_codes(segment.source), without_codes(segment.translation)
    return replace(segment, index=index, source=source, translation=translation)
