"""What the cheap rules cost on true pairs, and what they catch: python -m benchmarks.rules DATA"""

import time
from collections import Counter
from random import Random

from aligner.filtering.rules.checks import PairRules
from aligner.filtering.rules.duplicates import DuplicateIndex
from aligner.filtering.rules.parameters import Rules
from benchmarks.common import data
from benchmarks.common.noise import with_changed_digit


def measure(name: str, lang: str, pairs: data.Pairs) -> str:
    rules = PairRules(Rules(), "en", lang)
    copies = ["untranslated" in rules.reasons(source, source) for source, _ in pairs]  # also loads the models
    chance = Random(0)
    changed = [
        "numbers" in rules.reasons(source, wrong)
        for source, target in pairs
        if (wrong := with_changed_digit(target, chance))
    ]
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
    folder = data.parser(__doc__).parse_args().data
    sets = [(f"NTREX en-{lang}", lang, pairs) for lang, pairs in data.ntrex(folder).items()]
    print(
        "| Set | Distinct pairs | Rejected | By rule | Copies caught | Changed digit caught | CPU µs a pair |"
    )
    print("|---" * 7 + "|")
    for name, lang, pairs in [*sets, ("WMT22 en-zh", "zh", data.wmt22(folder))]:
        print(measure(name, lang, data.distinct(pairs)), flush=True)


if __name__ == "__main__":
    main()
