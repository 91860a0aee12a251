"""Which two languages a document holds, and how much a line speaks for each."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from aligner.text.languages import identifier
from aligner.text.languages.codes import base_language, script_group
from aligner.text.languages.detection import detect, is_plainly_english
from aligner.text.languages.scripts import CHINESE_OR_JAPANESE, LATIN, chinese_or_japanese, script_weights
from aligner.text.measures import text_length

Pair = tuple[str, str]

CONVINCING, SURE = 2.0, 6.0  # log-odds
_LEAST_SHARE = 0.2  # of the text, for the lesser language
_SAMPLE_SIZE = 80
_LONGEST_SAMPLE = 300
_FAVOUR = 2.5  # Latin terms fill technical text in other scripts, and the reverse is rare


def two_languages(lines: Sequence[str]) -> Pair | None:
    """Canonical codes, in no particular order; None where a second language has little of the text."""
    # Runs of four, so that the sample is not in step with alternating lines.
    stride = 4 * math.ceil(len(lines) / _SAMPLE_SIZE) or 4
    sample = [
        line[:_LONGEST_SAMPLE] for start in range(0, len(lines), stride) for line in lines[start : start + 4]
    ]
    for classify in (script_of_line, _likeliest_language):
        groups: defaultdict[str, list[str]] = defaultdict(list)
        for line in sample:
            if kind := classify(line):
                groups[kind].append(line)
        lengths = Counter({kind: sum(map(text_length, group)) for kind, group in groups.items()})
        largest = lengths.most_common(2)
        if len(largest) == 2 and largest[1][1] >= _LEAST_SHARE * lengths.total():
            first, second = (detect(groups[kind]) for kind, _ in largest)
            if first != second:
                return first, second
    return None


def script_of_line(line: str) -> str | None:
    weights = script_weights(line)
    return max(
        weights, key=lambda script: weights[script] * (1 if script == LATIN else _FAVOUR), default=None
    )


def log_odds(line: str, langs: Pair) -> float:
    """That the line is in the first language and not in the second."""
    scripts = [script_group(lang) for lang in langs]
    script = script_of_line(line)
    if script not in scripts:
        return 0.0
    if scripts[0] != scripts[1]:
        # A few Latin words may be a name, which the other language leaves as it is.
        strength = min(SURE, 1 + script_weights(line)[LATIN] / 2) if script == LATIN else SURE
        return strength if script == scripts[0] else -strength
    if script == CHINESE_OR_JAPANESE:
        first, second = (_fits_han(line, lang) for lang in langs)
        return SURE / 2 * (first - second)
    guesses = identifier.probabilities(line[:_LONGEST_SAMPLE])
    chances = [guesses.get(base_language(lang), 0) + 1e-9 for lang in langs]
    return max(-SURE, min(SURE, math.log(chances[0] / chances[1])))


def _fits_han(line: str, lang: str) -> bool:
    """Characters that both ways of writing Chinese share fit either."""
    found = chinese_or_japanese(line)
    if lang == "zh-Hant" and found == "zh":
        return b"?" not in "".join(filter(str.isalpha, line)).encode("big5", "replace")
    return found == lang


def _likeliest_language(line: str) -> str | None:
    script = script_of_line(line)
    if script == CHINESE_OR_JAPANESE:
        return chinese_or_japanese(line)
    if script is None:
        return None
    return "en" if is_plainly_english(line) else identifier.best_guess(line)
