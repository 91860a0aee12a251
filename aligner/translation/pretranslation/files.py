"""Choosing the format and the languages of a pre-translation."""

from typing import Unpack

from aligner.errors import InputError
from aligner.formats.corpora.tables.headers import language_key, spelling
from aligner.formats.corpus import declared_language
from aligner.formats.streams.writing import open_output
from aligner.runtime.paths import StrPath, display_name, extension, is_stream
from aligner.translation.documents.content import MethodOptions
from aligner.translation.pretranslation.bilingual import BilingualFile, Languages
from aligner.translation.pretranslation.po import PoFile
from aligner.translation.pretranslation.xliff import XliffFile
from aligner.translation.results import Translation

_PO, _XLIFF = (".po", ".pot"), (".xlf", ".xliff", ".sdlxliff", ".mqxliff")
EXTENSIONS = _PO + _XLIFF


def pretranslate(
    path: StrPath,
    output: StrPath,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str | None = None,
    **options: Unpack[MethodOptions],
) -> Translation:
    """Write the file with its empty targets filled. Languages that are left out are the file's own."""
    fitting = _PO if extension(path) in _PO else _XLIFF
    if extension(output) not in fitting and not is_stream(output):
        raise InputError(f"{display_name(path)} comes back in its own format; end {output} in {fitting[0]}")
    file = _open(path, encoding)
    parts = _parts_in(file, source_lang, target_lang, display_name(path))
    source, target = _usable(parts[0])
    if target_lang and target and "-" not in spelling(target_lang):
        target_lang = target  # its region chooses among a memory's translations
    if not (target := target_lang or target):
        raise InputError(f"{display_name(path)} does not name its target language; give --target-lang")
    with open_output(output) as stream:
        result = file.fill(parts, source_lang=source_lang or source, target_lang=target, **options)
        stream.write(file.serialize())
    return result


def declared_languages(path: StrPath, encoding: str | None = None) -> Languages:
    return _usable(_open(path, encoding).languages[0])


def _open(path: StrPath, encoding: str | None) -> BilingualFile:
    return PoFile(path, encoding) if extension(path) in _PO else XliffFile(path, encoding)


def _usable(declared: Languages) -> Languages:
    """A template may give its source language as the target's too."""
    source, target = map(declared_language, declared)
    return source, None if target == source else target


def _parts_in(file: BilingualFile, source: str | None, target: str | None, name: str) -> list[Languages]:
    """The declared pairs to fill, the one that says the most first. An XLIFF 1.2 may declare several."""

    def fits(declared: Languages) -> bool:
        sides = zip(_usable(declared), (source, target), strict=True)
        return all(language_key(own) == language_key(wanted) for own, wanted in sides if own and wanted)

    parts = sorted(filter(fits, file.languages), key=lambda declared: _usable(declared).count(None))
    sides = (
        {language_key(code) for code in codes if code} for codes in zip(*map(_usable, parts), strict=True)
    )
    if not parts or any(len(side) > 1 for side in sides):
        held = ", ".join(
            f"{source or 'any language'} to {target or 'any'}" for source, target in file.languages
        )
        raise InputError(
            f"{name} is for {held}; choose a pair that it has with --source-lang and --target-lang"
        )
    return parts
