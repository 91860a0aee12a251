"""Alignments into a file."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields

from aligner.alignment.results import AlignedPair, Alignment
from aligner.formats import open_output, write_corpus
from aligner.formats.gold import LINK_EXTENSIONS, format_links
from aligner.formats.streams import StrPath, extension
from aligner.pair import Pair

ONE_DOCUMENT_EXTENSIONS = (*LINK_EXTENSIONS, ".json")

_FIELDS = [field.name for field in fields(AlignedPair) if field.name not in ("source", "target")]

# Takes an alignment and its document's name, and returns how many links the format could not carry.
WriteAlignment = Callable[[Alignment, str], int]


@contextmanager
def alignment_writer(
    paths: Sequence[StrPath], source_lang: str, target_lang: str, format: str | None = None
) -> Iterator[WriteAlignment]:
    """For any corpus format; or, for one document, as bare links or as the JSON that the service returns."""
    suffix = f".{format.lower()}" if format else extension(paths[0])
    if len(paths) == 1 and suffix in ONE_DOCUMENT_EXTENSIONS:
        with open_output(paths[0]) as file:

            def write_whole(alignment: Alignment, document: str) -> int:
                if suffix == ".json":
                    file.write(json.dumps(asdict(alignment), ensure_ascii=False).encode() + b"\n")
                else:
                    file.write(format_links(pair.link for pair in alignment.pairs).encode())
                return 0

            yield write_whole
        return

    with write_corpus(
        paths, source_lang=source_lang, target_lang=target_lang, fields=[*_FIELDS, "document"], format=format
    ) as writer:

        def write_pairs(alignment: Alignment, document: str) -> int:
            carried = [pair for pair in alignment.pairs if writer.can_carry(Pair(pair.source, pair.target))]
            for pair in carried:
                writer.write(
                    Pair(pair.source, pair.target),
                    {name: getattr(pair, name) for name in _FIELDS} | {"document": document},
                )
            return len(alignment.pairs) - len(carried)

        yield write_pairs
