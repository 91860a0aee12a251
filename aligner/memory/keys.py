"""When two texts are the same, and when they have the same shape."""

import re
import struct
import unicodedata
from hashlib import blake2b

from aligner.text.variables import PROGRAM_VARIABLE

# What two texts of one shape may differ in, besides their case and their end.
SLOT = re.compile(rf"{PROGRAM_VARIABLE}|(?P<figure>[0-9]+(?:[.,:][0-9]+)*)")

_ADDRESS = struct.Struct(">Iqq")
_END_MARKS = ".:;,!…。：；，！ "  # not the question mark, since a question has other words than a statement
_SPACE_AFTER_WIDE_STOP = re.compile("(?<=[。！？]) ")


def key(text: str) -> int:
    """Equal for texts that differ only in their spacing and their Unicode form."""
    return _digest(normal_form(text))


def shape_key(text: str) -> int:
    """Equal for texts that also differ in their figures, variables, case or end punctuation."""
    body, _ = split_end(normal_form(text))
    return _digest(SLOT.sub(lambda slot: "\0" if slot["figure"] else "\1", body).casefold())


def normal_form(text: str) -> str:
    """Line breaks count, since a translation keeps them."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text.strip()).splitlines())
    return _SPACE_AFTER_WIDE_STOP.sub("", "\n".join(lines))


def split_end(text: str) -> tuple[str, str]:
    """The text without its end punctuation, and that."""
    body = text.rstrip(f"{_END_MARKS}\u00a0\u202f")
    return body, text[len(body) :].strip()


def entry_id(part: int, key0: int, key1: int) -> str:
    """It comes from the entry's texts, so that an old id never names another entry."""
    return _ADDRESS.pack(part, key0, key1).hex().lstrip("0")


def entry_address(id: str) -> tuple[int, ...]:
    """The part and the two keys. What is no id gives the part 0, which no memory has."""
    try:
        return _ADDRESS.unpack(bytes.fromhex(id.zfill(2 * _ADDRESS.size)))
    except (ValueError, struct.error):
        return 0, 0, 0


def _digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)
