import pytest

from aligner.formats import read_corpus, write_corpus


@pytest.fixture
def save(tmp_path):
    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture(scope="session")
def records():
    def records(paths, **options):
        with read_corpus(paths, **options) as corpus:
            return list(corpus)

    return records


@pytest.fixture(scope="session")
def texts(records):
    return lambda paths, **options: [(r.pair.source, r.pair.target) for r in records(paths, **options)]


@pytest.fixture(scope="session")
def copy():
    """Copies the records numbered in `keep` (all by default), after the reader has passed them all."""

    def copy(source, destination, annotations=None, keep=None, **options):
        with (
            read_corpus(source, **options) as corpus,
            write_corpus(destination, like=corpus, fields=list(annotations or ())) as writer,
        ):
            for index, record in enumerate(list(corpus)):
                if keep is None or index in keep:
                    writer.write(record, annotations)
        return destination

    return copy
