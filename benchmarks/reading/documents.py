"""Aligning real files from their raw form: python -m benchmarks.reading.documents DATA"""

import time
from collections import Counter
from pathlib import Path

from aligner.alignment.align import align
from aligner.alignment.document import Document
from aligner.alignment.files import FileOptions, read_sides
from aligner.alignment.options import AlignOptions
from benchmarks.common import data


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def episode(folder: Path) -> None:
    """A pair is right if its letters and digits are a gold pair's."""
    entries = (folder / "gold.txt").read_text("utf-8").strip().split("\n\n")
    gold = Counter(tuple(map(letters, entry.splitlines())) for entry in entries)
    pairs = align(FileOptions().read(folder / "en.srt"), FileOptions().read(folder / "es.srt")).pairs
    for name, chosen in (
        ("linked", [p for p in pairs if all(p.link)]),
        ("accepted", [p for p in pairs if p.accepted]),
    ):
        right = (Counter(tuple(map(letters, (pair.source, pair.target))) for pair in chosen) & gold).total()
        print(
            f"episode, {len(chosen)} {name} pairs: precision {right / len(chosen):.3f}, "
            f"recall {right / gold.total():.3f}, F1 {2 * right / (len(chosen) + gold.total()):.3f}"
        )


def reading_share(name: str, pairs: list[tuple[Path, Path]]) -> None:
    """In CPU seconds, with the models and the readers already loaded."""
    reading = whole = 0.0
    for paths in pairs:
        read_sides(paths, FileOptions().read, AlignOptions())
        started = time.process_time()
        source, target, _ = read_sides(paths, FileOptions().read, AlignOptions())
        opened = time.process_time()
        Document.of("source", source), Document.of("target", target)
        split = time.process_time()
        align(source, target)
        reading += split - started
        whole += opened - started + time.process_time() - split
    print(f"{name}: reading, repair and splitting take {reading:.2f} of {whole:.1f} s, {reading / whole:.1%}")


def main() -> None:
    folder = data.parser(__doc__).parse_args().data / "documents"
    episode(folder / "episode")
    for name in ("course", "talks"):
        sources = sorted((folder / name / "en").iterdir())
        reading_share(name, [(path, folder / name / "zh-CN" / path.name) for path in sources])
    for name in ("2.0.zh.pdf", "2.0.zh.docx"):
        reading_share(f"openchain, {name}", [(folder / "openchain/2.0.en.pdf", folder / "openchain" / name)])


if __name__ == "__main__":
    main()
