"""Telling a model that is stuck from a language that repeats itself."""

import regex

# Figures stay, because they are all that tells the items of `1月、2月、3月` apart.
_NOT_LETTERS_OR_FIGURES = regex.compile(r"[^\p{L}\p{Nd}]+")
_THRICE = regex.compile(r"(\p{Han}|.{2,60}?)\1{2,}")
# Two letters come three times by chance, as in "ma maman", so they count only as whole words.
_BY_CHANCE = regex.compile(r"\p{Ll}{6}|\d+")
_SHORT_WORD_THRICE = regex.compile(r"\b(\p{Ll}{2})(?:\W+\1\b){2}")
# Laughter and Chinese numerals repeat a syllable, whatever the source does.
_RIGHTLY_REPEATED = regex.compile(
    r"(?i)(?:[哈呵嘿嘻呜嗚啦はハ하零一二三四五六七八九]|h[aeio]|j[ae]|х[аеи]){2,8}"
)

_ECHO = regex.compile(r"(?i)(?P<phrase>\p{Han}{2,}?|\w.*?(?=\W))(?:\W*\1)+(?P<mark>\W*)(?P<rest>.*)")
# Grammar doubles these: 考虑考虑, 一个字一个字, and the anak-anak or чуть-чуть of other languages.
_REDUPLICATION = regex.compile(r"(?i)(?:(一?\p{Han}{2})\1|(\w+)-\2)\W*")
# Whole words only: "Training" repeats letters and 妈妈 a character, but each is said once.
_SAID_TWICE = regex.compile(r"(?i)\b(\w.{0,60}?)\W+\1\b|([\p{Han}\p{Hiragana}\p{Katakana}]{2,30}?)\W*\2")


def without_echo(source: str, output: str, *, is_complete: bool) -> str | None:
    """The one phrase that the output says again and again; None if it is no such echo."""
    echo = _ECHO.fullmatch(output)
    if not echo or not echo["phrase"].startswith(echo["rest"]):
        return None
    is_idiom = _REDUPLICATION.fullmatch(output) or _RIGHTLY_REPEATED.fullmatch(_bare(output))
    if (is_idiom and is_complete) or _SAID_TWICE.search(source) or _triples(source):
        return None
    return echo["phrase"] + (echo["mark"] if is_complete and not echo["rest"] else "")


def loops(source: str, output: str) -> bool:
    """Whether the output has something three times in a row, and the source has not."""
    return not all(map(_RIGHTLY_REPEATED.fullmatch, _triples(output))) and not _triples(source)


def _triples(text: str) -> list[str]:
    runs = [found[0] for found in _THRICE.finditer(_bare(text)) if not _BY_CHANCE.fullmatch(found[0])]
    return runs + [_bare(found[0]) for found in _SHORT_WORD_THRICE.finditer(text.casefold())]


def _bare(text: str) -> str:
    return _NOT_LETTERS_OR_FIGURES.sub("", text.casefold())
