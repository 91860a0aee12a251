"""What waiting and idling cost, with the cache warm: python -m benchmarks.start_up"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from aligner.settings import DEFAULT_ENCODER
from aligner.text.sentences import split_sentences
from benchmarks.server import ALIGNER, running_server

EXAMPLES = Path(__file__).parents[1] / "examples"
ROUNDS, SENTENCES, IDLE_SECONDS = 3, 10, 8
LOAD_BASELINE = f"from sentence_transformers import SentenceTransformer as S; S({DEFAULT_ENCODER!r})"


def seconds(command: list[str | Path]) -> float:
    started = time.perf_counter()
    # Offline, so that the baseline does not wait for the hub.
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    return time.perf_counter() - started


def main() -> None:
    texts = {}
    for lang in ("en", "zh"):
        whole = (EXAMPLES / f"lighthouse.{lang}.txt").read_text("utf-8")
        texts[lang] = whole[: split_sentences(whole, lang)[SENTENCES - 1].end]
    with TemporaryDirectory() as scratch:
        for lang, text in texts.items():
            Path(scratch, f"{lang}.txt").write_text(text, "utf-8")
        commands: dict[str, list[str | Path]] = {
            "aligner --help": [ALIGNER, "--help"],
            "aligner align, ten sentences": [ALIGNER, "align", *sorted(Path(scratch).iterdir())],
            "import sentence-transformers and load LaBSE": [sys.executable, "-c", LOAD_BASELINE],
        }
        rounds = [[seconds(command) for command in commands.values()] for _ in range(ROUNDS)]
    times = [median(each) for each in zip(*rounds, strict=True)]
    for name, taken in zip(commands, times, strict=True):
        print(f"{name}: {taken:.2f} s")
    print(f"ratio of the last two: {times[1] / times[2]:.2f}")

    with running_server() as post:
        post("/align", {"source": texts["en"], "target": texts["zh"]})
        time.sleep(IDLE_SECONDS)
        memory = sum(process.memory_info().rss for process in psutil.Process().children(recursive=True))
    print(f"the server, idle after an alignment: {memory / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
