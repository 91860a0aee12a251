"""Pre-translating a gettext catalog or template. What is not an exact match is flagged as fuzzy."""

import re
from contextlib import suppress
from typing import Unpack

import polib
from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from aligner.formats.corpora.po_catalog import Message, block, entry_lines, read_catalog
from aligner.memory import search
from aligner.runtime.paths import StrPath
from aligner.text.languages.codes import base_language, canonical
from aligner.text.variables import PROGRAM_VARIABLE
from aligner.translation.documents.content import TranslateOptions
from aligner.translation.pretranslation.access_keys import with_access_key, without_access_key
from aligner.translation.pretranslation.bilingual import BilingualFile, Languages, nothing_to_do, origins
from aligner.translation.results import Translation
from aligner.translation.translate import translate

_DIRECTIVE = re.compile(rf"%%|{PROGRAM_VARIABLE}|[%{{}}]")


class PoFile(BilingualFile):
    def __init__(self, path: StrPath, encoding: str | None) -> None:
        self._catalog = read_catalog(path, encoding)
        self.languages = [self._catalog.languages]

    def fill(self, declared: list[Languages], **options: Unpack[TranslateOptions]) -> Translation:
        self._complete_header(options["target_lang"])
        messages = self._catalog.messages
        gaps = [
            (number, form, source)
            for number, message in enumerate(messages)
            for form, source in self._gaps(message.entry).items()
        ]
        if not gaps:
            return nothing_to_do(options)
        shown = [_shown(source, options) for *_, source in gaps]
        result = translate(shown, **options)
        outputs = zip(shown, result.translation, origins(result), strict=True)
        for (number, form, source), (asked, text, origin) in zip(gaps, outputs, strict=True):
            if origin is None:
                continue
            text = text if asked == source else with_access_key(source, text)
            entry = messages[number].entry
            if form is None:
                entry.msgstr = text
            else:
                forms = range(self._form_count(entry))
                entry.msgstr_plural = dict.fromkeys(forms, "") | _filled_forms(entry) | {form: text}
            # One stored plural cannot be right for each of several forms.
            is_exact = (
                origin == "memory" and asked == source and (form is None or self._form_count(entry) <= 2)
            )
            is_format = any(flag.endswith("-format") for flag in entry.flags)
            if not is_exact or (is_format and _directives(text) != _directives(source)):
                entry.fuzzy = True
            messages[number] = Message(entry, entry_lines(entry))
        return result

    def _complete_header(self, lang: str) -> None:
        """A template leaves the language and its plural rule open."""
        catalog = self._catalog
        if catalog.languages[1] in (None, catalog.languages[0]):
            catalog = catalog.with_field("Language", lang.replace("-", "_"))
            with suppress(UnknownLocaleError, ValueError):
                if catalog.form_count is None:
                    catalog = catalog.with_field(
                        "Plural-Forms", str(get_plural(base_language(canonical(lang))))
                    )
        if "charset" not in catalog.metadata.get("Content-Type", ""):
            catalog = catalog.with_field("Content-Type", "text/plain; charset=UTF-8")
        self._catalog = catalog

    def _gaps(self, entry: polib.POEntry) -> dict[int | None, str]:
        """The source of each plural form that is empty; a message with no plural has the form None."""
        if entry.obsolete or not entry.msgid.strip():
            return {}
        if not entry.msgid_plural:
            return {} if entry.msgstr else {None: entry.msgid}
        sources = self._catalog.form_sources(entry, self._form_count(entry))
        return {form: source for form, source in enumerate(sources) if not entry.msgstr_plural.get(form)}

    def _form_count(self, entry: polib.POEntry) -> int:
        return self._catalog.form_count or len(entry.msgstr_plural) or 2

    def serialize(self) -> bytes:
        blocks = [self._catalog.header, *(message.lines for message in self._catalog.messages)]
        return b"".join(map(block, blocks)).removesuffix(b"\n")


def _shown(source: str, options: TranslateOptions) -> str:
    """Without its access key, unless a memory holds it with that."""
    bare = without_access_key(source)
    is_stored = bare != source and search(
        source,
        source_lang=options.get("source_lang"),
        target_lang=options["target_lang"],
        memory=options.get("memory", True),
        min_score=1,
    )
    return source if is_stored else bare


def _directives(text: str) -> list[str]:
    """gettext refuses a translation with other directives. Those with no name or number keep their order."""
    return sorted(_DIRECTIVE.findall(text), key=lambda each: each if re.search("[({$]", each) else "")


def _filled_forms(entry: polib.POEntry) -> dict[int, str]:
    """A template has two empty forms, whatever the language."""
    return {form: text for form, text in entry.msgstr_plural.items() if text}
