"""Each interface beside sentence-transformers: python -m benchmarks.speed DATA"""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from sentence_transformers import SentenceTransformer

from aligner import align, filter_pairs
from aligner.embedding.loading import load_encoder
from aligner.formats.gold import read_gold_folder
from aligner.settings import DEFAULT_ENCODER
from benchmarks import data
from benchmarks.server import ALIGNER, Post, running_server

BERTALIGN_WINDOW = 4
SAMPLED_WINDOWS = 192


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(title: str, count: int, baseline: float, ways: dict[str, Callable[[], object]]) -> None:
    print(f"{title}: baseline {count / baseline:.1f}/s")
    for name, work in ways.items():
        taken = seconds(work)
        print(f"  {name}: {count / taken:.1f}/s, {baseline / taken:.1f}x", flush=True)


def command(name: str, sides: list[list[str]], *options: str) -> None:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.txt") for number in range(2)]
        for path, lines in zip(paths, sides, strict=True):
            path.write_text("\n".join(lines) + "\n", "utf-8")
        subprocess.run([ALIGNER, name, *paths, *options], capture_output=True, check=True)


def filtering(pairs: data.Pairs, model: SentenceTransformer, post: Post) -> None:
    sides = [list(side) for side in zip(*pairs, strict=True)]
    theirs = []
    baseline = seconds(lambda: theirs.extend(model.encode(side) for side in sides))
    body = {"pairs": [{"source": source, "target": target} for source, target in pairs]}
    ways = {
        "library": lambda: filter_pairs(pairs),
        "HTTP": lambda: post("/filter", body),
        "command": lambda: command("filter", sides),
    }
    compare(f"filter, {len(pairs)} pairs", len(pairs), baseline, ways)
    cosines = [
        ours.vector @ vectors[n]
        for side, vectors in zip(sides, theirs, strict=True)
        for n, ours in load_encoder().embed(side[:100])
    ]
    print(f"  mean cosine with sentence-transformers' embeddings: {np.mean(cosines):.4f}")


def aligning(name: str, sides: list[list[str]], model: SentenceTransformer, post: Post) -> None:
    windows = [
        " ".join(side[start : start + size])
        for side in sides
        for size in range(1, BERTALIGN_WINDOW + 1)
        for start in range(len(side) - size + 1)
    ]
    # Neighbours in length make up the sample's batches, as they would in the whole run.
    batches = np.array_split(sorted(windows, key=len), len(windows) // 32)
    sample = Random(0).sample(batches, SAMPLED_WINDOWS // 32)

    def tokens(groups: list[np.ndarray]) -> int:
        return sum(
            len(ids)
            for group in groups
            for ids in model.tokenizer(
                group.tolist(), truncation=True, max_length=model.max_seq_length, padding=True
            ).input_ids
        )

    baseline = (
        seconds(lambda: [model.encode(batch.tolist(), batch_size=len(batch)) for batch in sample])
        * tokens(batches)
        / tokens(sample)
    )
    ways = {
        "library": lambda: align(*sides),
        "HTTP": lambda: post("/align", {"source": sides[0], "target": sides[1]}),
        "command": lambda: command("align", sides, "--lines"),
    }
    compare(
        f"align, {name}, {len(sides[0])} x {len(sides[1])} sentences", sum(map(len, sides)), baseline, ways
    )


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--pairs", type=int, default=400)
    arguments = parser.parse_args()
    model, warm_up = (
        SentenceTransformer(DEFAULT_ENCODER, device="cpu"),
        {"source": "Good morning.", "target": "早上好。"},
    )
    with running_server() as post:
        model.encode(warm_up["source"])
        align(**warm_up)
        post("/align", warm_up)
        if arguments.pairs:
            filtering(data.ntrex(arguments.data)["zh"][: arguments.pairs], model, post)
        for name in ("mac.zh-en", "textberg.de-fr"):
            document = read_gold_folder(arguments.data / "align/report" / name)[1]
            aligning(name, [document.source, document.target], model, post)


if __name__ == "__main__":
    main()
