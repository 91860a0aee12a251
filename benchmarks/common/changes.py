"""Small changes to a true pair that alter its meaning. They share no table with the rules that they test."""

import re
from collections.abc import Iterator

from benchmarks.common.data import Pairs

_NOT = re.compile(r" not\b|n['’]t\b")
_NEGATIONS = {
    "zh": "不|没有|没|沒有|沒|未|无法",
    "de": r"\bnicht ",
    "es": r"\bno ",
    "ru": r"\bне ",
    "fr": r"\b(?:ne |n['’])(?=\w+ pas\b)| pas\b",
    "hi": "नहीं ",
    "th": "ไม่",
}
_OTHER_UNITS = {
    "英里": "公里", "公里": "米", "英尺": "米", "英寸": "厘米", "厘米": "毫米", "米": "公里", "公斤": "克",
    "吨": "公斤", "美元": "欧元", "欧元": "美元", "英镑": "美元", "小时": "分钟", "分钟": "小时",
    "秒": "分钟", "天": "周", "个月": "年", "%": "‰", "km": "m", "cm": "mm", "kg": "g", "mg": "g", "GB": "MB",
}  # fmt: skip
_WITH_UNIT = re.compile(rf"(\d ?[万亿多]* ?)({'|'.join(_OTHER_UNITS)})")
_SIGNED = re.compile(r"(?<=[\s(为于到回])-(?=\d)")
_PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd]|\{\w+\}")
_HOST = re.compile(r"(?<=://)[\w.-]+")
_PATH_END = re.compile(r"(https?://[\w.-]+/[\w./-]*?)\w{3,}(?![\w./-])", re.ASCII)


def without_negation(pair: tuple[str, str], language: str) -> Pairs:
    """Of a pair with two negated sides: one without the target's first negation, one without the source's."""
    source, target = pair
    if not (language in _NEGATIONS and _NOT.search(source) and re.search(_NEGATIONS[language], target)):
        return []
    spelled_out = re.sub("can['’]t", "can not", re.sub("won['’]t", "will not", source))
    affirmed = re.sub(_NEGATIONS[language], "", target, count=2 if language == "fr" else 1)
    return [(source, affirmed), (_NOT.sub("", spelled_out, count=1), target)] if affirmed.strip() else []


def is_negated_once(pair: tuple[str, str]) -> bool:
    """On each side of an English-Chinese pair."""
    return len(_NOT.findall(pair[0])) == len(re.findall(_NEGATIONS["zh"], pair[1])) == 1


def changed_targets(source: str, target: str) -> Iterator[tuple[str, str]]:
    """Each kind of change that can be made to a Chinese target, and the changed text."""
    if found := _WITH_UNIT.search(target):
        yield "unit", _replaced(found, found[1] + _OTHER_UNITS[found[2]])
    if (found := _SIGNED.search(target)) and _SIGNED.search(source):
        yield "sign", _replaced(found, "")
    if found := _PLACEHOLDER.search(target):
        yield "placeholder", _replaced(found, "")
        yield "placeholder", _replaced(found, re.sub(r"\w+", "n", found[0], count=1))
    if found := _HOST.search(target):
        yield "URL", _replaced(found, "example.net")
    if found := _PATH_END.search(target):
        yield "URL", _replaced(found, f"{found[1]}other")


def _replaced(found: re.Match[str], replacement: str) -> str:
    return found.string[: found.start()] + replacement + found.string[found.end() :]
