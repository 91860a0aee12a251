"""Mining beside LaBSE's ratio margin at its best threshold: python -m benchmarks.mine_quality DATA"""

from pathlib import Path
from random import Random

import numpy as np

from aligner import mine
from aligner.alignment.neighbours import nearest
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from benchmarks.common import data
from benchmarks.common.memo import remembering_embeddings

TRUE_PAIRS = 1000
NOISES = 0.2, 0.5, 0.9

Task = tuple[list[str], list[str], set[tuple[int, int]]]


def news(folder: Path, *, tuning: bool) -> data.Pairs:
    return data.unambiguous(data.ntrex(folder, tuning=tuning)["zh"] + data.wmt22(folder, tuning=tuning))


def tasks(pairs: data.Pairs, noise: float) -> list[Task]:
    """Where the text is too small for all the true pairs at once, they are spread over several draws."""
    chance, unrelated_per_pair = Random(0), noise / (1 - noise)
    draws = int(np.ceil(TRUE_PAIRS * (1 + 2 * unrelated_per_pair) / len(pairs)))
    size = TRUE_PAIRS // draws
    extra = round(size * unrelated_per_pair)
    found = []
    for _ in range(draws):
        drawn = chance.sample(pairs, min(size + 2 * extra, len(pairs)))
        source = [text for text, _ in drawn[: size + extra]]
        target = [text for _, text in drawn[:size] + drawn[size + extra :]]
        order = chance.sample(range(len(target)), len(target))
        found.append(
            (source, [target[n] for n in order], {(n, at) for at, n in enumerate(order) if n < size})
        )
    return found


def ratio_margins(task: Task) -> list[tuple[float, bool]]:
    """Artetxe and Schwenk's: four neighbours, best matches in both directions, one-to-one."""
    with EmbeddingStore(load_encoder()) as store:
        store.add(task[0] + task[1])
        source, target = store.vectors(task[0]), store.vectors(task[1])
    margin = (
        source
        @ target.T
        / (nearest(source, target, 4)[0].mean(1)[:, None] + nearest(target, source, 4)[0].mean(1))
        * 2
    )
    candidates = {
        *enumerate(margin.argmax(1).tolist()),
        *((i, j) for j, i in enumerate(margin.argmax(0).tolist())),
    }
    rows, columns, found = set(), set(), []
    for i, j in sorted(candidates, key=lambda cell: -margin[cell]):
        if i not in rows and j not in columns:
            rows.add(i)
            columns.add(j)
            found.append((float(margin[i, j]), (i, j) in task[2]))
    return found


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--fast", action="store_true")
    arguments = parser.parse_args()
    pairs = news(arguments.data, tuning=arguments.tuning)
    with remembering_embeddings():
        for noise in NOISES:
            drawn = tasks(pairs, noise)
            wanted = sum(len(gold) for *_, gold in drawn)
            ours = [
                (pair.source_ids[0], pair.target_ids[0]) in gold
                for source, target, gold in drawn
                for pair in mine(source, target, fast=arguments.fast).pairs
            ]
            right = np.cumsum(
                [
                    is_right
                    for _, is_right in sorted(
                        (row for task in drawn for row in ratio_margins(task)), reverse=True
                    )
                ]
            )
            print(
                f"{noise:.0%} unrelated, {wanted} true pairs in {len(drawn)} draws: "
                f"precision {np.mean(ours):.3f}, "
                f"recall {sum(ours) / wanted:.3f}, F1 {2 * sum(ours) / (len(ours) + wanted):.4f}; "
                f"ratio margin F1 {(2 * right / (np.arange(1, len(right) + 1) + wanted)).max():.4f}"
            )


if __name__ == "__main__":
    main()
