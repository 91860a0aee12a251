"""What pre-translation asks of a format."""

from abc import ABC, abstractmethod
from typing import Unpack

from aligner.text.languages.codes import UNDETERMINED, canonical
from aligner.translation.documents.content import TranslateOptions
from aligner.translation.results import Origin, Translation

Languages = tuple[str | None, str | None]

_SUREST_FIRST: tuple[Origin, ...] = ("memory", "near_match", "model")


class BilingualFile(ABC):
    languages: list[Languages]  # each pair that the file declares

    @abstractmethod
    def fill(self, declared: list[Languages], **options: Unpack[TranslateOptions]) -> Translation:
        """Translate the empty targets of the parts that declare these languages."""

    @abstractmethod
    def serialize(self) -> bytes: ...


def nothing_to_do(options: TranslateOptions) -> Translation:
    """A file that is complete needs no model."""
    source, target = options.get("source_lang") or UNDETERMINED, options["target_lang"]
    return Translation([], canonical(source), canonical(target), None)


def origins(result: Translation) -> list[Origin | None]:
    """Of each text, that of its least sure segment. None if some of it could not be translated."""
    found: list[set[Origin]] = [set() for _ in result.translation]
    failed = set(result.untranslated)
    left = {segment.index for segment in result.segments if segment.source in failed}
    for segment in result.segments:
        found[segment.index].add(segment.origin)
    return [None if index in left else _least_sure(each) for index, each in enumerate(found)]


def _least_sure(found: set[Origin]) -> Origin:
    """A text with no letters is copied, which counts as `untranslated`."""
    return next((origin for origin in reversed(_SUREST_FIRST) if origin in found), "untranslated")
