"""The records of a corpus that are fit to learn from."""

from collections.abc import Iterator
from dataclasses import dataclass

from aligner.formats.record import Corpus, Record


@dataclass
class UsableRecords:
    """Those with text on both sides. It counts the ones that it leaves out as rejected."""

    corpus: Corpus
    include_rejected: bool = False
    rejected: int = 0

    def __iter__(self) -> Iterator[Record]:
        for record in self.corpus:
            if record.malformed or not (record.pair.source.strip() and record.pair.target.strip()):
                continue
            if record.pair.is_rejected and not self.include_rejected:
                self.rejected += 1
            else:
                yield record
