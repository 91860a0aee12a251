"""A form of a text in which differences of case, spacing and punctuation are gone."""

import re
import unicodedata
from functools import cache

# A mark between digits, or a minus before one, is part of the number: 1.5 is not 15.
_IN_NUMBER = re.compile(r"(?<=\d)[.,:/–-](?=\d)|(?<!\w)[-−](?=\d)")
_ASCII_NOISE = bytes(code for code in range(128) if not chr(code).isalnum() and chr(code) not in "$%+<=>\0")


@cache
def _noise() -> re.Pattern[str]:
    characters = (
        chr(code)
        for code in range(128, 0x10000)
        if (category := unicodedata.category(chr(code)))[0] in "PZ" or category in ("Cc", "Cf")
    )
    return re.compile(f"[{''.join(characters)}]+")


def fold(text: str) -> str:
    """Only for comparing texts; never shown."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    text = _IN_NUMBER.sub("\0", text.casefold())
    if not text.isascii():
        text = _noise().sub("", text)
    return (
        text.encode("utf-8", "surrogatepass").translate(None, _ASCII_NOISE).decode("utf-8", "surrogatepass")
    )
