"""A gettext catalog: polib's entries, each with its lines, so that an unchanged one is written as it was."""

import gettext
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import polib

from aligner.errors import InputError
from aligner.formats.streams.reading import decode, read_whole
from aligner.formats.streams.writing import encode
from aligner.runtime.paths import StrPath, display_name

_MOST_FORMS = 10
_CHARSET = re.compile(rb"Content-Type:[^\n]*charset=(?!utf-?8|charset|ascii)([\w.:-]+)", re.IGNORECASE)
# gettext reads such a comment, and polib does not.
_UNSPACED_COMMENT = re.compile(r"^(#[.,:]?)(?=[^\s.,:|~#])", re.MULTILINE)
# polib would take the last character for the closing quote.
_UNCLOSED_STRING = re.compile(r'^[ \t]*(?:msg\S+[ \t]+)?"(?:[^"\\\n]|\\.)*+\\?$', re.MULTILINE)


class Message(NamedTuple):
    entry: polib.POEntry
    lines: str


@dataclass(frozen=True)
class Catalog:
    header: str
    metadata: dict[str, str]
    messages: list[Message]

    @property
    def languages(self) -> tuple[str | None, str | None]:
        return self.metadata.get("X-Source-Language") or None, self.metadata.get("Language") or None

    @property
    def form_count(self) -> int | None:
        """How many plural forms the target language has, if the header says so."""
        found = re.search(r"nplurals\s*=\s*([1-9][0-9]?)", self.metadata.get("Plural-Forms", ""))
        return min(int(found[1]), _MOST_FORMS) if found else None

    def with_field(self, name: str, value: str) -> "Catalog":
        """With this line in its header, in place of any of that name."""
        line, header = f'"{name}: {value}\\n"', self.header or 'msgid ""\nmsgstr ""'
        header, count = re.subn(rf'(?m)^"{name}:.*\\n"$', lambda _: line, header)
        return Catalog(header if count else f"{header}\n{line}", self.metadata | {name: value}, self.messages)

    def form_sources(self, entry: polib.POEntry, count: int) -> list[str]:
        """The source text of each plural form. A language's only form serves any number, as a plural does."""
        singular = 0
        if rule := re.search(r"plural\s*=([^;]+)", self.metadata.get("Plural-Forms", "")):
            with suppress(ValueError, ArithmeticError):
                singular = gettext.c2py(rule[1].strip())(1)
        return [
            entry.msgid if form == singular and count > 1 else entry.msgid_plural for form in range(count)
        ]


def read_catalog(path: StrPath, encoding: str | None) -> Catalog:
    name, data = display_name(path), read_whole(path)
    if not encoding and (declared := _CHARSET.search(data)) and data[:1].isascii():
        encoding = declared[1].decode()
    text = re.sub(r"\r\n?", "\n", decode(data, encoding, name))
    if unclosed := _UNCLOSED_STRING.search(text):
        line = text.count("\n", 0, unclosed.start()) + 1
        raise InputError(f"{name}, line {line}: a string has no closing quote; the file may be cut off")
    parsed, lines = _parse(_UNSPACED_COMMENT.sub(r"\1 ", text), name), text.split("\n")
    starts = [max((entry.linenum or 0) - 1, 0) for entry in parsed]
    header, *rest = ("\n".join(lines[a:b]).strip() for a, b in pairwise([0, *starts, len(lines)]))
    header = re.sub(r"(?i)(charset=)(?!utf-8)[\w.:-]+", r"\1UTF-8", header)
    return Catalog(header, parsed.metadata, list(map(Message, parsed, rest)))


def _parse(text: str, name: str) -> polib.POFile:
    # polib takes a string for a path if there is such a file, and else breaks it at U+2028 and the like.
    with TemporaryDirectory() as folder:
        copy = Path(folder, "catalog.po")
        copy.write_text(text, encoding="utf-8")
        try:
            return polib.pofile(str(copy), encoding="utf-8")
        except OSError as error:
            where, _, cause = str(error).partition("(line ")[2].partition(")")
            raise InputError(f"{name}, line {where}: malformed PO{cause}") from error


def new_header(source_lang: str | None, target_lang: str | None) -> str:
    catalog = polib.POFile()
    languages = {"Language": target_lang, "X-Source-Language": source_lang}
    catalog.metadata = {
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
    } | {key: code.replace("-", "_") for key, code in languages.items() if code}
    return str(catalog).strip()


def entry_lines(entry: polib.POEntry) -> str:
    """Unwrapped, since polib's wrapping would split a long comment into two."""
    return str(entry.__unicode__(wrapwidth=0)).strip("\n")


def block(lines: str) -> bytes:
    return encode(f"{lines}\n\n") if lines else b""
