"""Converting between the two Chinese scripts, and tidying the script and punctuation of a model."""

from functools import cache

import regex
from opencc import OpenCC

from aligner.translation.protection.forcing import Decoded
from aligner.translation.protection.masking import NOT_PROSE, PLACEHOLDER
from aligner.translation.protection.spans import Protected

CONVERTER = "opencc"
OTHER_SCRIPT = {"zh": "zh-Hant", "zh-Hant": "zh"}

# By the region of the Traditional side. With none, characters change and words do not.
_CONFIGURATIONS = {
    "zh-Hant": {None: "s2tw", "TW": "s2twp", "HK": "s2hk", "MO": "s2hk"},
    "zh": {None: "tw2s", "TW": "tw2sp", "HK": "hk2s", "MO": "hk2s"},
}
_KEPT = regex.compile(f"({NOT_PROSE.pattern})")
_HAN = regex.compile(r"\p{Han}")
_ORDINARY = regex.compile(r"[^\0\p{Cs}]+")  # OpenCC stops at a NUL, and refuses a surrogate
_FULL_WIDTH = str.maketrans(",.;:?!", "，。；：？！")
# Not inside 3.5, 2:1 or example.org, nor the dot of an abbreviation.
_MARK = regex.compile(r"(?<![A-Za-z0-9])[,.;:?!]|[,;:?!](?![A-Za-z0-9])|\.(?=[\"”)]?$)")
_WIDE = rf"(?:[\p{{Han}}，。；：？！、（）“”「」…]|{PLACEHOLDER.pattern})"
_STRAY_SPACE = regex.compile(rf"(?<={_WIDE}) (?={_WIDE})|(?<=[，。；：？！、]) | (?=[，。；：？！、])")


def tidy_chinese(text: str, lang: str) -> str:
    if not _HAN.search(text):
        return text
    text = regex.sub(r"\.{3,}", "……", text)
    text = _MARK.sub(lambda mark: mark[0].translate(_FULL_WIDTH), text)
    text = regex.sub(r"(?<![A-Za-z0-9])\(([^()]*)\)", r"（\1）", text)
    text = regex.sub(r'["“] ?([^"“”]*?) ?["”]', r"“\1”" if lang == "zh" else r"「\1」", text)
    return in_script(_STRAY_SPACE.sub("", text), lang)


def in_script(text: str, lang: str) -> str:
    # Text that is Traditional already is left alone: converting it would turn 里 and 台 into other words.
    if lang == "zh-Hant" and b"?" not in "".join(_HAN.findall(text)).encode("big5", "replace"):
        return text
    return str(_converter("t2s" if lang == "zh" else "s2tw").convert(text))


def convert_sentences(
    target: str, region: str | None, sentences: list[Protected]
) -> dict[Protected, Decoded]:
    """Into the target's script. Addresses, tags, variables and spans stay as they are."""
    converter = _converter(_CONFIGURATIONS[target].get(region) or _CONFIGURATIONS[target][None])

    def converted(text: str) -> str:
        pieces = _KEPT.split(text)
        pieces[::2] = [_ORDINARY.sub(lambda run: converter.convert(run[0]), piece) for piece in pieces[::2]]
        return "".join(pieces)

    return {
        each: Decoded(tuple(converted(part) if isinstance(part, str) else part for part in each), False)
        for each in sentences
    }


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)
