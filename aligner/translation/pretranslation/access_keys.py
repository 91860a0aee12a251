"""The mark before a menu item's access key, as in `E&xit` and `_Open`. A model cannot read such a word."""

import regex

from aligner.translation.protection.masking import NOT_PROSE

# Not in R&D, &amp;, an address, or a name such as _private or file_name.
_MARK = regex.compile(r"(?<!\S)[&_](?=\p{Lu})|(?<![^\s\p{L}])&(?=\p{Ll})")
_CASED_LETTER = r"[\p{Lu}\p{Ll}]"


def without_access_key(text: str) -> str:
    mark = _mark(text)
    return text[: mark.start()] + text[mark.end() :] if mark else text


def with_access_key(source: str, translation: str) -> str:
    """Before the same letter, or the first. Chinese and Japanese add the key in brackets: `打开(_O)`."""
    mark = _mark(source)
    assert mark
    sign, key, prose = mark[0], source[mark.end()], _prose(translation)
    if letter := regex.search(f"(?i){key}", prose) or regex.match(rf"\W*\K{_CASED_LETTER}", prose):
        return translation[: letter.start()] + sign + translation[letter.start() :]
    end = len(translation.rstrip(".…:：\n"))
    return f"{translation[:end]}({sign}{key.upper()}){translation[end:]}"


def _mark(text: str) -> regex.Match[str] | None:
    return _MARK.search(_prose(text)) if text.count("&") + text.count("_") == 1 else None


def _prose(text: str) -> str:
    return NOT_PROSE.sub(lambda found: " " * len(found[0]), text)
