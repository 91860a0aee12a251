"""A form of a text in which differences of case, spacing and punctuation are gone."""

import re
import unicodedata
from functools import cache

# What stands between digits, or a minus before one, is part of the numbers: 1.5 is neither 15 nor 1-5.
_BETWEEN_DIGITS = re.compile(r"(\d)(\W{1,3})(?=\d)")
_MINUS = re.compile(r"[-–](?<![a-z\d].)(?=\d)")
# These marks are no punctuation: C# is not C, != is not =, and .5 is not 5.
_SYMBOL = re.compile(r"#(?<=\b[a-z]#)|!(?==)|‰|\.(?<![\w.]\.)(?=\d)")
_ASCII_NOISE = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "$%+<=>\0")


@cache
def _noise() -> re.Pattern[str]:
    characters = (
        chr(code)
        for code in range(128, 0x10000)
        if (category := unicodedata.category(chr(code)))[0] in "PZ" or category in ("Cc", "Cf")
    )
    return re.compile(f"[{''.join(characters)}]+")


def _spell_out(found: re.Match[str]) -> str:
    return f"{found[1]}\0{''.join(found[2].split()).encode('utf-8', 'surrogatepass').hex()}\0"


def fold(text: str) -> str:
    """Only for comparing texts; never shown."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    text = _BETWEEN_DIGITS.sub(_spell_out, text.casefold())
    text = _SYMBOL.sub(lambda symbol: f"\0{ord(symbol[0])}\0", _MINUS.sub("−", text))
    if not text.isascii():
        text = _noise().sub("", text)
    return (
        text.encode("utf-8", "surrogatepass").translate(None, _ASCII_NOISE).decode("utf-8", "surrogatepass")
    )
