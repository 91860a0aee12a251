"""When two texts are the same: in all but their spacing and their Unicode form."""

import re
import unicodedata
from hashlib import blake2b

_SPACE_AFTER_WIDE_STOP = re.compile("(?<=[。！？]) ")


def key(text: str) -> int:
    """Line breaks count, since a translation keeps them."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text.strip()).splitlines())
    plain = _SPACE_AFTER_WIDE_STOP.sub("", "\n".join(lines))
    return int.from_bytes(blake2b(plain.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)
