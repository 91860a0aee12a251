import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aligner.errors import InputError
from aligner.formats import read_corpus
from aligner.formats.corpus_input import CorpusInput
from aligner.training import selection

pytestmark = pytest.mark.usefixtures("use_tiny_encoder")

ROWS = [
    "1,The cat and the dog are here.,我的人不在。,a",
    "2,Zzz!,你是他的人。,b",
    "3,The cat and the dog are here.,,c",
    '4,"The dog, and the cat, are there.",她有了一。,d',
]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "corpus.csv"
    path.write_text("\n".join(["id,en,zh,note", *ROWS, ""]), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("sample", "best", "expected", "side"),
    [("The dog, and the cat, are there.", 2, [0, 3], "source"), ("你是他的人。", 1, [1], "target")],
)
def test_the_nearest_rows_come_out_whole_and_in_order(corpus, run, tmp_path, sample, best, expected, side):
    (tmp_path / "sample.txt").write_text(sample, encoding="utf-8")
    done = run(f"select corpus.csv --sample sample.txt --best {best} -o near.csv")
    written = (tmp_path / "near.csv").read_text(encoding="utf-8-sig").splitlines()
    assert written == ["id,en,zh,note", *(ROWS[index] for index in expected)]
    assert f"Kept {best} of 3 pairs, by their {side} side" in done.stderr


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(scores=st.lists(st.integers(0, 5), min_size=1, max_size=12), best=st.integers(1, 14))
def test_streaming_selects_what_sorting_would(scores, best, tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "SHARD_SIZE", 3)
    monkeypatch.setattr(selection.Domain, "nearness", lambda _, texts: np.array([int(t[-1]) for t in texts]))
    source, output = tmp_path / "corpus.tsv", tmp_path / "near.tsv"
    source.write_text("".join(f"worth {score}\tZeile {row}\n" for row, score in enumerate(scores)))
    selection.select(CorpusInput(source, "en", "de"), output, sample=["This is the sample."], best=best)
    expected = sorted(sorted(range(len(scores)), key=lambda row: -scores[row])[:best])
    with read_corpus(output) as near:
        assert [record.pair.target for record in near] == [f"Zeile {row}" for row in expected]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sample sample.txt --best 0 -o near.csv", "1 or more"),
        ("--sample sample.txt --best 1 -o corpus.csv", "also an input"),
        ("--sample sample.txt --best 1 -o sample.txt", "also an input"),
        ("--sample empty.txt --best 1 -o near.csv", "sample holds no sentence"),
    ],
)
def test_refusals(corpus, run, tmp_path, options, message):
    (tmp_path / "sample.txt").write_text("The cat.")
    (tmp_path / "empty.txt").write_text("\n")
    with pytest.raises(InputError, match=message):
        run(f"select corpus.csv {options}")
