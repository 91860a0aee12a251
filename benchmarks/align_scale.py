"""Time and memory of `aligner align` on two Bibles: python -m benchmarks.align_scale DATA"""

import os
import subprocess
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from aligner.embedding.loading import load_encoder
from aligner.formats.gold import read_gold_folder, read_links
from aligner.links import Link
from benchmarks.common import data
from benchmarks.common.server import ALIGNER


def verses_right(found: list[Link], verses: list[Link]) -> float:
    """The share of verses that the links which start in them add up to exactly."""
    verse_of = {row: verse for verse in verses for row in verse.source_ids}
    merged: defaultdict[Link | None, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    verse = None
    for rows, columns in found:
        verse = verse_of.get(rows[0]) if rows else verse
        merged[verse][0].extend(rows)
        merged[verse][1].extend(columns)
    return sum(verse == tuple(map(tuple, merged[verse])) for verse in verses) / len(verses)


def main() -> None:
    folder = data.parser(__doc__).parse_args().data / "align/scale/bible.en-zh"
    for gold, bible in zip(sorted(folder.glob("*.gold")), read_gold_folder(folder), strict=True):
        tokens = sum(map(len, load_encoder().tokenize(bible.source + bible.target)))
        with TemporaryDirectory() as scratch:
            output, started = Path(scratch, "bible.links"), time.perf_counter()
            process = subprocess.Popen(
                [ALIGNER, "align", gold.with_suffix(".en"), gold.with_suffix(".zh"), "--lines", "-o", output]
            )
            usage = os.wait4(process.pid, 0)[2]
            wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
            print(
                f"{len(bible.source)} x {len(bible.target)} sentences, {tokens} tokens: "
                f"{wall:.0f} s, {wall / tokens * 1e6:.0f} µs a token "
                f"({cpu / tokens * 1e6:.0f} of CPU), peak {usage.ru_maxrss * 1024 / 1e9:.2f} GB, "
                f"{verses_right(read_links(output), bible.links):.1%} of verses right",
                flush=True,
            )


if __name__ == "__main__":
    main()
