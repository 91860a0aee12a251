"""The pairs of a corpus that are nearest to a sample of a domain."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from aligner.arrays import Floats, normalized
from aligner.embedding.loading import load_encoder
from aligner.errors import InputError
from aligner.filtering.corpus import SHARD_SIZE, survey
from aligner.filtering.criteria import Criteria
from aligner.formats import Record, write_corpus
from aligner.formats.corpus_input import CorpusInput, CorpusLike
from aligner.formats.streams.writing import refuse_overwriting
from aligner.pair import UsablePairs
from aligner.runtime.paths import StrPath, as_paths
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.codes import base_language
from aligner.text.languages.detection import detect
from aligner.training.data.synthetic import Text, distinct_sentences

_NEIGHBOURS = 10
_LARGEST_SAMPLE = 5000


@dataclass(frozen=True)
class Selected:
    source_lang: str
    target_lang: str
    kept: int
    total: int  # of the pairs with two sides
    side: str  # the one that was compared with the sample
    rejected: int  # pairs that were left out because they are marked as rejected
    warnings: list[str]


class Domain:
    def __init__(self, sentences: Sequence[str], encoder: str | None = None) -> None:
        self._encoder = load_encoder(encoder)
        self._sample = self._vectors(sentences[:: (len(sentences) - 1) // _LARGEST_SAMPLE + 1])

    def nearness(self, texts: Sequence[str]) -> Floats:
        """The mean cosine to the nearest few sample sentences, so that a sample may mix topics."""
        cosines = self._vectors(texts) @ self._sample.T
        count = min(_NEIGHBOURS, len(self._sample))
        means: Floats = np.partition(cosines, -count)[:, -count:].mean(1)
        return means

    def _vectors(self, texts: Sequence[str]) -> Floats:
        found = {index: embedding.vector for index, embedding in self._encoder.embed(texts)}
        return normalized(
            np.stack([found[index] for index in range(len(texts))]) - self._encoder.sentence_mean
        )


def select(
    corpus: CorpusLike,
    output: StrPath | Sequence[StrPath],
    *,
    sample: Text,
    best: int,
    include_rejected: bool = False,
    encoder: str | None = None,
    format: str | None = None,
    progress: Progress = silent,
) -> Selected:
    """Write the `best` pairs, in their order. Only those are held in memory."""
    if best < 1:
        raise InputError("The number of pairs to select must be 1 or more")
    corpus = CorpusInput.of(corpus)
    refuse_overwriting(corpus.files, as_paths(output))
    sentences = distinct_sentences(sample, None, "sample")
    with corpus.open() as opened:
        _, judge, _ = survey(opened, Criteria(), encoder)  # TMX and XLIFF need the languages
        languages = opened.source_lang or judge.source_lang, opened.target_lang or judge.target_lang
        usable = UsablePairs(include_rejected)
        records = (record for record in opened.records if usable.admits(record.sound_pair))
        side = "target" if base_language(detect(sentences)) == base_language(judge.target_lang) else "source"
        with write_corpus(output, like=opened, format=format) as writer:
            nearest: list[tuple[float, int, Record]] = []
            total = 0
            for total, (score, record) in enumerate(_scored(records, Domain(sentences, encoder), side), 1):
                keep = heapq.heappush if total <= best else heapq.heappushpop
                keep(nearest, (score, -total, record))  # of equals, the earlier stays
                progress("Comparing", total, None)
            for _, _, record in sorted(nearest, key=lambda entry: -entry[1]):
                writer.write(record)
    return Selected(*languages, len(nearest), total, side, usable.rejected, opened.warnings)


def _scored(records: Iterator[Record], domain: Domain, side: str) -> Iterator[tuple[float, Record]]:
    while shard := list(islice(records, SHARD_SIZE)):
        scores = domain.nearness([getattr(record.pair, side) for record in shard])
        yield from zip(scores.tolist(), shard, strict=True)
