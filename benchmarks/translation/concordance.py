"""Finding a phrase and deleting an entry, in the memory of benchmarks/translation/memory.py.

Phrases are runs of two or three words (three to five characters in Chinese) from stored segments. Reversed,
their words are mostly there but apart, which is the slowest case. Times are of the processor.
"""

import os
import random
import time
from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory

import numpy as np

from aligner.memory import delete_entry, import_pairs, search
from aligner.memory.database import database_path
from aligner.memory.words import words
from benchmarks.common import data
from benchmarks.translation.memory import filled, real_sets


def report(label: str, action: Callable[[str], object], inputs: Sequence[str]) -> None:
    times, found = [], 0
    for each in inputs:
        start = time.process_time()
        found += action(each) != []
        times.append(1000 * (time.process_time() - start))
    print(
        f"{label}: median {np.median(times):.0f} ms, most {max(times):.0f} ms; {found} of {len(inputs)} found"
    )


def phrase(text: str, length: int, rng: random.Random) -> list[str]:
    units = words(text)
    start = rng.randrange(max(len(units) - length + 1, 1))
    return units[start : start + length]


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--segments", type=int, default=500_000)
    arguments, rng = parser.parse_args(), random.Random(1)
    pairs = filled(real_sets(arguments.data), arguments.segments, rng)
    with TemporaryDirectory() as home:
        os.environ["ALIGNER_HOME"] = home
        start = time.process_time()
        import_pairs("benchmark", pairs, source_lang="en", target_lang="zh")
        print(f"import: {time.process_time() - start:.0f} s; {database_path().stat().st_size / 1e6:.0f} MB")
        sample = rng.sample(pairs, 100)
        english = [phrase(source, rng.randint(2, 3), rng) for source, _ in sample]
        chinese = [phrase(target, rng.randint(3, 5), rng) for _, target in sample]
        for label, phrases in (
            ("en", english),
            ("zh", chinese),
            ("reversed", [each[::-1] for each in english]),
        ):
            report(label, lambda text: search(text, concordance=True), [" ".join(each) for each in phrases])
        ids = [match.id for source, _ in sample[:20] for match in search(source, limit=1)]
        report("deleting", lambda id: delete_entry("benchmark", id), ids)


if __name__ == "__main__":
    main()
