"""Chinese output in the script asked for, with its own punctuation. Models write both carelessly."""

from functools import cache

import regex
from opencc import OpenCC

from aligner.translation.protection.masking import PLACEHOLDER

_HAN = regex.compile(r"\p{Han}")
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


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)
