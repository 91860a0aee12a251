"""Which lines of subtitles go on from each other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aligner.text.measures import HAN_OR_KANA, QUOTES, ends_sentence, text_length

NEW_SPEAKER = re.compile(r"\s*(?:[-–—](?![-–—\d])|>>)\s*")  # before a figure, a dash may be a minus
_SPEAKER = re.compile(r"[A-Z][A-Z\d .]{0,20}: ")
_BREAKS_OFF = re.compile(r"(?:\.\.\.|…|--|[–—])$")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|Sra?)\.$")
_DESCRIPTION = re.compile(r"[\[(（【][^\[(（【]*[\])）】]|.*[♪♫]")
_FULL_STOPS = frozenset(".。।۔")
_HAN_OR_KANA = re.compile(f"[{HAN_OR_KANA}]")
# In milliseconds. A line that plainly goes on may come after a long pause.
_SHORT_PAUSE, _LONG_PAUSE = 1500, 6000
_LONGEST = 500  # characters without a sentence's end
_PUNCTUATED_SHARE = 0.15  # of the cues end a sentence, where the writer marks the ends at all


@dataclass(frozen=True, slots=True)
class SpokenLine:
    text: str
    times: tuple[int, int]  # its cue's
    opens_turn: bool = False


def utterances(lines: Sequence[SpokenLine]) -> Iterator[range]:
    """Runs of lines that hold whole sentences. Where ends are not marked, as is usual in Chinese, cues do."""
    marks_ends = _marks_ends(lines)
    start = length = 0
    for index, line in enumerate(lines, 1):
        length += text_length(line.text)
        has_room = index < len(lines) and length < 2 * _LONGEST
        if not (has_room and _goes_on(line, lines[index], marks_ends and length < _LONGEST)):
            yield range(start, index)
            start, length = index, 0


def _marks_ends(lines: Sequence[SpokenLine]) -> bool:
    """Whether a cue without punctuation goes on. Chinese has no capitals to confirm it, so it needs more."""
    ends = [text.rstrip(QUOTES)[-1:] for text in {line.times: line.text for line in lines}.values()]
    stops = sum(end in _FULL_STOPS for end in ends)
    open_in_chinese = sum(bool(_HAN_OR_KANA.match(end)) for end in ends)
    return stops >= _PUNCTUATED_SHARE * len(ends) and 3 * open_in_chinese <= 2 * len(ends)


def _goes_on(line: SpokenLine, following: SpokenLine, marks_ends: bool) -> bool:
    pause = following.times[0] - line.times[1]
    if following.opens_turn or _SPEAKER.match(following.text) or pause > _LONG_PAUSE:
        return False
    if any(_DESCRIPTION.fullmatch(each.text) for each in (line, following)):
        return False
    is_lower = following.text.lstrip(f"{QUOTES}.…¿¡ ")[:1].islower()
    if _BREAKS_OFF.search(line.text[-3:]):
        return is_lower
    if ends_sentence(line.text):
        return bool(_TITLE.search(line.text[-6:]))
    if line.times == following.times or line.text[-1] in ",，、،":
        return True
    if _is_sign(line.text) != _is_sign(following.text) and not is_lower:
        return False
    return marks_ends and (is_lower or pause < _SHORT_PAUSE)


def _is_sign(text: str) -> bool:
    """Text that is seen on the screen is set in capitals."""
    return text.isupper() and all(char.isupper() for char in text if char.isalpha())
