"""What the cheap rules cost on true pairs, and what they catch: python benchmarks/rules.py DATA"""

import argparse
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from aligner.filtering.duplicates import DuplicateIndex
from aligner.filtering.rule_settings import Rules
from aligner.filtering.rules import PairRules
from aligner.text.languages import canonical

NTREX_TUNING_LINES = 500

Pairs = list[tuple[str, str]]


def read_pairs(source: Path, target: Path, skip: int = 0) -> Pairs:
    sides = (
        path.read_text(encoding="utf-8").removesuffix("\n").split("\n")[skip:] for path in (source, target)
    )
    return list(dict.fromkeys(zip(*sides, strict=True)))


def report_sets(data: Path) -> Iterator[tuple[str, str, Pairs]]:
    ntrex, wmt = data / "parallel/ntrex", data / "parallel/wmt22"
    for path in sorted(ntrex.glob("newstest2019-ref.*.txt")):
        lang = canonical(path.suffixes[0][1:])
        yield (
            f"NTREX en-{lang}",
            lang,
            read_pairs(ntrex / "newstest2019-src.eng.txt", path, NTREX_TUNING_LINES),
        )
    yield "WMT22 en-zh", "zh", read_pairs(wmt / "en-zh.en", wmt / "en-zh.zh")


def with_changed_digit(pairs: Pairs) -> Iterator[tuple[str, str]]:
    chance = random.Random(0)
    for source, target in pairs:
        if digits := list(re.finditer("[0-9]", target)):
            old = chance.choice(digits)
            new = chance.choice("123456789".replace(old[0], ""))
            yield source, target[: old.start()] + new + target[old.end() :]


def measure(name: str, lang: str, pairs: Pairs) -> str:
    rules = PairRules(Rules(), "en", lang)
    copies = ["untranslated" in rules.reasons(source, source) for source, _ in pairs]  # also loads the models
    changed = ["numbers" in rules.reasons(*pair) for pair in with_changed_digit(pairs)]
    started = time.process_time()
    repeats = DuplicateIndex(Rules()).check(pairs)
    verdicts = [rules.reasons(*pair) for pair in pairs]
    seconds = time.process_time() - started
    verdicts = [
        [*codes, repeat] if repeat else codes for codes, repeat in zip(verdicts, repeats, strict=True)
    ]
    by_rule = Counter(code for codes in verdicts for code in codes)
    cells = [
        name,
        len(pairs),
        f"{sum(map(bool, verdicts)) / len(pairs):.2%}",
        ", ".join(f"{code} {count}" for code, count in by_rule.most_common()),
        f"{sum(copies) / len(copies):.1%}",
        f"{sum(changed) / len(changed):.1%}",
        f"{seconds / len(pairs) * 1e6:.0f}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print(
        "| Set | Distinct pairs | Rejected | By rule | Copies caught | Changed digit caught | CPU µs a pair |"
    )
    print("|---" * 7 + "|")
    for name, lang, pairs in report_sets(data):
        print(measure(name, lang, pairs), flush=True)


if __name__ == "__main__":
    main()
