"""One JSON object a line: flat, or with the texts under `translation` as on the Hugging Face Hub."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from aligner.errors import InputError
from aligner.formats.corpora.tables.headers import field_name, find_sides
from aligner.formats.record import (
    Corpus,
    ReadOptions,
    Record,
    Writer,
    as_text,
    make_pair,
    optional_fields,
    peek,
)
from aligner.formats.streams.reading import open_lines
from aligner.formats.streams.writing import encode
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, display_name

_SAMPLE_LINES = 200
# Annotations of numpy's types give their plain value.
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=lambda value: value.tolist())
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True, slots=True)
class Keys:
    source: str = "source"
    target: str = "target"
    nested: bool = False
    source_lang: str | None = None
    target_lang: str | None = None


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    with open_lines(paths[0], options.encoding) as (stream, guessed):
        sample, lines = peek((line.rstrip("\r\n") for line in stream if not line.isspace()), _SAMPLE_LINES)
        if sample and re.match(r"\s*\[\s*(\{|$)", sample[0]):
            raise InputError(
                f"{display_name(paths[0])} is a JSON array; write one object a line (jq -c '.[]')"
            )
        objects = [row for line in sample if (row := _parse(line))]
        votes = Counter(filter(None, (_find_keys(row, options) for row in objects)))
        keys = max(votes, key=votes.__getitem__, default=None)
        # `line` holds a malformed row in a file of rejected rows.
        if keys is None and sample and not any("line" in row and "reasons" in row for row in objects):
            cause = f"its keys are {', '.join(objects[0])}" if objects else "no line is a JSON object"
            raise InputError(
                f"{display_name(paths[0])} holds no pairs: {cause}; each line needs an object with "
                "source and target, two language codes, or the keys named by --columns"
            )
        keys = keys or Keys()
        records = (_record(line, keys) for line in lines)
        yield Corpus(format, records, keys.source_lang, keys.target_lang, keys, guessed_encoding=guessed)


def _parse(line: str) -> dict[str, Any] | None:
    try:
        row = _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _by_field_name(row: Any) -> dict[str, Any]:
    return {field_name(key): value for key, value in row.items()} if isinstance(row, dict) else {}


def _find_keys(row: dict[str, Any], options: ReadOptions) -> Keys | None:
    inner = _by_field_name(row).get("translation")
    nested = isinstance(inner, dict)
    names = list(inner if isinstance(inner, dict) else row)
    if options.columns:
        source, target = (field_name(str(column)) for column in options.columns)
        return Keys(source, target, nested) if {source, target} <= set(map(field_name, names)) else None
    sides = find_sides(names, options)
    if sides is None:
        return None
    source, target = field_name(names[sides.source]), field_name(names[sides.target])
    return Keys(source, target, nested, sides.source_lang, sides.target_lang)


def _record(line: str, keys: Keys) -> Record:
    fields = _by_field_name(_parse(line))
    texts = _by_field_name(fields.pop("translation", None)) if keys.nested else fields
    source, target = texts.get(keys.source, {}), texts.get(keys.target, {})
    if isinstance(source, dict | list) or isinstance(target, dict | list):
        return Record(make_pair(line, "", fields), fields, line, malformed=True)
    if not keys.nested:
        del fields[keys.source], fields[keys.target]
    return Record(make_pair(as_text(source), as_text(target), fields), fields, line)


class JsonlWriter(Writer):
    def with_texts(self, payload: str, read: Pair, pair: Pair) -> str:
        keys: Keys = self.layout or Keys()
        row = _DECODER.decode(payload)
        texts = _by_field_name(row)["translation"] if keys.nested else row
        changes = {keys.source: (read.source, pair.source), keys.target: (read.target, pair.target)}
        for key in texts:
            old, new = changes.get(field_name(key), ("", ""))
            if new != old:
                texts[key] = new
        return _ENCODER.encode(row).encode(errors="backslashreplace").decode()

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        if payload is None:
            keys: Keys = self.layout or Keys()
            texts = {keys.source: pair.source, keys.target: pair.target}
            row = ({"translation": texts} if keys.nested else texts) | optional_fields(pair)
            line = _ENCODER.encode(row | values)
        elif values:
            replaced = set(map(field_name, values))
            row = _parse(payload) or {"line": payload}
            line = _ENCODER.encode({k: v for k, v in row.items() if field_name(k) not in replaced} | values)
        else:
            self.streams[0].write(encode(payload + "\n"))
            return
        # A lone surrogate becomes a JSON escape, so the line is valid whatever the text.
        self.streams[0].write((line + "\n").encode(errors="backslashreplace"))
