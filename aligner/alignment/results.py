"""An alignment, and writing it to a file."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from typing import Self

from aligner.alignment.pairs import AlignedPair
from aligner.filtering.evidence import evidence_as_text
from aligner.formats import open_output, write_corpus
from aligner.formats.gold import LINK_EXTENSIONS, format_links
from aligner.formats.streams.writing import check_named_format
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, as_paths, extension

ONE_DOCUMENT_EXTENSIONS = (*LINK_EXTENSIONS, ".json")
_LANGUAGE_FIELDS = ("source_lang", "target_lang")

_TIME_FIELDS = ("source_times", "target_times")
_LAST_FIELDS = ("quality", "evidence")  # Scripts find the other columns by their number.
_FIELDS = [
    field.name
    for field in fields(AlignedPair)
    if field.name not in ("source", "target", *_TIME_FIELDS, *_LAST_FIELDS)
]


@dataclass(frozen=True)
class AlignmentStats:
    """Counted over all links, before `left_out` of them were dropped at the caller's wish."""

    links: int
    accepted: int
    source_only: int  # sentences with no counterpart
    target_only: int
    left_out: int
    warnings: list[str]

    @classmethod
    def of(cls, pairs: Sequence[AlignedPair], sides: Sequence[Sequence[str]], warnings: list[str]) -> Self:
        """`sides` are the two documents' sentences."""
        source_only, target_only = (
            sum(bool(text.strip()) for text in side)
            - sum(len(pair.link[column]) for pair in pairs if all(pair.link))
            for column, side in enumerate(sides)
        )
        return cls(len(pairs), sum(pair.accepted for pair in pairs), source_only, target_only, 0, warnings)


@dataclass(frozen=True)
class Alignment:
    source_lang: str
    target_lang: str
    source_sentences: list[str]
    target_sentences: list[str]
    # Each sentence's start and end, in characters of the text given; None where a list was given.
    source_offsets: list[tuple[int, int]] | None
    target_offsets: list[tuple[int, int]] | None
    pairs: list[AlignedPair]
    stats: AlignmentStats
    signature: str

    @property
    def warnings(self) -> list[str]:
        return self.stats.warnings

    def narrowed(self, *, accepted_only: bool, min_confidence: float) -> Self:
        wanted = [
            pair
            for pair in self.pairs
            if pair.confidence >= min_confidence and (pair.accepted or not accepted_only)
        ]
        left_out = self.stats.left_out + len(self.pairs) - len(wanted)
        return replace(self, pairs=wanted, stats=replace(self.stats, left_out=left_out))

    def save(
        self,
        paths: StrPath | Sequence[StrPath],
        *,
        format: str | None = None,
        document: str | None = None,
        explained: bool = True,
    ) -> int:
        """Write the pairs with their verdicts, in the format that the file's name says.

        Returns how many links the format has no place for.
        """
        langs, fast = (self.source_lang, self.target_lang), any(pair.estimated for pair in self.pairs)
        timed = any(pair.source_times or pair.target_times for pair in self.pairs)
        with alignment_writer(
            as_paths(paths), langs, format, fast=fast, timed=timed, explained=explained
        ) as write:
            return write(self, document)


# Takes an alignment and its document's name, and returns how many links the format could not carry.
WriteAlignment = Callable[[Alignment, str | None], int]


@contextmanager
def alignment_writer(
    paths: Sequence[StrPath],
    langs: Sequence[str | None],
    format: str | None = None,
    *,
    language_fields: bool = False,
    fast: bool = False,
    timed: bool = False,
    explained: bool = True,
) -> Iterator[WriteAlignment]:
    """For any corpus format; or, for one document, as bare links or as the JSON that the service returns.

    `langs` are the file's. With `language_fields`, each pair also names its own in two fields.
    With `fast`, a field says whose scores are estimates. With `timed`, two give subtitles' times.
    Unless it is `explained`, the file has no fields for quality and evidence.
    """
    suffix = f".{format.lower()}" if format else extension(paths[0])
    if len(paths) == 1 and suffix in ONE_DOCUMENT_EXTENSIONS:
        check_named_format(paths[0], *(LINK_EXTENSIONS if suffix in LINK_EXTENSIONS else [suffix]))
        with open_output(paths[0]) as file:

            def write_whole(alignment: Alignment, document: str | None) -> int:
                if suffix == ".json":
                    file.write(json.dumps(asdict(alignment), ensure_ascii=False).encode() + b"\n")
                else:
                    file.write(format_links(pair.link for pair in alignment.pairs).encode())
                return 0

            yield write_whole
        return

    own_fields = [name for name in _FIELDS if fast or name != "estimated"]
    times = _TIME_FIELDS if timed else ()
    names = [*own_fields, "document", *(_LANGUAGE_FIELDS if language_fields else ()), *times]
    names += _LAST_FIELDS if explained else ()
    with write_corpus(
        paths, source_lang=langs[0], target_lang=langs[1], fields=names, format=format
    ) as writer:

        def write_pairs(alignment: Alignment, document: str | None) -> int:
            carried = [
                pair
                for pair in alignment.pairs
                if writer.can_carry(Pair(pair.source, pair.target, accepted=pair.accepted))
            ]
            own = alignment.source_lang, alignment.target_lang
            shared = dict(zip(_LANGUAGE_FIELDS, own, strict=True), document=document)
            for pair in carried:
                writer.write(
                    Pair(pair.source, pair.target),
                    {name: getattr(pair, name) for name in (*own_fields, *times)}
                    | shared
                    | {"quality": pair.quality, "evidence": evidence_as_text(pair.evidence)},
                    languages=own,
                )
            return len(alignment.pairs) - len(carried)

        yield write_pairs
