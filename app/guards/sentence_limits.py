"""How many sentences a request may hold, and how long each may be."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from aligner.errors import LimitError
from aligner.runtime.settings import ServiceSettings
from aligner.text.languages.resolving import resolve
from aligner.text.sentences.splitting import split_sentences

USE_A_JOB = "send larger work as a job, with POST /jobs"

_SLICE = 20_000  # characters that are split at a time, so that a refusal does not wait for the rest


@dataclass(frozen=True)
class RunningText:
    """Texts that count by the sentences in them. The language is detected when left out."""

    texts: Sequence[str]
    lang: str | None = None


# A number of sentences, the sentences themselves, or text that is yet to be split.
Sentences = int | Iterable[str] | RunningText


def count_within_limits(parts: Iterable[Sentences], settings: ServiceSettings) -> int:
    """Blanks do not count. It reads no further than the first sentence that passes a limit."""
    total = 0
    for part in parts:
        for count in _counts(part, settings.max_sentence_characters):
            total += count
            if total > settings.max_sentences:
                raise LimitError(
                    f"A request may hold {settings.max_sentences:,} sentences in all; {USE_A_JOB}"
                )
    return total


def _counts(part: Sentences, longest: int) -> Iterator[int]:
    if isinstance(part, int):
        yield part
        return
    if isinstance(part, RunningText):
        lang = resolve(part.lang, part.texts).canonical
        part = (sentence for text in part.texts for sentence in _split(text, lang, longest))
    for sentence in filter(str.strip, part):
        if len(sentence) > longest:
            raise LimitError(
                f"A sentence may hold {longest:,} characters, and the one that starts "
                f"{sentence.strip()[:30]!r} is longer; split it, or {USE_A_JOB}"
            )
        yield 1


def _split(text: str, lang: str, longest: int) -> Iterator[str]:
    start, size = 0, _SLICE
    while start + size < len(text):
        found = split_sentences(text[start : start + size], lang)
        if len(found) > 1:
            # The slice's end may cut its last sentence, so the next slice starts with that sentence.
            yield from (sentence.text for sentence in found[:-1])
            start, size = start + found[-1].start, _SLICE
        elif found and len(found[0].text) <= longest:
            size *= 2
        else:
            yield from (sentence.text for sentence in found)
            start += size
    yield from (sentence.text for sentence in split_sentences(text[start:], lang))
