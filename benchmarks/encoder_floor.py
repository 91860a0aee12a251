"""POST /filter beside a bare CTranslate2 int8 loop: python -m benchmarks.encoder_floor DATA"""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from aligner.embedding.layout import CACHE_KIND
from aligner.embedding.loading import load_encoder
from aligner.formats import read_lines
from aligner.runtime.hardware import cores
from aligner.runtime.model_cache import cache_folder
from benchmarks.common import baselines, data
from benchmarks.common.server import Post, running_server
from benchmarks.common.word_table import empty_word_table

BATCH_TOKENS = 512


def bare_model() -> Any:
    folder = cache_folder(CACHE_KIND, load_encoder().name) / "int8"
    return ctranslate2.Encoder(str(folder), compute_type="int8", inter_threads=cores(), intra_threads=1)


def bare_loop(model: Any, pairs: data.Pairs) -> None:
    """Tokenized and sorted by length, then a batch to a core. It neither pools nor scores."""
    frame, encodings = (
        load_encoder().frame,
        load_encoder().tokenize([text for pair in pairs for text in pair]),
    )
    rows = sorted((frame.before + each.ids[: frame.window] + frame.after for each in encodings), key=len)
    batches = []
    while rows:
        batches.append([rows.pop() for _ in range(min(max(BATCH_TOKENS // len(rows[-1]), 1), len(rows)))])
    with ThreadPoolExecutor(cores()) as pool:
        for _ in pool.map(model.forward_batch, batches):
            pass


def filtered(post: Post, pairs: data.Pairs, *, fast: bool) -> tuple[float, Any]:
    """The seconds, and the verdicts."""
    body = {"pairs": [{"source": source, "target": target} for source, target in pairs], "fast": fast}
    post("/filter", body | {"pairs": body["pairs"][:5]})
    started = time.perf_counter()
    judged = post("/filter", body)["pairs"]
    return time.perf_counter() - started, np.array([pair["accepted"] for pair in judged])


def corpora(folder: Path, count: int) -> dict[str, data.Pairs]:
    found = {"NTREX en-zh": data.ntrex(folder)["zh"][: count // 2]}
    for lang in data.PARACRAWL_REPORT:
        rows = [line.split("\t") for line in read_lines(folder / f"filter/paracrawl/en-{lang}.tsv")[:count]]
        found[f"ParaCrawl en-{lang}"] = [(row[0], row[1]) for row in rows]
    return found


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--pairs", type=int, default=1000, help="of each crawl; half as many of the news")
    arguments = parser.parse_args()
    encoder, sets = load_encoder(), corpora(arguments.data, arguments.pairs)
    model = bare_model()
    print("| Corpus | Bare loop, pairs/s | /filter | With fast | Same verdicts |\n|---|---|---|---|---|")
    with empty_word_table(), running_server() as post:
        for name, pairs in sets.items():
            bare_loop(model, pairs[:5])
            bare = baselines.seconds(lambda pairs=pairs: bare_loop(model, pairs))
            (whole, verdicts), (fast, estimated) = (
                filtered(post, pairs, fast=each) for each in (False, True)
            )
            same, rate = np.mean(verdicts == estimated), len(pairs) / bare
            print(f"| {name} | {rate:.0f} | {bare / whole:.2f}x | {bare / fast:.2f}x | {same:.1%} |")

    texts = [text for pair in sets["NTREX en-zh"][:50] for text in pair]
    theirs = baselines.labse().encode(texts)
    cosines = [found.vector @ theirs[index] for index, found in encoder.embed(texts)]
    print(f"Mean cosine with sentence-transformers' embeddings: {np.mean(cosines):.4f}")


if __name__ == "__main__":
    main()
