"""What the filter keeps and rejects: python -m benchmarks.filter_quality DATA [--parts ...]"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, cycle, pairwise
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.metrics import roc_auc_score

from aligner import Pair, filter_pairs, translate
from aligner.arrays import Flags, Floats
from aligner.filtering.rules.copies import is_copy
from aligner.filtering.thresholds import SIGNALS, Quality, best_threshold, best_weights, fused, quality
from aligner.formats.gold import read_gold_folder
from aligner.scoring.fused import DEFAULT_THRESHOLD, Weights
from aligner.text.sentences.splitting import join_sentences
from benchmarks.common import changes, data, noise
from benchmarks.common.memo import remembering_embeddings

Labelled = tuple[list[Pair], Flags, list[str]]


def accepted(pairs: Sequence[Any], lang: str = "zh") -> Flags:
    return np.array([pair.accepted for pair in filter_pairs(pairs, source_lang="en", target_lang=lang).pairs])


def signals(pairs: Sequence[Any], lang: str, with_rules: bool) -> Floats:
    """A row for each pair: its three parts, or NaN where a rule rejects it."""
    judged = filter_pairs(pairs, source_lang="en", target_lang=lang, rules=with_rules, threshold=0).pairs
    return np.array(
        [[getattr(pair, name) if pair.accepted else np.nan for name in SIGNALS] for pair in judged]
    )


def shown(result: Quality) -> str:
    return f"precision {result.precision:.3f}, recall {result.recall:.3f}, F1 {result.f1:.4f}"


def clean(folder: Path) -> None:
    for name, given in ("NTREX", data.ntrex(folder)["zh"]), ("WMT22", data.wmt22(folder)):
        pairs = data.distinct(given)
        stats = filter_pairs(pairs).stats
        repeats = stats.reasons.get("near_duplicate", 0)
        print(
            f"{name}: {stats.accepted / stats.total:.2%} of {stats.total} kept, "
            f"{stats.accepted / (stats.total - repeats):.2%} near-duplicates aside; {stats.reasons}"
        )
        sources, targets = zip(*pairs, strict=True)
        for kind, wrong in (
            ("shuffled", Random(0).sample(targets, len(targets))),
            ("neighbouring", targets[1:]),
        ):
            false_pairs = sorted(set(zip(sources, wrong, strict=False)) - set(pairs))
            print(f"  {kind}: {accepted(false_pairs).mean():.2%} kept")


def noisy(pairs: data.Pairs, share: float, kinds: Sequence[str] = noise.KINDS) -> Labelled:
    """Each source once, with the kinds of noise in equal parts."""
    chance = Random(0)
    unused = chance.sample(range(len(pairs)), len(pairs))
    made = []
    for kind, _ in zip(cycle(kinds), range(round(share * len(pairs))), strict=False):
        for index in unused:
            if wrong := noise.spoiled(pairs, index, kind, chance):
                made.append((Pair(pairs[index][0], wrong), kind))
                unused.remove(index)
                break
    made += [(Pair(*pairs[index]), "true") for index in unused]
    chance.shuffle(made)
    return (
        [pair for pair, _ in made],
        np.array([kind == "true" for _, kind in made]),
        [kind for _, kind in made],
    )


def news(folder: Path, tuning: bool = False) -> data.Pairs:
    return data.unambiguous(data.ntrex(folder, tuning=tuning)["zh"] + data.wmt22(folder, tuning=tuning))


def mixtures(folder: Path) -> None:
    closed = [kind.replace("cut", "cut, with a full stop") for kind in noise.KINDS]
    for title, share, kinds in (
        ("50%", 0.5, noise.KINDS),
        ("20%", 0.2, noise.KINDS),
        ("90%", 0.9, noise.KINDS),
        ("50%, cuts closed", 0.5, closed),
    ):
        pairs, good, kind = noisy(news(folder), share, kinds)
        kept = accepted(pairs)
        cosine = np.where(
            [is_copy(pair.source, pair.target) for pair in pairs], np.nan, signals(pairs, "zh", False)[:, 1]
        )
        print(
            f"noise {title}, {len(pairs)} pairs: {shown(quality(kept, good))}; "
            f"cosine: F1 {quality(cosine >= best_threshold(cosine, good), good).f1:.4f}"
        )
        print(
            "  kept:",
            *(
                f"{name} {kept[np.array(kind) == name].mean():.1%} of {count};"
                for name, count in sorted(Counter(kind).items())
            ),
        )


def ablate(title: str, lang: str, tuning: Labelled, report: Labelled) -> None:
    """Weights and thresholds are chosen on the tuning pairs."""
    print(f"{title}: F1 without rules, and with them")
    parts = [
        [signals(pairs, lang, with_rules) for pairs, *_ in (tuning, report)] for with_rules in (False, True)
    ]
    for chosen in (each for size in (1, 2, 3) for each in combinations(SIGNALS, size)):
        results = []
        for seen, unseen in parts:
            weights = best_weights(seen, tuning[1], signals=chosen)
            results.append(
                quality(
                    fused(unseen, weights) >= best_threshold(fused(seen, weights), tuning[1]), report[1]
                ).f1
            )
        print(f"  {' + '.join(chosen)}: {results[0]:.3f}, {results[1]:.3f}")
    seen, unseen = (fused(each, Weights()) for each in parts[1])
    for threshold in (DEFAULT_THRESHOLD, best_threshold(seen, tuning[1])):
        print(
            f"  default weights and rules, threshold {threshold:.2f}: "
            f"{shown(quality(unseen >= threshold, report[1]))}"
        )


def ablation(folder: Path) -> None:
    ablate("English-Chinese, gloss", "zh", noisy(news(folder, tuning=True), 0.5), noisy(news(folder), 0.5))
    german = [
        noisy(data.unambiguous(data.ntrex(folder, tuning=tuning)["de"][:500]), 0.5)
        for tuning in (True, False)
    ]
    ablate("English-German, gloss", "de", *german)
    for pairs, *_ in german:
        translations = translate(
            [pair.source for pair in pairs],
            source_lang="en",
            target_lang="de",
            model="t5-small",
            beam_size=1,
            memory=False,
        ).translation
        pairs[:] = [
            replace(pair, source_translation=text) for pair, text in zip(pairs, translations, strict=True)
        ]
    ablate("English-German, t5-small's translations", "de", *german)


def languages(folder: Path) -> None:
    links = [
        (join_sentences(each.target[j] for j in columns), join_sentences(each.source[i] for i in rows))
        for each in read_gold_folder(folder / "align/report/mac.zh-en")
        for rows, columns in filter(all, each.links)
    ]
    print(f"MAC: {accepted(links).mean():.1%} of {len(links)} two-sided links kept")
    for lang, pairs in data.ntrex(folder).items():
        print(f"NTREX en-{lang}: {accepted(data.distinct(pairs), lang).mean():.1%} kept", flush=True)


def strings(folder: Path) -> None:
    """Each of Django's catalogs is filtered by itself."""
    judged = {
        path.stem: filter_pairs(data.catalogs(path), source_lang="en", target_lang=path.suffixes[0][1:]).pairs
        for path in sorted((folder / "parallel/django").glob("*.po"))
        if not path.name.startswith("core.")
    }
    for lang in ("", "zh_Hans", "de", "ja"):
        pairs = [pair for name, each in judged.items() if name.endswith(lang) for pair in each]
        pairs = [pair for pair in pairs if "near_duplicate" not in pair.reasons]
        short = [pair for pair in pairs if len(pair.source.split()) <= 3]
        print(
            f"Django {lang}: {np.mean([pair.accepted for pair in pairs]):.1%} of {len(pairs)} kept; "
            f"{np.mean([pair.accepted for pair in short]):.1%} of {len(short)} of up to three words; "
            f"{dict(Counter(reason for pair in pairs for reason in pair.reasons))}"
        )


