"""Files in and out: corpora of pairs, and documents to align."""

from aligner.formats.corpus import CORPUS_FORMATS, read_corpus, write_corpus
from aligner.formats.documents.reading import DOCUMENT_EXTENSIONS, open_document, read_document, read_lines
from aligner.formats.record import Corpus, Record, Writer
from aligner.formats.streams.writing import open_output

__all__ = [
    "CORPUS_FORMATS",
    "DOCUMENT_EXTENSIONS",
    "Corpus",
    "Record",
    "Writer",
    "open_document",
    "open_output",
    "read_corpus",
    "read_document",
    "read_lines",
    "write_corpus",
]
