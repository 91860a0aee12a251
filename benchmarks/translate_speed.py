"""Translation speed and BLEU beside Transformers' `generate`: t5-small on Multi30k English-German test.

python -m benchmarks.translate_speed DATA
"""

import argparse
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sacrebleu import BLEU

from aligner.hardware import cores, device
from aligner.translation.catalog import catalog
from aligner.translation.translate import DEFAULT_BEAM_SIZE, translate
from benchmarks.server import ALIGNER, running_server

MODEL = "t5-small"
BASELINE_BATCH = 32

Translator = Callable[[list[str]], list[str]]


@contextmanager
def transformers() -> Iterator[Translator]:
    """Float32, in batches of like length, at our beam."""
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    torch.set_num_threads(cores())
    entry = catalog()[MODEL]
    tokenizer = AutoTokenizer.from_pretrained(entry.repository)
    model = AutoModelForSeq2SeqLM.from_pretrained(entry.repository).to(device())

    def run(sentences: list[str]) -> list[str]:
        ordered = sorted(sentences, key=lambda sentence: len(tokenizer.tokenize(sentence)))
        found: dict[str, str] = {}
        for start in range(0, len(ordered), BASELINE_BATCH):
            batch = ordered[start : start + BASELINE_BATCH]
            prompts = [f"{entry.targets['de']} {sentence}" for sentence in batch]
            inputs = tokenizer(prompts, return_tensors="pt", padding=True).to(device())
            outputs = model.generate(
                **inputs, num_beams=DEFAULT_BEAM_SIZE, early_stopping=True, max_new_tokens=256
            )
            found.update(zip(batch, tokenizer.batch_decode(outputs, skip_special_tokens=True), strict=True))
        return [found[sentence] for sentence in sentences]

    yield run


@contextmanager
def library() -> Iterator[Translator]:
    yield lambda texts: list(
        translate(texts, source_lang="en", target_lang="de", model=MODEL, memory=False).translation
    )


@contextmanager
def http() -> Iterator[Translator]:
    options = {"source_lang": "en", "target_lang": "de", "model": MODEL, "memory": False}
    with running_server() as post:
        yield lambda texts: post("/translate", {"text": texts, **options})["translation"]


@contextmanager
def command() -> Iterator[Translator]:
    """Unlike the others, its time includes starting Python and loading the model."""

    def run(sentences: list[str]) -> list[str]:
        with TemporaryDirectory() as folder:
            path = Path(folder, "sentences.txt")
            path.write_text("\n".join(sentences) + "\n", encoding="utf-8")
            options = ["--source-lang", "en", "--target-lang", "de", "--model", MODEL]
            output = subprocess.check_output([ALIGNER, "translate", str(path), *options], encoding="utf-8")
        return output.splitlines()

    yield run


WAYS: dict[str, Callable[[], AbstractContextManager[Translator]]] = {
    way.__name__: way for way in (transformers, library, http, command)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds parallel/multi30k")
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument("--ways", nargs="+", choices=list(WAYS)[1:], default=list(WAYS)[1:])
    arguments = parser.parse_args()

    folder = arguments.data / "parallel" / "multi30k"
    sides = [(folder / f"test.{lang}").read_text(encoding="utf-8").splitlines() for lang in ("en", "de")]
    pairs = random.Random(0).sample(list(zip(*sides, strict=True)), arguments.sentences)
    sources, references = map(list, zip(*pairs, strict=True))

    print(f"{MODEL}, {len(sources)} sentences, beam {DEFAULT_BEAM_SIZE}, {device()}, {cores()} threads\n")
    print("| Through | Sentences/s | Speed-up | BLEU |\n|---|---|---|---|")
    bleu, rates = BLEU(), []
    for name in ["transformers", *arguments.ways]:
        with WAYS[name]() as run:
            run(["This sentence loads the model."])
            start = time.perf_counter()
            hypotheses = run(sources)
            rates.append(len(sources) / (time.perf_counter() - start))
        score = bleu.corpus_score(hypotheses, [references]).score
        print(f"| {name} | {rates[-1]:.1f} | {rates[-1] / rates[0]:.1f}x | {score:.1f} |", flush=True)
    print(f"\nBLEU: {bleu.get_signature()}")


if __name__ == "__main__":
    main()