def meaning(folder: Path) -> None:
    """Pairs with one small change each. Software's texts supply the signs, placeholders and URLs."""
    true = {"NTREX": data.ntrex(folder)["zh"], "WMT22": data.wmt22(folder)}
    for name, pairs in true.items():
        made = [each for pair in data.distinct(pairs) if (each := changes.without_negation(pair, "zh"))]
        for side, wrong in zip(("target", "source"), zip(*made, strict=True), strict=True):
            rejected = 1 - accepted(wrong).mean()
            print(f"{name}, the {side}'s negation deleted: {rejected:.1%} of {len(wrong)} rejected")
    once = [pair for pair in data.distinct([*chain(*true.values())]) if changes.is_negated_once(pair)]
    wrong = [each for pair in once for each in changes.without_negation(pair, "zh")]
    print(
        f"of pairs with one negation a side, either deleted: {1 - accepted(wrong).mean():.1%} of {len(wrong)}"
    )
    sample = Random(0).sample([*chain(*map(data.distinct, true.values()))], 800)
    closed = [(source, noise.closed(noise.cut(target, 0.5), target)) for source, target in sample]
    print(f"half a target, with a full stop: {accepted(closed).mean():.1%} of {len(closed)} kept")
    catalogs = data.catalogs(*(folder / f"parallel/django/{name}.zh_Hans.po" for name in ("admin", "auth")))
    changed: dict[str, data.Pairs] = {}
    for source, target in data.distinct([*chain(*true.values()), *catalogs, *data.python_docs(folder)]):
        for kind, wrong in changes.changed_targets(source, target):
            changed.setdefault(kind, []).append((source, wrong))
    for kind, pairs in changed.items():
        print(f"a changed {kind}: {1 - accepted(pairs).mean():.1%} of {len(pairs)} rejected")


