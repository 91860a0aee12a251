"""Strict F1 and calibration of the aligner: python -m benchmarks.align_quality DATA [--parts ...]"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from aligner import align
from aligner.alignment.evaluation import Evaluation, evaluate
from aligner.formats.gold import GoldDocument, read_gold_folder
from aligner.links import Link
from aligner.text.sentences.splitting import join_sentences, split_sentences
from benchmarks.common import data
from benchmarks.common.memo import remembering_embeddings

PREFACE_LINES = 600
HELD_OUT = "alignar.ar-en"


def f1(documents: Iterable[GoldDocument], **options: Any) -> float:
    results = (
        evaluate((pair.link for pair in align(each.source, each.target, **options).pairs), each.links)
        for each in documents
    )
    return sum(results, Evaluation()).f1


def accuracy(folder: Path, split: str, fast: bool) -> None:
    for name in ("mac.zh-en", "textberg.de-fr"):
        documents = read_gold_folder(folder / "align" / split / name)
        rows, result = [], Evaluation()
        for each in documents:
            pairs, gold = align(each.source, each.target, fast=fast).pairs, set(each.links)
            rows += [(pair.confidence, pair.link in gold) for pair in pairs]
            result += evaluate((pair.link for pair in pairs), gold)
        confidence, is_right = np.array(rows).T
        sure = confidence >= 0.9
        print(
            f"{name}: F1 {result.f1:.4f}; "
            f"confidence >= 0.9: {sure.mean():.1%} of links, {is_right[sure].mean():.1%} right"
        )
        bins = np.digitize(confidence, (0.5, 0.7, 0.9, 0.97))
        print(
            "  confidence -> right:",
            *(
                f"{confidence[bins == n].mean():.2f} -> {is_right[bins == n].mean():.2f};"
                for n in np.unique(bins)
            ),
        )


def fusion(folder: Path, split: str, fast: bool) -> None:
    for name in ("mac.zh-en", "textberg.de-fr"):
        documents = read_gold_folder(folder / "align" / split / name)
        print(f"{name}: F1 of fusion {f1(documents, method='fusion'):.4f}")


def boundaries(folder: Path, split: str, fast: bool) -> None:
    documents = read_gold_folder(folder / "align" / split / "mac.zh-en")
    for lang, texts in (
        ("zh", [each.source for each in documents]),
        ("en", [each.target for each in documents]),
    ):
        right = total = 0
        for sentences in texts:
            found = [sentence.text for sentence in split_sentences(join_sentences(sentences), lang)]
            ends = [
                set(np.cumsum([len("".join(text.split())) for text in side])[:-1])
                for side in (found, sentences)
            ]
            right, total = right + len(ends[0] & ends[1]), total + len(ends[0]) + len(ends[1])
        print(f"MAC as running text, {lang}: F1 of sentence boundaries {2 * right / total:.4f}")


def joined(parts: Sequence[GoldDocument], target_order: Sequence[int]) -> GoldDocument:
    source_starts = np.cumsum([0, *(len(part.source) for part in parts)]).tolist()
    target_starts = dict(
        zip(
            target_order, np.cumsum([0, *(len(parts[n].target) for n in target_order)]).tolist(), strict=False
        )
    )
    links = [
        Link(tuple(i + source_starts[n] for i in rows), tuple(j + target_starts[n] for j in columns))
        for n, part in enumerate(parts)
        for rows, columns in part.links
    ]
    return GoldDocument(
        [line for part in parts for line in part.source],
        [line for n in target_order for line in parts[n].target],
        links,
    )


def damage(folder: Path, split: str, fast: bool) -> None:
    """Books of two chapters. Untranslated text comes from other chapters of the same set."""
    chapters = read_gold_folder(folder / "align" / split / "mac.zh-en")
    totals: dict[str, Evaluation] = {}
    for first in range(0, len(chapters), 2):
        book, others = chapters[first : first + 2], chapters[first + 2 :] + chapters[:first]
        extra = GoldDocument([], [line for each in others for line in each.target][:PREFACE_LINES], [])
        cases = {
            "as it is": joined(book, [0, 1]),
            "chapters swapped": joined(book, [1, 0]),
            "600 lines before": joined([*book, extra], [2, 0, 1]),
            "600 lines inside": joined([*book, extra], [0, 2, 1]),
        }
        for name, case in cases.items():
            rest = {column for link in case.links for column in link.target_ids}
            found = [pair.link for pair in align(case.source, case.target, fast=fast).pairs]
            on_the_rest = (link for link in found if link.source_ids or link.target_ids[0] in rest)
            totals[name] = totals.get(name, Evaluation()) + evaluate(on_the_rest, case.links)
    print(*(f"{name}: F1 {result.f1:.4f}" for name, result in totals.items()), sep="\n")


def unrelated(folder: Path, split: str, fast: bool) -> None:
    """A chapter against the translation of the next, which is often from the same novel."""
    chapters = read_gold_folder(folder / "align" / split / "mac.zh-en")
    results = [
        align(one.source, other.target, fast=fast)
        for one, other in zip(chapters[::2], chapters[1::2], strict=True)
    ]
    offered = sum(len(result.source_sentences) for result in results)
    print(
        f"unrelated chapters: {offered - sum(result.stats.source_only for result in results)} of {offered} "
        f"source sentences linked, {sum(result.stats.accepted for result in results)} pairs accepted"
    )


def languages(folder: Path, split: str, fast: bool) -> None:
    """News in which 5% of the sentences are dropped from each side, and 5% merged on each."""
    for lang, pairs in data.ntrex(folder, tuning=split == "fit").items():
        chance, rest = Random(0), iter(pairs[:200])
        sides: tuple[list[str], list[str]] = [], []
        links = []
        for pair in rest:
            parts, (kind,), side = (
                [[pair[0]], [pair[1]]],
                chance.choices(("keep", "drop", "merge"), (8, 1, 1)),
                chance.randrange(2),
            )
            if kind == "drop":
                parts[side] = []
            elif kind == "merge" and (following := next(rest, None)):
                parts = [[pair[0], following[0]], [pair[1], following[1]]]
                parts[side] = [join_sentences(parts[side])]
            links.append(
                Link(
                    *(
                        tuple(range(len(whole), len(whole) + len(part)))
                        for whole, part in zip(sides, parts, strict=True)
                    )
                )
            )
            for whole, part in zip(sides, parts, strict=True):
                whole += part
        print(f"NTREX en-{lang}: F1 {f1([GoldDocument(*sides, links)], fast=fast):.3f}")


def held_out(folder: Path, split: str, fast: bool) -> None:
    """The Arabic novels, with and without `fast`, under weights that are fitted on the other fit sets."""
    from aligner.alignment.learned.fitting import fit_weights

    sets = {path.name: read_gold_folder(path) for path in sorted((folder / "align/fit").iterdir())}
    unseen = sets.pop(HELD_OUT)
    with TemporaryDirectory() as scratch:
        fitted = Path(scratch, "weights.npz")
        fitted.write_bytes(fit_weights(list(sets.values()), from_scratch=True, depth=6).to_bytes())
        scores = [f1(unseen, fitted=fitted, fast=is_fast) for is_fast in (False, True)]
    print(f"{HELD_OUT}, left out of the fitting: F1 {scores[0]:.4f}, and {scores[1]:.4f} with fast")


def main() -> None:
    parts = {
        part.__name__: part for part in (accuracy, fusion, boundaries, damage, unrelated, languages, held_out)
    }
    parser = data.parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument(
        "--split", choices=("report", "fit"), default="report", help="use fit while developing"
    )
    parser.add_argument("--fast", action="store_true")
    arguments = parser.parse_args()
    with remembering_embeddings():
        for name in arguments.parts:
            parts[name](arguments.data, arguments.split, arguments.fast)


if __name__ == "__main__":
    main()
