"""What a model would lose or garble goes round it: markup, URLs, emoji and unreadable characters."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

# Models copy such a name through, and treat it as a noun.
PLACEHOLDER = regex.compile(r"(X[0-9]+)")

# Text between these two noncharacters is in the target language already, and gets a placeholder to itself.
FIXED_START, FIXED_END = "\ufdd0", "\ufdd1"

_EMOJI = (
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}][\u200d\ufe0f\U000e0020-\U000e007f]*"
)
_MARKUP = r"[=#*>•·▪◦●■|~_+-]+"
_LEAD = regex.compile(rf"(?:{_MARKUP}\s+|{_EMOJI}\s*)*")
# Matched from the end, where an unbounded repeat would take quadratic time.
_TRAIL = regex.compile(rf"(?r)(?:\s+{_MARKUP}|\s*{_EMOJI}){{0,100}}")
_URL = r"(?:https?://|www\.)[!-~]*[A-Za-z0-9_/]"
_EMAIL = r"[A-Za-z0-9][A-Za-z0-9._+-]{0,63}@[A-Za-z0-9.-]{1,100}\.[A-Za-z]{2,20}"
# What software fills in or interprets: {name}, {{ name }}, ${name}, $NAME, %s, %1$d, %(name)s, <b> and &amp;.
_CODE = (
    r"\$?\{\{?[^{}]{0,60}\}\}?|\$[A-Za-z_][A-Za-z0-9_]*|</?[A-Za-z][^<>]{0,200}(?<! )>|&#?[A-Za-z0-9]{2,8};"
    r"|%(?:[0-9]\$|\(\w{1,40}\))?[0-9.]{0,5}l{0,2}[sdifux@](?![A-Za-z])"
)
_WORD_CHARACTER = r"[[\w\p{N}\p{S}{}\\]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Extended_Pictographic}]]"
NOT_PROSE = regex.compile(f"{_URL}|{_EMAIL}|{_CODE}")
_UNIT = regex.compile(
    rf"(?V1)(?P<fixed>{FIXED_START}[^{FIXED_START}{FIXED_END}]*{FIXED_END})"
    rf"|(?P<verbatim>{NOT_PROSE.pattern}|{_EMOJI}|\p{{Cs}})"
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
    hidden: dict[str, str]

    @property
    def is_all_fixed(self) -> bool:
        return any(FIXED_START in each for each in self.hidden.values()) and not has_words(self.text)

    def restore(self, translation: str) -> str:
        translation = _SPACE_BEFORE_STOP.sub(r"\1", translation)
        return self.lead + PLACEHOLDER.sub(lambda found: self.hidden[found[0]], translation) + self.trail


def mask(sentence: str, can_read: Callable[[str], bool]) -> Masked:
    lead = _matched(_LEAD, sentence)
    trail = _matched(_TRAIL, sentence[len(lead) :])
    core = sentence[len(lead) : len(sentence) - len(trail)]

    shown: list[str] = []
    spans: list[tuple[int, int]] = []
    is_hiding, follows_fixed, end = False, False, 0
    for unit in _UNIT.finditer(core):
        word = unit[0]
        must_hide = bool(unit["fixed"] or unit["verbatim"] or _FRAGILE.search(word))
        if not must_hide and not can_read(word):
            word = word.translate(_PLAIN_PUNCTUATION)
            must_hide = not can_read(word)
        gap, end = core[end : unit.start()], unit.end()
        if must_hide and is_hiding and not (gap and (unit["fixed"] or follows_fixed)):
            spans[-1] = (spans[-1][0], end)
        elif must_hide:
            spans.append(unit.span())
            shown += [gap or " " * bool(shown and shown[-1][-1].isalnum()), f"X{len(spans)}"]
        else:
            shown += [gap or " " * (is_hiding and word[0].isalnum()), word]
        is_hiding, follows_fixed = must_hide, bool(unit["fixed"])
    hidden = {f"X{number}": core[slice(*span)] for number, span in enumerate(spans, 1)}
    return Masked(lead, "".join(shown), trail, hidden)


def has_words(text: str) -> bool:
    """Whether masked text holds anything to translate."""
    return bool(_LETTER.search(PLACEHOLDER.sub("", text)))


def _matched(pattern: regex.Pattern[str], text: str) -> str:
    found = pattern.match(text)
    return found[0] if found else ""