def calibration(folder: Path) -> None:
    """A pair without a quality, such as a duplicate, ranks last."""
    areas, qualities, labels = [], [], []
    for lang in data.PARACRAWL_REPORT:
        rows = data.paracrawl(folder, lang)
        judged = filter_pairs([row[:2] for row in rows], source_lang="en", target_lang=lang).pairs
        qualities += [-1 if pair.quality is None else pair.quality for pair in judged]
        labels += [row[2] in "VF" for row in rows]
        areas.append(roc_auc_score(labels[-len(rows) :], qualities[-len(rows) :]))
    print(f"ParaCrawl, by quality: mean AUC {np.mean(areas):.3f}, of {np.round(areas, 3)}")
    for low, high in pairwise((0, 0.1, 0.5, 0.7, 0.9, 1)):
        chosen = (np.array(qualities) > low) & (np.array(qualities) <= high)
        print(f"  from {low} to {high}: {np.array(labels)[chosen].mean():.1%} of {chosen.sum()} are good")


def crawl(folder: Path) -> None:
    areas: dict[str, list[float]] = {}
    for lang in data.PARACRAWL_REPORT:
        rows = data.paracrawl(folder, lang)
        pairs, label = [row[:2] for row in rows], np.array([row[2] for row in rows])
        ours, bare = signals(pairs, lang, True), signals(pairs, lang, False)
        rankings = {
            "ours": fused(ours, Weights()),
            "cosine": bare[:, 1],
            "cosine with our rules": ours[:, 1],
            "fused without rules": fused(bare, Weights()),
        }
        for name, scores in rankings.items():
            for bad in ("AL", "A"):
                judged = np.isin(label, [*"VF", *bad])
                area = roc_auc_score(np.isin(label, [*"VF"])[judged], np.nan_to_num(scores, nan=-1)[judged])
                areas.setdefault(f"{name}, against {bad}", []).append(area)
    print(*(f"ParaCrawl, {name}: mean AUC {np.mean(values):.3f}" for name, values in areas.items()), sep="\n")


def main() -> None:
    parts = {
        part.__name__: part
        for part in (clean, strings, meaning, mixtures, calibration, crawl, ablation, languages)
    }
    parser = data.parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--fast", action="store_true", help="filter with estimated scores")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the embeddings for the next run")
    arguments = parser.parse_args()
    with (
        remembering_embeddings(arguments.cache),
        patch(f"{__name__}.filter_pairs", partial(filter_pairs, fast=arguments.fast)),
    ):
        for name in arguments.parts:
            parts[name](arguments.data)


if __name__ == "__main__":
    main()
