"""Numbers written in words: English, and the numerals of Chinese, Japanese and Korean."""

import re
from collections.abc import Iterator


def _counted(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * index for index, word in enumerate(words.split())}


CARDINALS = _counted(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    0,
) | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_ORDINALS = _counted(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) | _counted("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10)
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_MULTIPLIERS["trillion"] = 10**12
_MONTHS = _counted("January February March April May June July August September October November December", 1)

# Words that a translator may well render with these digits.
_HINTS: dict[str, tuple[float, ...]] = {
    "once": (1,), "single": (1,), "twice": (2,), "double": (2,),
    "both": (2,), "couple": (2,), "pair": (2,), "triple": (3,), "half": (0.5, 1, 2, 6, 30, 50),
    "quarter": (1, 3, 4, 15, 25, 45), "week": (7,), "fortnight": (2, 14, 15), "decade": (10,),
    "decades": (10, 20, 30, 40, 50, 60, 70, 80, 90), "century": (100,), "centuries": (100, 200, 300),
    "noon": (12,), "midday": (12,), "midnight": (0, 12, 24), "nil": (0,), "sept": (9,),
    "teens": (10,), "teenager": (10,), "teenagers": (10,),
}  # fmt: skip
_HINTS |= {month[:length].lower(): (value,) for month, value in _MONTHS.items() for length in (3, 9)}
_HINTS |= {f"{word[:-1]}ies": (value,) for word, value in CARDINALS.items() if word.endswith("ty")}
_HINTS |= {f"{word}s": (value,) for word, value in (_ORDINALS | _MULTIPLIERS).items()}
_HINTS |= {word: (value,) for word, value in _counted("ii iii iv v vi vii viii ix x xi xii", 2).items()}

_VALUES = CARDINALS | _ORDINALS
_WORDS = re.compile(r"[A-Za-z]+|[^A-Za-z\s-]+")

CJK_DIGITS = {
    character: value
    for value, characters in enumerate(
        ["零〇○", "一壹", "二两兩贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"]
    )
    for character in characters
}
CJK_UNITS = {
    character: 10**power
    for power, characters in {
        1: "十拾",
        2: "百佰백",
        3: "千仟천",
        4: "万萬만",
        8: "亿億억",
        12: "兆조",
    }.items()
    for character in characters
}
_CJK_TOKENS = re.compile(rf"[\d.]+|[{''.join(CJK_DIGITS)}点點]+|[{''.join(CJK_UNITS)}]")
_CJK_TO_ASCII = str.maketrans(
    {digit: str(value) for digit, value in CJK_DIGITS.items()} | {"点": ".", "點": "."}
)


def english_numbers(text: str) -> Iterator[tuple[tuple[float, ...], bool, tuple[int, int]]]:
    """Each number in words: the values it may stand for, whether a translation must repeat it, and where."""
    run: list[str] = []
    start = end = 0
    for word in _WORDS.finditer(f"{text} ."):
        lower = word[0].lower()
        if lower in _VALUES or lower in _MULTIPLIERS:
            start, end = start if run else word.start(), word.end()
            run.append(lower)
            continue
        if run and lower == "and" and run[-1] in _MULTIPLIERS:
            continue
        if run:
            value = _english_value(run)
            parts = (_VALUES.get(part) or _MULTIPLIERS.get(part, 0) for part in run)
            yield (value, *parts), value > 1 and run[0] in _VALUES and run != ["second"], (start, end)
            run = []
        if lower in _HINTS:
            yield _HINTS[lower], word[0] in _MONTHS, word.span()


def _english_value(words: list[str]) -> float:
    total = group = 0.0
    for word in words:
        if word in _VALUES:
            group += _VALUES[word]
        elif _MULTIPLIERS[word] < 1000:
            group = (group or 1.0) * _MULTIPLIERS[word]
        else:
            total, group = total + (group or 1.0) * _MULTIPLIERS[word], 0
    return total + group


def cjk_value(numeral: str) -> float:
    """The value of 三百五十万, 350万, 1億2000万, 二〇一八 or 三点五."""
    total = group = digits = 0.0
    unit = 1
    tokens = _CJK_TOKENS.findall(numeral.replace("廿", "二十").replace("卅", "三十"))
    for token in tokens:
        if token not in CJK_UNITS:
            whole, _, fraction = token.translate(_CJK_TO_ASCII).partition(".")
            digits = float(f"0{whole}.{fraction.replace('.', '')}")
            continue
        unit = CJK_UNITS[token]
        if unit < 10**4:
            group += (digits or 1) * unit
        elif total and total < unit:
            total, group = (total + group + digits) * unit, 0  # 万亿
        else:
            total, group = total + (group + digits or 1) * unit, 0
        digits = 0
    if unit >= 100 and tokens[-1] in CJK_DIGITS:
        digits *= unit / 10  # 两千五 is 2,500
    return total + group + digits
