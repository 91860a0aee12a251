"""Whether a model's output can go out: not empty, not a loop, and with nothing plainly lost."""

import regex

from aligner.text.measures import text_length
from aligner.translation.protection.masking import PLACEHOLDER, has_words
from aligner.translation.protection.repetition import loops, without_echo
from aligner.translation.protection.stray_markup import without_stray_markup

_PLAIN_WORD = regex.compile(r"\b\p{Ll}{3,}\b")

# Up to this length, a text may rightly shrink a lot, and is not worth cutting up.
FEW_WORDS = 40
_SHORTEST_RATIO = 0.3
_MOST_COPIED, _WORDS_TO_TELL = 0.6, 8


def vet(source: str, output: str, *, is_complete: bool = True) -> str | None:
    """The output, without stray markup and with an echo said once; or None if it is unsound."""
    output = without_stray_markup(source, output)
    if phrase := without_echo(source, output, is_complete=is_complete):
        output, is_complete = phrase, True
    is_sound = (
        is_complete
        and has_words(output)
        and sorted(PLACEHOLDER.findall(output)) == sorted(PLACEHOLDER.findall(source))
        and not any(fault(source, output) for fault in (loops, _is_too_short, _is_copied))
    )
    return output if is_sound else None


def _is_too_short(source: str, output: str) -> bool:
    length = text_length(source)
    return length > FEW_WORDS and text_length(output) < _SHORTEST_RATIO * length


def _is_copied(source: str, output: str) -> bool:
    words, written = _PLAIN_WORD.findall(source), set(_PLAIN_WORD.findall(output))
    return len(words) >= _WORDS_TO_TELL and sum(word in written for word in words) > _MOST_COPIED * len(words)
