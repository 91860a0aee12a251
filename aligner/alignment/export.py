"""Alignments into a file."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from typing import Any, ClassVar, Protocol

from aligner.alignment.pairs import AlignedPair
from aligner.formats import open_output, write_corpus
from aligner.formats.gold import LINK_EXTENSIONS, format_links
from aligner.formats.streams.writing import check_named_format
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, extension

ONE_DOCUMENT_EXTENSIONS = (*LINK_EXTENSIONS, ".json")
_LANGUAGE_FIELDS = ("source_lang", "target_lang")

_FIELDS = [field.name for field in fields(AlignedPair) if field.name not in ("source", "target")]


class _Aligned(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def source_lang(self) -> str: ...

    @property
    def target_lang(self) -> str: ...

    @property
    def pairs(self) -> list[AlignedPair]: ...


# Takes an alignment and its document's name, and returns how many links the format could not carry.
WriteAlignment = Callable[[_Aligned, str | None], int]


@contextmanager
def alignment_writer(
    paths: Sequence[StrPath],
    langs: Sequence[str | None],
    format: str | None = None,
    *,
    language_fields: bool = False,
) -> Iterator[WriteAlignment]:
    """For any corpus format; or, for one document, as bare links or as the JSON that the service returns.

    `langs` are the file's. With `language_fields`, each pair also names its own in two fields.
    """
    suffix = f".{format.lower()}" if format else extension(paths[0])
    if len(paths) == 1 and suffix in ONE_DOCUMENT_EXTENSIONS:
        check_named_format(paths[0], *(LINK_EXTENSIONS if suffix in LINK_EXTENSIONS else [suffix]))
        with open_output(paths[0]) as file:

            def write_whole(alignment: _Aligned, document: str | None) -> int:
                if suffix == ".json":
                    file.write(json.dumps(asdict(alignment), ensure_ascii=False).encode() + b"\n")
                else:
                    file.write(format_links(pair.link for pair in alignment.pairs).encode())
                return 0

            yield write_whole
        return

    names = [*_FIELDS, "document", *(_LANGUAGE_FIELDS if language_fields else ())]
    with write_corpus(
        paths, source_lang=langs[0], target_lang=langs[1], fields=names, format=format
    ) as writer:

        def write_pairs(alignment: _Aligned, document: str | None) -> int:
            carried = [pair for pair in alignment.pairs if writer.can_carry(Pair(pair.source, pair.target))]
            own = alignment.source_lang, alignment.target_lang
            shared = dict(zip(_LANGUAGE_FIELDS, own, strict=True), document=document)
            for pair in carried:
                writer.write(
                    Pair(pair.source, pair.target),
                    {name: getattr(pair, name) for name in _FIELDS} | shared,
                    languages=own,
                )
            return len(alignment.pairs) - len(carried)

        yield write_pairs
