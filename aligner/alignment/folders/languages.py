"""The language of each document in a folder, which may hold several."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from aligner.alignment.document import Text, texts_of
from aligner.errors import InputError
from aligner.text.languages import identifier
from aligner.text.languages.codes import base_language
from aligner.text.languages.detection import detect
from aligner.text.languages.scripts import main_script
from aligner.text.measures import text_length

# Between these two lengths, a detected language is sure if the identifier finds it this probable.
_SHORTEST_SURE, _ALWAYS_SURE = 20, 200
_SURE_PROBABILITY = 0.9
_SAMPLE_CHARACTERS = 2000


class _Detected(NamedTuple):
    lang: str
    script: str | None
    length: int
    is_sure: bool


@dataclass(frozen=True)
class FolderLanguages:
    paths: Sequence[Path]
    read: Callable[[Path], Text]

    def of(self, text: Text) -> str:
        """A few words fit many languages, so they take the folder's usual one in their script."""
        own = _detected(text)
        if own.is_sure:
            return own.lang
        alike = [each for each in self._all if each.script and own.script in (each.script, None)]
        if any(each.is_sure and each.lang == own.lang for each in alike):
            return own.lang
        lengths: Counter[str] = Counter()
        for each in [each for each in alike if each.is_sure] or alike:
            lengths[each.lang] += each.length
        return max(lengths, key=lengths.__getitem__, default=own.lang)

    @cached_property
    def _all(self) -> list[_Detected]:
        return list(map(_detected, self._texts()))

    def _texts(self) -> Iterator[Text]:
        for path in self.paths:
            with suppress(InputError):  # an unreadable document is reported when its turn comes
                yield self.read(path)


def _detected(text: Text) -> _Detected:
    texts = texts_of(text)
    sample = " ".join(texts).strip()[:_SAMPLE_CHARACTERS]
    lang, script, length = detect(texts), main_script(sample), text_length(sample)
    is_sure = length >= _ALWAYS_SURE or (
        length >= _SHORTEST_SURE
        and identifier.probabilities(sample).get(base_language(lang), 0) >= _SURE_PROBABILITY
    )
    return _Detected(lang, script, length, is_sure and script is not None)
