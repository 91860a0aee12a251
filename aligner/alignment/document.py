"""A caller's text, list or parsed document, as sentences."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple, Self, cast

from aligner.alignment.structure.clause_numbers import ClauseNumber, clause_numbers
from aligner.errors import InputError
from aligner.formats.documents.blocks import Block, Code, ParsedDocument
from aligner.formats.documents.plain import PlainText
from aligner.links import Link
from aligner.text.languages.resolving import Language, resolve
from aligner.text.sentences.offsets import spans_before_repair
from aligner.text.sentences.splitting import Span, join_sentences, sentence_spans

Text = str | Sequence[str] | Sequence[Block] | ParsedDocument


class Place(NamedTuple):
    """What a sentence's block says about it."""

    block: Block
    number: ClauseNumber | None = None  # which the sentence begins with
    codes: tuple[str, ...] = ()  # its links and its pieces of program code


@dataclass(frozen=True)
class Document:
    language: Language
    sentences: list[str]
    starts_paragraph: list[bool]
    offsets: list[Span] | None = None
    translations: Sequence[str] = ()
    places: Sequence[Place] = ()  # a list of sentences has none

    @classmethod
    def of(
        cls,
        name: str,
        text: Text,
        lang: str | None = None,
        translations: Sequence[str] | None = None,
        counterpart: Text = (),
    ) -> Self:
        """Running text is repaired and split. A list is taken as it is, with blanks as paragraph marks."""
        if isinstance(text, str):
            text = PlainText(text)
        elif not isinstance(text, ParsedDocument):
            text = cast("Text", list(text))
        blocks, texts = blocks_of(text), texts_of(text)
        if not all(isinstance(each, str) for each in texts):
            raise InputError(f"{name} must be a text or a list of sentences")
        if translations is not None and (
            blocks is not None or isinstance(translations, str) or len(translations) != len(texts)
        ):
            raise InputError(
                f"{name}_translation needs {name} as a list, and one translation for each of its sentences"
            )
        language = resolve(lang, texts)
        if blocks is None:
            after_blank = [not previous.strip() for previous in ["", *texts][: len(texts)]]
            return cls(language, list(texts), after_blank, None, translations or ())
        if is_timed(blocks):
            from aligner.formats.documents.subtitles.dialogue import sentences_of

            spoken = list(sentences_of(blocks, language.canonical, blocks_of(counterpart) or ()))
            return cls(
                language,
                [each.text for each in spoken],
                [True] * len(spoken),
                places=list(map(Place, spoken)),
            )
        return cls._of_paragraphs(language, blocks, text if isinstance(text, PlainText) else None)

    @classmethod
    def _of_paragraphs(cls, language: Language, blocks: Sequence[Block], plain: PlainText | None) -> Self:
        """Offsets are in the plain text, or else in the text that `read_document` gives."""
        paragraphs = [block.repaired for block in blocks]
        numbers = clause_numbers(blocks, paragraphs)
        sentences: list[str] = []
        opens: list[bool] = []
        offsets: list[Span] = []
        places: list[Place] = []
        position = 0
        for block, paragraph, number in zip(blocks, paragraphs, numbers, strict=True):
            if plain and not paragraph:
                paragraph = " ".join(block.text.split())  # a line of bullets parts the scenes of a novel
            if not (plain or any(map(str.isalnum, paragraph))):
                position += len(paragraph) + len("\n\n") if paragraph else 0
                continue
            unbroken = [(0, number.length if number else 0), *_code_spans(block, paragraph)]
            spans = sentence_spans(paragraph, language.canonical, unbroken)
            own = [paragraph[start:end] for start, end in spans]
            if plain:
                position = plain.text.index(block.text, position)
                spans = spans_before_repair(spans, paragraph, block.text)
            sentences += own
            opens += [True] + [False] * (len(own) - 1)
            offsets += [(position + start, position + end) for start, end in spans]
            places += [
                Place(block, None if n else number, codes) for n, codes in enumerate(_codes(block, own))
            ]
            position += len(block.text) if plain else len(paragraph) + len("\n\n")
        return cls(language, sentences, opens, offsets, places=places)

    @property
    def filled(self) -> dict[int, str]:
        """The non-blank sentences, stripped, by id."""
        return {index: text for index, sentence in enumerate(self.sentences) if (text := sentence.strip())}

    def text(self, ids: Iterable[int]) -> str:
        sentences = [self.sentences[index] for index in ids]
        if not (self.places and self.places[0].block.times):
            return join_sentences(sentences)
        # In Chinese subtitles, only a space parts a sentence without punctuation from the next.
        return reduce(
            lambda text, more: f"{text} {more}" if text[-1:].isalnum() else join_sentences([text, more]),
            sentences,
            "",
        )

    def translation(self, ids: Iterable[int]) -> str | None:
        return join_sentences(self.translations[index] for index in ids) if self.translations else None

    def times(self, ids: Iterable[int]) -> list[int] | None:
        """When the sentences of subtitles begin and end, in milliseconds."""
        times = [time for index in ids if self.places for time in self.places[index].block.times or ()]
        return [min(times), max(times)] if times else None


def without_numbers(documents: Sequence[Document], links: Iterable[Link] | None = None) -> Sequence[Document]:
    """Without their clause numbers; with `links`, only those that a link's other side does not have too."""
    if not all(document.places for document in documents):
        return documents
    counterparts = {
        (side, index): [documents[1 - side].sentences[each] for each in link[1 - side]]
        for link in filter(all, links or ())
        for side in (0, 1)
        for index in link[side]
    }

    def sentence(side: int, index: int) -> str:
        text, number = documents[side].sentences[index], documents[side].places[index].number
        others = counterparts.get((side, index))
        if not number or (links is not None and (not others or any(map(number.opens, others)))):
            return text
        return text[number.length :]

    return [
        replace(document, sentences=[sentence(side, index) for index in range(len(document.sentences))])
        for side, document in enumerate(documents)
    ]


def blocks_of(text: Text) -> Sequence[Block] | None:
    """None for a string, or for a list of sentences."""
    if isinstance(text, ParsedDocument):
        return text.blocks
    are_blocks = isinstance(text, Sequence) and text and all(isinstance(each, Block) for each in text)
    return cast("Sequence[Block]", text) if are_blocks else None


def is_timed(text: Text) -> bool:
    blocks = blocks_of(text)
    return bool(blocks and blocks[0].times)


def texts_of(text: Text) -> Sequence[str]:
    """Whatever pieces it comes in, to tell its language by."""
    blocks = blocks_of(text)
    if blocks is not None:
        return [block.text for block in blocks]
    return [text] if isinstance(text, str) else cast("Sequence[str]", text)


def _code_spans(block: Block, paragraph: str) -> Iterator[Span]:
    end = 0
    for part in block.content:
        if isinstance(part, Code) and part.text and (start := paragraph.find(part.text, end)) >= 0:
            end = start + len(part.text)
            yield start, end


def _codes(block: Block, sentences: list[str]) -> Iterator[tuple[str, ...]]:
    """The links and the program code of each sentence, told by how far into the block they stand."""
    marks = []
    position = len(block.label)
    for part in block.content:
        if isinstance(part, Code) and (mark := part.link or part.text):
            marks.append((position, mark))
        position += len("".join((part if isinstance(part, str) else part.text).split()))
    ends = accumulate((len("".join(sentence.split())) for sentence in sentences), initial=0)
    for start, end in pairwise(ends):
        yield tuple(
            mark for _, mark in marks[bisect_left(marks, (start, "")) : bisect_left(marks, (end, ""))]
        )
