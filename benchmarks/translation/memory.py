"""Fuzzy look-up in 500,000 English-Chinese segments: its time, and how often it finds the best match.

The memory holds every real pair of the data folder but those held out as queries. The rest is drawn from a
word-bigram model of each set, in proportion to its size, which keeps the frequencies of words, word pairs
and sentence lengths. Queries are held-out real sentences, and stored real ones with 1 to 30% of their words
replaced, dropped, added or moved. The exhaustive search scores every segment with RapidFuzz.
"""

import os
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import regex
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from aligner.formats import read_lines
from aligner.formats.gold import read_gold_folder
from aligner.memory import import_pairs, search
from aligner.memory.database import database_path
from aligner.memory.similarity import BEST_FUZZY_SCORE, FORM, LENGTH, ORDER, wording
from aligner.text.sentences.splitting import join_sentences
from benchmarks.common import data

LANGUAGES = "en", "zh"
GOOD_MATCH = 0.75
_TOKEN = regex.compile(r" ?(?:\p{Han}|[^\s\p{Han}]+)")


def real_sets(folder: Path) -> list[data.Pairs]:
    tatoeba = [
        line.split("\t")
        for path in sorted(folder.glob("parallel/tatoeba-zh/*.tsv"))
        for line in read_lines(path)
    ]
    sets = [
        [(row[0], row[1]) for row in tatoeba],
        data.corpus(folder / "parallel/tico19/all.en-zh.tmx"),
        data.wmt22(folder) + data.wmt22(folder, tuning=True),
        data.ntrex(folder)["zh"] + data.ntrex(folder, tuning=True)["zh"],
        *(list(linked_pairs(each)) for each in sorted(folder.glob("align/*/*zh*"))),
    ]
    return [data.distinct([pair for pair in pairs if all(pair)]) for pairs in sets]


def linked_pairs(folder: Path) -> Iterator[tuple[str, str]]:
    for document in read_gold_folder(folder):
        for source_ids, target_ids in document.links:
            source = join_sentences(document.source[each] for each in source_ids)
            target = join_sentences(document.target[each] for each in target_ids)
            yield (source, target) if folder.suffix == ".en-zh" else (target, source)


def sampled(texts: list[str], rng: random.Random) -> Iterator[str]:
    following = defaultdict(list)
    for text in texts:
        for token, after in pairwise(["", *_TOKEN.findall(text), ""]):
            following[token].append(after)
    while True:
        tokens = [rng.choice(following[""])]
        while tokens[-1]:
            tokens.append(rng.choice(following[tokens[-1]]))
        yield "".join(tokens)


def filled(sets: list[data.Pairs], size: int, rng: random.Random) -> data.Pairs:
    pairs = dict.fromkeys(pair for each in sets for pair in each)
    makers = [
        zip(*(sampled(list(side), rng) for side in zip(*each, strict=True)), strict=True) for each in sets
    ]
    while len(pairs) < size:
        pairs[next(rng.choices(makers, [len(each) for each in sets])[0])] = None
    return rng.sample(list(pairs), size)


def edited(text: str, donor: str, rng: random.Random) -> str:
    tokens, others = _TOKEN.findall(" " + text), _TOKEN.findall(" " + donor)
    for _ in range(max(1, round(rng.uniform(0, 0.3) * len(tokens)))):
        edit = rng.choice(["replace", "drop", "add", "move"])
        place = rng.randrange(len(tokens))
        taken = tokens.pop(place) if edit != "add" and len(tokens) > 1 else rng.choice(others)
        if edit == "move":
            tokens.insert(rng.randint(0, len(tokens)), taken)
        elif edit != "drop":
            tokens.insert(place, rng.choice(others))
    return "".join(tokens).strip()


def best_scores(queries: list[str], stored: list[str]) -> list[float]:
    """With no index. Each word becomes one character, so that RapidFuzz can compare strings."""
    codes: defaultdict[str, str] = defaultdict(lambda: chr(0x10000 + len(codes)))

    def spelled(text: str) -> tuple[str, str, str]:
        words, stems = ([codes[each] for each in units] for units in wording(text))
        return "".join(sorted(words)), "".join(sorted(stems)), "".join(stems)

    columns = list(zip(*map(spelled, stored), strict=True))
    lengths = np.array([len(each) for each in columns[0]])
    best = []
    for start in range(0, len(queries), 50):
        asked = list(zip(*map(spelled, queries[start : start + 50]), strict=True))
        scores = sum(
            weight * cdist(mine, theirs, scorer=Indel.normalized_similarity)
            for weight, mine, theirs in zip((FORM / 2, FORM / 2, ORDER), asked, columns, strict=True)
        )
        for row, length in zip(scores, map(len, asked[0]), strict=True):
            best.append(
                (row + LENGTH * np.minimum(lengths, length) / np.maximum(lengths, max(length, 1))).max()
            )
    return np.minimum(best, BEST_FUZZY_SCORE).tolist()


def report(label: str, lang: str, queries: list[str], best: list[float]) -> None:
    times, scores = [], []
    for query in queries:
        start = time.perf_counter()
        matches = search(query, source_lang=lang)
        times.append(1000 * (time.perf_counter() - start))
        scores.append(matches[0].score if matches else 0)
    found = [
        score >= wanted - 1e-4 for score, wanted in zip(scores, best, strict=True) if wanted >= GOOD_MATCH
    ]
    print(
        f"{lang} {label}: median {np.median(times):.1f} ms, 95% {np.percentile(times, 95):.1f} ms; "
        f"{len(found)} of {len(queries)} queries have a good match, and the best is found for {sum(found)}"
    )


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--segments", type=int, default=500_000)
    parser.add_argument("--queries", type=int, default=400, help="of each kind, in each language")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)

    sets = real_sets(arguments.data)
    unseen = dict.fromkeys(rng.sample([pair for each in sets for pair in each], arguments.queries))
    sets = [[pair for pair in each if pair not in unseen] for each in sets]
    real = data.distinct([pair for each in sets for pair in each])
    pairs = filled(sets, arguments.segments, rng)
    with TemporaryDirectory() as home:
        os.environ["ALIGNER_HOME"] = home
        start = time.process_time()
        imported = import_pairs("benchmark", pairs, source_lang="en", target_lang="zh")
        print(
            f"{imported.added:,} segments, {len(real):,} of them real; imported in "
            f"{time.process_time() - start:.0f} CPU seconds; {database_path().stat().st_size / 1e6:.0f} MB"
        )
        for side, lang in enumerate(LANGUAGES):
            new = [pair[side] for pair in unseen]
            changed = [edited(pair[side], rng.choice(real)[side], rng) for pair in rng.sample(real, len(new))]
            best = best_scores(new + changed, [pair[side] for pair in pairs])
            report("held out", lang, new, best[: len(new)])
            report("edited", lang, changed, best[len(new) :])


if __name__ == "__main__":
    main()
