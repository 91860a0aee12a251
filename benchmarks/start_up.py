"""What waiting and idling cost, with the cache warm: python -m benchmarks.start_up"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from aligner.text.sentences.splitting import split_sentences
from benchmarks.common.baselines import LOAD_ENCODER, warm_seconds
from benchmarks.common.server import ALIGNER, running_server

EXAMPLES = Path(__file__).parents[1] / "examples"
RUNS, SENTENCES, IDLE_SECONDS = 5, 10, 8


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
            "import sentence-transformers and load LaBSE": [sys.executable, "-c", LOAD_ENCODER],
        }
        times = [warm_seconds(command, RUNS) for command in commands.values()]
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
