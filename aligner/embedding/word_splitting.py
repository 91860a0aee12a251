"""A text as the words that the word table knows it by."""

import unicodedata

import regex
from tokenizers import Tokenizer

_HAN = r"\p{Han}"
_KATAKANA = r"\p{Katakana}ー"
# These scripts put no spaces between words, and no dictionary is at hand for them.
_UNDIVIDED = r"\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = r"\p{L}\p{M}"
_UNSPACED_RUN = regex.compile(rf"([{_HAN}]+)|([{_KATAKANA}]+)|[[{_UNDIVIDED}]&&[{_LETTER}]]+", regex.V1)
# Numbers are endless, so they are cut into groups of four digits. Each other mark stands alone.
_WORD = regex.compile(rf"[{_LETTER}]{{1,40}}|\d{{1,4}}|[^\s\p{{C}}]")
_INVISIBLE = regex.compile(r"\p{Cf}+")  # such as a soft hyphen, which divides no word


def split_words(text: str, tokenizer: Tokenizer) -> list[str]:
    """The language is not asked for, so a text has the same words wherever it stands."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text if text.isprintable() else _INVISIBLE.sub("", text))
        text = _UNSPACED_RUN.sub(lambda run: f" {' '.join(_divide(run, tokenizer))} ", text)
    return _WORD.findall(text)


def _divide(run: regex.Match[str], tokenizer: Tokenizer) -> list[str]:
    text = run[0]
    if run[1]:
        import rjieba  # It loads its dictionary, which other languages do not need.

        words: list[str] = rjieba.cut(text)
        return words
    if run[2]:
        return [text]
    return [text[start:end] for start, end in tokenizer.encode(text, add_special_tokens=False).offsets]
