"""Two files, a language each, that correspond line by line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from aligner.errors import InputError
from aligner.formats.corpora.tables.delimited import single_line
from aligner.formats.record import Corpus, ReadOptions, Record, Writer
from aligner.formats.streams.reading import open_lines
from aligner.formats.streams.writing import encode
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, display_name, is_stream


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    if not any(map(is_stream, paths)):
        # Counting first is cheap, and saves learning of a mismatch after hours of scoring.
        with _open_line_pairs(paths, options) as (lines, _):
            for _ in lines:
                pass
    with _open_line_pairs(paths, options) as (lines, guessed):
        pairs = (Pair(source.rstrip("\r\n"), target.rstrip("\r\n")) for source, target in lines)
        yield Corpus(format, (Record(pair, {}, pair) for pair in pairs), guessed_encoding=guessed)


@contextmanager
def _open_line_pairs(
    paths: Sequence[StrPath], options: ReadOptions
) -> Iterator[tuple[Iterator[tuple[str, str]], str | None]]:
    with (
        open_lines(paths[0], options.encoding) as (sources, source_guess),
        open_lines(paths[1], options.encoding) as (targets, target_guess),
    ):
        yield _in_step(sources, targets, paths), source_guess or target_guess


def _in_step(
    sources: Iterator[str], targets: Iterator[str], paths: Sequence[StrPath]
) -> Iterator[tuple[str, str]]:
    """Blank lines past the other file's end are no mismatch."""
    shared, surplus, has_surplus_text = 0, [0, 0], False
    for source, target in zip_longest(sources, targets, fillvalue=""):
        if source and target:
            shared += 1
            yield source, target
        else:
            surplus[not source] += 1
            has_surplus_text |= not (source or target).isspace()
    if has_surplus_text:
        raise InputError(
            f"{display_name(paths[0])} has {shared + surplus[0]} lines and {display_name(paths[1])} has "
            f"{shared + surplus[1]}; they must correspond line by line, or be aligned first"
        )


class TwoFileWriter(Writer):
    holds_fields = False
    holds_one_language_pair = True

    def can_carry(self, pair: Pair) -> bool:
        """With no place for its mark, a rejected pair would pass for a good one."""
        return not (pair.is_rejected and pair.source and pair.target)

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        source, target = pair.source, pair.target
        if payload is None:
            source, target = single_line(source), single_line(target)
        self.streams[0].write(encode(source + "\n"))
        self.streams[1].write(encode(target + "\n"))
