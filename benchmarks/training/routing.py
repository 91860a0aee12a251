"""`model: "auto"` among three domains' English-German models, through POST /translate.

python -m benchmarks.training.routing DATA WORK

Each test text is four segments that follow each other. Domains that no model has should get the default.
"""

from collections import Counter
from itertools import groupby
from pathlib import Path

from aligner.formats import read_lines
from aligner.pair import Pair
from aligner.training.card import score
from aligner.translation.models.registry import AUTO, promote
from benchmarks.common import data
from benchmarks.common.server import running_server
from benchmarks.training.finetune import BASE, arguments, multi30k, train, write_pairs

ROUTING = "routing"  # a folder of its own in WORK, or the other benchmarks' models would be chosen too
CAPTIONS, SEGMENTS_A_TEXT, MOST_TEXTS = 3000, 4, 100


def held_out(parts: list[data.Pairs]) -> tuple[data.Pairs, data.Pairs]:
    """Every fourth part is for the test, and its sources are in no other."""
    test = [pair for part in parts[::4] for pair in part]
    tested = {source for source, _ in test}
    return [pair for part in parts for pair in part if pair[0] not in tested], test


def domains(folder: Path) -> dict[str, tuple[data.Pairs, data.Pairs]]:
    captions = [list(zip(*multi30k(folder, split), strict=True)) for split in ("train", "test")]
    news = data.ntrex(folder, tuning=True)["de"] + data.ntrex(folder)["de"]
    documents = dict(zip(news, read_lines(folder / "parallel/ntrex/DOCUMENT_IDS.tsv"), strict=True))
    strings = data.catalogs(*sorted((folder / "parallel/django").glob("*.de.po")))
    return {
        "captions": (captions[0][:CAPTIONS], captions[1]),
        "news": held_out([list(pairs) for _, pairs in groupby(news, documents.get)]),
        "software": held_out(in_texts(strings)),
    }


def in_texts(pairs: data.Pairs) -> list[data.Pairs]:
    ends = range(SEGMENTS_A_TEXT, len(pairs) + 1, SEGMENTS_A_TEXT)
    return [pairs[end - SEGMENTS_A_TEXT : end] for end in ends]


def main() -> None:
    given = arguments(__doc__, subfolder=ROUTING)
    tests = {}
    for name, (pairs, test) in domains(given.data).items():
        train(
            given.work, name, "de", write_pairs(given.work / f"{name}.tsv", (Pair(*pair) for pair in pairs))
        )
        tests[name] = in_texts(test)[:MOST_TEXTS]
        print(f"{name}: {len(pairs)} pairs to train on, {len(tests[name])} texts to test")
    promote(BASE)
    sources, references = zip(
        *(pair for texts in tests.values() for text in texts for pair in text), strict=True
    )
    others = {
        "medicine": data.corpus(given.data / "parallel/tico19/all.en-fr.tmx")[::5],
        "a manual": data.python_docs(given.data)[::20],
    }

    with running_server() as post:

        def translated(model: str, segments: list[str]) -> dict:
            request = {"source_lang": "en", "target_lang": "de", "model": model, "text": segments}
            return post("/translate", request)

        outputs = {AUTO: []}
        for name, texts in (tests | {name: in_texts(pairs)[:30] for name, pairs in others.items()}).items():
            replies = [translated(AUTO, [source for source, _ in text]) for text in texts]
            print(f"{name} went to {dict(Counter(reply['model'] for reply in replies))}")
            outputs[AUTO] += [line for reply in replies if name in tests for line in reply["translation"]]
        outputs |= {model: translated(model, list(sources))["translation"] for model in (*tests, BASE)}
    for model, translations in outputs.items():
        scores = score(translations, references, "de")
        print(f"{model} on the mixed text: BLEU {scores.bleu}, chrF {scores.chrf}")


if __name__ == "__main__":
    main()
