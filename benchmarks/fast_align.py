"""`fast` beside the default over HTTP, from an empty word table and a filled one.

python -m benchmarks.fast_align DATA
"""

import time
from statistics import median
from typing import Any

from aligner.alignment.methods import prepare
from benchmarks.common import data
from benchmarks.common.server import Post, running_server
from benchmarks.common.word_table import empty_word_table
from benchmarks.speed import FEATURES

LINKS = 1000
FILLED_RUNS = 3
WARM_UP = {"source": "下雨了。我们会待在家里。", "target": "It is raining. We will stay at home."}


def timed(post: Post, body: dict[str, Any]) -> float:
    start = time.perf_counter()
    post("/align", body)
    return time.perf_counter() - start


def main() -> None:
    folder = data.parser(__doc__).parse_args().data
    prepare()
    with empty_word_table(), running_server() as post:
        for name in ("align", "mine"):
            body = FEATURES[name].body(*FEATURES[name].sides(folder, LINKS))
            post("/align", body | WARM_UP | {"fast": True})
            default, first = timed(post, body), timed(post, body | {"fast": True})
            filled = median(timed(post, body | {"fast": True}) for _ in range(FILLED_RUNS))
            start = "an empty table" if name == "align" else "a table of the novel's words"
            print(
                f"{name}, {len(body['source'])} source sentences: default {default:.2f} s; "
                f"fast from {start} {first:.2f} s, {default / first:.1f}x; "
                f"from a filled one {filled:.2f} s, {default / filled:.1f}x"
            )


if __name__ == "__main__":
    main()
