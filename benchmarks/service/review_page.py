"""A book on the review screen, in headless Chromium: python -m benchmarks.service.review_page DATA

The links are the gold ones of a Bible, and one in twelve is marked doubtful, so the book is never aligned.
"""

import json
import os
import shutil
import time
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np
from playwright.sync_api import Page, sync_playwright

from aligner.alignment.pairs import AlignedPair
from aligner.alignment.results import Alignment, AlignmentStats
from aligner.formats.gold import GoldDocument, read_gold_folder
from aligner.text.sentences.splitting import join_sentences
from benchmarks.common import data
from benchmarks.common.server import server_process

_SCROLL = """async (pixels) => {
  const [rows, times] = [document.getElementById("rows"), []];
  for (let last = await new Promise(requestAnimationFrame); times.length < 300; ) {
    rows.scrollTop += pixels;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}"""
# A task queued from a frame's callback runs once that frame has been laid out and painted.
_WATCH_KEYS = """addEventListener("keydown", ({ timeStamp }) => {
  window.painted = new Promise(requestAnimationFrame)
    .then(() => new Promise((after) => setTimeout(after)))
    .then(() => performance.now() - timeStamp);
}, true)"""
_SAVES = """performance.getEntriesByType("resource").filter(({ name }) => name.endsWith("/edits"))
  .map(({ duration }) => duration)"""
_EDITS = {"m": "merge", "s": "split", "Shift+ArrowDown": "move", "Control+z": "undo", "Enter": "confirm"}


def as_alignment(book: GoldDocument) -> Alignment:
    blank = AlignedPair("", "", [], [], 1.2, 0.6, 0.8, 0.6, 0.99, True, [])
    pairs = [
        replace(
            blank,
            source=join_sentences(book.source[index] for index in source_ids),
            target=join_sentences(book.target[index] for index in target_ids),
            source_ids=list(source_ids),
            target_ids=list(target_ids),
            confidence=0.99 if number % 12 else 0.7,
        )
        for number, (source_ids, target_ids) in enumerate(book.links)
    ]
    stats = AlignmentStats(len(pairs), len(pairs), 0, 0, 0, [])
    return Alignment("en", "zh", book.source, book.target, None, None, pairs, stats, "")


def open_book(page: Page, book: GoldDocument, home: Path) -> None:
    """A job of one sentence is run, and the book takes the place of its result."""
    texts = {"en.txt": book.source[0], "zh.txt": book.target[0]}
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in texts.items()
    ]
    page.get_by_label("Source file").set_input_files(files)
    page.click("#start")
    page.wait_for_selector(".cursor")
    folder = home / "jobs" / page.url.rpartition("/")[2]
    (folder / "review.sqlite").unlink()
    (folder / "alignment.json").write_text(json.dumps(asdict(as_alignment(book))))
    for visit in ("first opening", "reload"):
        started = time.perf_counter()
        page.reload()
        page.wait_for_selector(".cursor")
        print(f"{visit}: {time.perf_counter() - started:.2f} s")


def report(name: str, milliseconds: list[float]) -> None:
    median, p95, worst = np.percentile(milliseconds, [50, 95, 100])
    print(f"{name}: median {median:.1f} ms, p95 {p95:.1f}, worst {worst:.1f} (n={len(milliseconds)})")


def measure_edits(page: Page) -> None:
    """From a key to the end of the next frame, at twenty places across the book."""
    page.evaluate(f"performance.clearResourceTimings(); {_WATCH_KEYS}")
    keys = {"n": "next doubtful"} | _EDITS
    times: dict[str, list[float]] = {name: [] for name in keys.values()}
    for place in range(20):
        page.click("#overview", position={"x": 5, "y": 10 + 30 * place})
        for key, name in keys.items():
            page.keyboard.press(key)
            times[name].append(page.evaluate("painted"))
            page.wait_for_selector("#saved[data-state=Saved]")
    for name, taken in times.items():
        report(name, taken)
    report("save, there and back", page.evaluate(_SAVES))


def measure_realigning(page: Page) -> None:
    for name in ("around those twenty places", "around one more"):
        started = time.perf_counter()
        with page.expect_response("**/edits"):
            page.keyboard.press("r")
        print(f"realign {name}: {time.perf_counter() - started:.1f} s")
        for key in ("End", "PageUp", "Enter"):
            page.keyboard.press(key)


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--large", action="store_true", help="30,000 sentences instead of 5,000")
    arguments = parser.parse_args()
    book = read_gold_folder(arguments.data / "align/scale/bible.en-zh")[arguments.large]
    print(f"{len(book.source)} x {len(book.target)} sentences, {len(book.links)} links")
    with TemporaryDirectory() as home:
        os.environ["ALIGNER_HOME"] = home
        with TemporaryFile() as log, server_process(log=log) as (_, port), sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(300_000)
            page.goto(f"http://127.0.0.1:{port}")
            open_book(page, book, Path(home))
            for pixels in (40, 200, 800):
                report(f"frame, scrolling {pixels} px a frame", page.evaluate(_SCROLL, pixels))
            measure_edits(page)
            measure_realigning(page)


if __name__ == "__main__":
    main()
