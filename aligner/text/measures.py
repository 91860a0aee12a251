"""Small facts about a text that mean the same in every script."""

import re

HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HANGUL = "\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3"
SOUTHEAST_ASIAN = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Burmese and Khmer
HAN_OR_KANA = HAN + KANA  # these put no spaces between sentences either
UNSPACED = HAN_OR_KANA + SOUTHEAST_ASIAN  # these put no spaces between words
QUOTES = "\"'“”„‟‘’‚«»‹›「」『』＂＇〝〞〟﹁﹂﹃﹄"
CLOSING_BRACKETS = ")]}）］】〕〉》"
SENTENCE_ENDS = ".!?…。．｡！？‼⁇⁈⁉؟۔।॥։።፧။។៕།\u037e"

HAN_RUNS = re.compile(f"[{HAN}]+")
_SYLLABLE_RUNS = re.compile(f"[{KANA}{HANGUL}]+")
_CLOSERS = QUOTES + CLOSING_BRACKETS + " \t\r\n\u00a0\u202f\u3000\u200b\u200e\u200f"


def text_length(text: str) -> int:
    """Length in about as many Latin letters: a Han character counts 3, a kana or a Hangul syllable 2."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * count_in_runs(HAN_RUNS, text) + count_in_runs(_SYLLABLE_RUNS, text)


def count_in_runs(runs: re.Pattern[str], text: str) -> int:
    """How many characters the pattern's matches cover."""
    return len("".join(runs.findall(text)))


def ends_sentence(text: str) -> bool:
    """Whether the text ends with sentence-final punctuation, closing quotes and brackets aside."""
    bare = text.rstrip(_CLOSERS)
    return bool(bare) and bare[-1] in SENTENCE_ENDS
