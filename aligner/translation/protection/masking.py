"""A model is shown placeholders for protected spans, and for URLs, emoji and what else it would garble."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from aligner.text.variables import PROGRAM_VARIABLE
from aligner.translation.protection.spans import VARIABLE, Part, Protected, Span

# Models copy such a name through, and treat it as a noun.
PLACEHOLDER = regex.compile(r"(X[0-9]+)")

_EMOJI = (
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}][\u200d\ufe0f\U000e0020-\U000e007f]*"
)
_MARKUP = r"[=#*>•·▪◦●■|~_+-]+"
_LEAD = regex.compile(rf"(?:{_MARKUP}\s+|{_EMOJI}\s*)*")
# Matched from the end, where an unbounded repeat would take quadratic time.
_TRAIL = regex.compile(rf"(?r)(?:\s+{_MARKUP}|\s*{_EMOJI}){{0,100}}")
_URL = r"(?:https?://|www\.)[!-~]*[A-Za-z0-9_/]"
_EMAIL = r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}@[A-Za-z0-9.-]{1,100}\.[A-Za-z]{2,20}"
# What software fills in or interprets: variables, <b> and &amp;.
_CODE = rf"{VARIABLE.pattern}|{PROGRAM_VARIABLE}|</?[A-Za-z][^<>]{{0,200}}(?<! )>|&#?[A-Za-z0-9]{{2,8}};"
_WORD_CHARACTER = r"[[\w\p{N}\p{S}{}\\]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Extended_Pictographic}]]"
NOT_PROSE = regex.compile(f"{_URL}|{_EMAIL}|{_CODE}")
_UNIT = regex.compile(
    rf"(?V1)(?P<verbatim>{NOT_PROSE.pattern}|{_EMOJI}|\p{{Cs}})"
    rf"|[0-9]+(?:[.,:][0-9]+)+|(?:(?!{_CODE}){_WORD_CHARACTER})+|\S"
)
# Tokenizers flatten 10² to 102; and a run this long is a hash or a key, not a word.
_FRAGILE = regex.compile(rf"\p{{No}}|{PLACEHOLDER.pattern}|.{{64}}")
_PLAIN_PUNCTUATION = str.maketrans("‘’‚“”„«»「」『』‐‑–—、。", "'" * 3 + '"' * 9 + "----,.")
_SPACE_BEFORE_STOP = regex.compile(rf"{PLACEHOLDER.pattern} (?=[.,](?: |$))")
_LETTER = regex.compile(r"\p{L}")


@dataclass(frozen=True, slots=True)
class Masked:
    lead: str
    text: str  # what the model is shown
    trail: str
    hidden: dict[str, list[Part]]  # what each placeholder stands for

    @property
    def is_only_terms(self) -> bool:
        parts = (part for each in self.hidden.values() for part in each)
        return any(isinstance(part, Span) and part.is_term for part in parts) and not has_words(self.text)

    def restore(self, translation: str) -> Protected:
        pieces = PLACEHOLDER.split(_SPACE_BEFORE_STOP.sub(r"\1", translation))
        return self.lead, *(part for piece in pieces for part in self.hidden.get(piece, [piece])), self.trail


def mask(sentence: Protected, can_read: Callable[[str], bool]) -> Masked:
    """Neighbouring spans share a placeholder, unless a space parts a term from the other."""
    parts = list(sentence)
    lead, parts[0] = _split_off(_LEAD, parts[0])
    trail, parts[-1] = _split_off(_TRAIL, parts[-1])
    shown: list[str] = []
    hidden: dict[str, list[Part]] = {}
    previous: Part = ""
    for gap, unit in _units(parts):
        if isinstance(unit, str) and not can_read(unit):
            unit = simpler if can_read(simpler := unit.translate(_PLAIN_PUNCTUATION)) else Span(unit)
        if isinstance(unit, str):
            shown += [gap or " " * (isinstance(previous, Span) and unit[0].isalnum()), unit]
        elif isinstance(previous, Span) and not (gap and (unit.is_term or previous.is_term)):
            hidden[shown[-1]] += [gap, unit]
        else:
            shown += [gap or " " * bool(shown and shown[-1][-1].isalnum()), f"X{len(hidden) + 1}"]
            hidden[shown[-1]] = [unit]
        previous = unit
    return Masked(lead, "".join(shown), trail, hidden)


def has_words(text: str) -> bool:
    """Whether masked text holds anything to translate."""
    return bool(_LETTER.search(PLACEHOLDER.sub("", text)))


def _units(parts: list[Part]) -> Iterator[tuple[str, Part]]:
    """Each word, mark or span, with the white space before it."""
    gap = ""
    for part in parts:
        if isinstance(part, Span):
            yield gap, part
            gap = ""
            continue
        end = 0
        for unit in _UNIT.finditer(part):
            is_protected = unit["verbatim"] or _FRAGILE.search(unit[0])
            yield part[end : unit.start()], Span(unit[0]) if is_protected else unit[0]
            end = unit.end()
        gap = part[end:]


def _split_off(edge: regex.Pattern[str], part: Part) -> tuple[str, Part]:
    """What the pattern matches at one end of the part, and the rest."""
    if isinstance(part, str) and (found := edge.match(part)):
        return found[0], part[: found.start()] + part[found.end() :]
    return "", part
