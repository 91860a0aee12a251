"""Whether a model's output can go out: not empty, not a loop, and with nothing plainly lost."""

import regex

from aligner.text.measures import text_length
from aligner.translation.masking import PLACEHOLDER, has_words

_NOT_LETTERS = regex.compile(r"\P{L}+")
_PLAIN_WORD = regex.compile(r"\b\p{Ll}{3,}\b")
_TWICE = regex.compile(r"(\p{Han}|.{2,60}?)\1")
_THRICE = regex.compile(r"(\p{Han}|.{2,60}?)\1\1")
_ECHO = regex.compile(r"(?i)(?P<phrase>\p{Han}{2,}?|\w.*?(?=\W))(?:\W*\1)+(?P<mark>\W*)(?P<rest>.*)")

# Up to this length, a text may rightly shrink a lot, and is not worth cutting up.
FEW_WORDS = 40
_SHORTEST_RATIO = 0.3
_MOST_COPIED, _WORDS_TO_TELL = 0.6, 8


def vet(source: str, output: str, *, is_complete: bool = True) -> str | None:
    """The output, with an echo said once; or None if it is unsound."""
    echo = _ECHO.fullmatch(output)
    if echo and echo["phrase"].startswith(echo["rest"]) and not _TWICE.search(_letters(source)):
        output = echo["phrase"] + (echo["mark"] if is_complete and not echo["rest"] else "")
        is_complete = True
    is_sound = (
        is_complete
        and has_words(output)
        and sorted(PLACEHOLDER.findall(output)) == sorted(PLACEHOLDER.findall(source))
        and not any(fault(source, output) for fault in (_loops, _is_too_short, _is_copied))
    )
    return output if is_sound else None


def _loops(source: str, output: str) -> bool:
    return bool(_THRICE.search(_letters(output))) and not _THRICE.search(_letters(source))


def _is_too_short(source: str, output: str) -> bool:
    length = text_length(source)
    return length > FEW_WORDS and text_length(output) < _SHORTEST_RATIO * length


def _is_copied(source: str, output: str) -> bool:
    words, written = _PLAIN_WORD.findall(source), set(_PLAIN_WORD.findall(output))
    return len(words) >= _WORDS_TO_TELL and sum(word in written for word in words) > _MOST_COPIED * len(words)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.casefold())
