"""The true, spoiled and crawled pairs that the filter is fitted to. All come from tuning sets."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from aligner.arrays import Flags, Floats
from aligner.filtering.rules.checks import PairRules
from aligner.filtering.rules.parameters import Rules
from aligner.formats import read_lines
from aligner.text.sentences.splitting import join_sentences
from benchmarks.common import data, noise

# How many true pairs of each set the whole encoder measures. They come in runs, so neighbours cost nothing.
MEASURED_PAIRS = {
    "wmt22": 1400, "python-docs": 1000, "tatoeba-zh": 1000, "ntrex": 250, "tico19": 300, "tatoeba": 250,
    "django": 350, "mac": 600, "champollion": 300, "baf": 200, "textberg": 200, "md": 100,
}  # fmt: skip
RUN = 25
# How much each kind counts for `quality`. The crawls are few, and their faults are real.
QUALITY_WEIGHTS = dict.fromkeys(["true", "neighbour", "cut", "closed", "appended"], 1) | dict.fromkeys(
    "VFAL", 10
)


class Example(NamedTuple):
    source: str
    target: str
    kind: str  # "true", a kind of noise, or a crawl's label
    origin: str
    langs: tuple[str, str]
    group: int  # Examples that are made from one run of pairs share it, and stay together in a split.


def examples(folder: Path) -> Iterator[Example]:
    for each in (*data.tuning_translations(folder), *data.tuning_links(folder)):
        chance = Random(f"{each.name} {each.target_lang}")
        runs = range(0, len(each.pairs) - RUN, RUN)
        for start in chance.sample(runs, min(len(runs), MEASURED_PAIRS.get(each.name, 0) // RUN)):
            run = each.pairs[start : start + RUN]
            for index, pair in enumerate(run):
                for kind, made in {"true": pair, **spoiled(run, index, chance)}.items():
                    if all(made) and (kind == "true" or made != pair):
                        langs = _in_order((each.source_lang, each.target_lang), pair, made)
                        yield Example(*made, kind, each.name, langs, start // RUN)
    for lang in data.PARACRAWL_TUNING:
        for number, line in enumerate(read_lines(folder / f"filter/paracrawl/en-{lang}.tsv")):
            source, target, label = map(str.strip, line.split("\t")[:3])
            if source and target:
                yield Example(source, target, label, "paracrawl", ("en", lang), number // RUN)
        good = [row[:2] for row in data.paracrawl(folder, lang) if row[2] in "VF"]
        chance = Random(lang)
        for number, pair in enumerate(good):
            for kind, made in near_misses(pair, chance.choice(good), chance).items():
                yield Example(*made, kind, "paracrawl", _in_order(("en", lang), pair, made), number // RUN)
    rows = [line.split("\t") for line in read_lines(folder / "filter/refresd/REFreSD_sentence_labels")[1:]]
    for number, (_, label, source, target) in enumerate(rows):
        yield Example(source.strip(), target.strip(), label, "refresd", ("en", "fr"), number // RUN)


def _in_order(langs: tuple[str, str], pair: tuple[str, str], made: tuple[str, str]) -> tuple[str, str]:
    """A spoiled side comes second, whichever it was."""
    return langs if made[0] == pair[0] else (langs[1], langs[0])


def is_good(made: Sequence[Example]) -> Flags:
    return np.isin([each.kind for each in made], ["true", "V", "F"])


def quality_weights(made: Sequence[Example]) -> Floats:
    """A crawled pair that a cheap rule rejects never reaches a network."""
    weights = (QUALITY_WEIGHTS.get(each.kind, 0) for each in made)
    return np.array(
        [weight and weight * (not is_ruled_out(each)) for each, weight in zip(made, weights, strict=True)],
        float,
    )


@cache
def is_ruled_out(example: Example) -> bool:
    return example.origin in ("paracrawl", "refresd") and bool(_rules(example.langs).reasons(*example[:2]))


@cache
def _rules(langs: tuple[str, str]) -> PairRules:
    return PairRules(Rules(), *langs)


def near_misses(pair: tuple[str, str], other: tuple[str, str], chance: Random) -> dict[str, tuple[str, str]]:
    """Pages of one site share their templates, so a crawl's bad pairs often differ in only a few words."""
    side = chance.randrange(2)
    words, strangers = pair[side].split(), other[side].split()
    telling = [index for index, word in enumerate(words) if len(word) > 3 and word.isalpha()]
    swapped, count = list(words), max(1, round(len(words) * chance.uniform(0.2, 0.5)))
    for index in chance.sample(telling, min(len(telling), 1 + len(words) // 10)):
        swapped[index] = max(chance.choices(strangers, k=3), key=len)
    made = {
        "swapped": swapped,
        "padded": chance.choice([words + strangers[:count], strangers[-count:] + words]),
    }
    return {kind: (pair[1 - side], " ".join(wrong)) for kind, wrong in made.items() if wrong != words}


def spoiled(run: data.Pairs, index: int, chance: Random) -> dict[str, tuple[str, str]]:
    side = int(chance.random() < 0.75)
    text, other = run[index][side], run[index][1 - side]
    following = run[(index + 1) % len(run)][side]
    fragment = noise.cut(text, chance.uniform(0.35, 0.75))
    shares_and_texts = {
        "neighbour": (0.7, following),
        "cut": (0.25, fragment),
        "closed": (0.25, noise.closed(fragment, text)),
        "appended": (0.2, join_sentences([text, following] if chance.random() < 0.85 else [following, text])),
    }
    return {
        kind: (other, wrong) for kind, (share, wrong) in shares_and_texts.items() if chance.random() < share
    }
