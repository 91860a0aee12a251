"""Traditional characters in a side that should be Simplified, and the reverse."""

from functools import cache

from aligner.filtering.evidence import Span
from aligner.text.measures import HAN_RUNS

_CHARSETS = {"zh": "gb2312", "zh-Hant": "big5"}
_OTHER_SCRIPT = {"zh": "zh-Hant", "zh-Hant": "zh"}


def in_wrong_script(text: str, lang: str) -> list[Span]:
    """One such character among those of the right script may be part of a name."""
    if lang not in _CHARSETS:
        return []
    places = [place for run in HAN_RUNS.finditer(text) for place in range(*run.span())]
    wrong = [(place, place + 1) for place in places if _is_foreign(text[place], lang)]
    is_stray = len(wrong) == 1 and any(_is_foreign(text[place], _OTHER_SCRIPT[lang]) for place in places)
    return [] if is_stray else wrong


@cache
def _is_foreign(character: str, lang: str) -> bool:
    """The script's character set lacks it, and the script has another form of it."""
    from aligner.translation.chinese import in_script

    return not character.encode(_CHARSETS[lang], "ignore") and in_script(character, lang) != character
