"""The table with the real default encoder, and its file alone."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from aligner.embedding import word_table
from aligner.embedding.loading import load_encoder
from aligner.embedding.word_file import WordFile
from aligner.embedding.word_splitting import split_words
from aligner.embedding.word_table import load_word_table

TEXTS = [
    "Wilhelmina sold 12345 pears.",
    "",
    "我们在房子后面种了苹果树。",
    "pears, \ud800 pears",
    "ประเทศที่จน",
    " \u200b",
]


@pytest.fixture
def empty_table(tmp_path, monkeypatch):
    def empty_table(name):
        monkeypatch.setattr(word_table, "cache_folder", lambda *_: tmp_path / name)
        return load_word_table()

    return empty_table


def vectors(found):
    return [found.vectors[found.rows_of(text)].tolist() for text in range(len(found))]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Call 0123456789, x86!", ["Call", "0123", "4567", "89", ",", "x", "86", "!"]),
        ("我们用Python编程。", ["我们", "用", "Python", "编程", "。"]),
        ("コーヒーを", ["コーヒー", "を"]),
        ("cafe\u0301 Dampf\u00adschiff", ["café", "Dampfschiff"]),
        ("a" * 50, ["a" * 40, "a" * 10]),
    ],
)
def test_words(text, words):
    assert split_words(text, load_encoder().tokenizer) == words


def test_vectors_depend_neither_on_the_table_nor_on_other_texts(empty_table, monkeypatch):
    table = empty_table("together")
    together = vectors(table.look_up(TEXTS))
    assert [bool(rows) for rows in together] == [True, False, True, True, True, False]
    assert [vectors(empty_table(f"alone{n}").look_up([text]))[0] for n, text in enumerate(TEXTS)] == together
    monkeypatch.delattr(word_table, "first_layers")  # A full table needs no model.
    assert vectors(table.look_up(TEXTS[::-1])) == together[::-1]
    assert np.allclose(table.look_up(TEXTS).sums()[0], np.sum(together[0], axis=0), atol=1e-4)


def test_the_file_is_private_and_holds_no_text(empty_table, tmp_path):
    empty_table("words").look_up(TEXTS)
    [file] = (tmp_path / "words").iterdir()
    assert file.stat().st_mode & 0o077 == 0
    assert not any(word.encode() in file.read_bytes() for word in ("Wilhelmina", "pears", "房子"))


def value(key):
    return key.to_bytes(8) * 50


def test_a_full_file_drops_its_oldest_words(tmp_path):
    file = WordFile(tmp_path / "words", max_bytes=300_000)
    for start in range(0, 3000, 100):
        file.write({key: value(key) for key in range(start, start + 100)})
    kept = file.read(range(3000))
    assert 300 < len(kept) < 750 and kept == {key: value(key) for key in range(3000 - len(kept), 3000)}
    assert (tmp_path / "words").stat().st_size < 400_000


def test_a_damaged_file_is_begun_again(tmp_path):
    (tmp_path / "words").write_bytes(b"no database" * 5000)
    file = WordFile(tmp_path / "words", 2**20)
    assert file.read([1]) == {}
    file.write({1: b"a"})
    assert file.read([1]) == {1: b"a"}


def test_a_file_that_cannot_be_written_only_warns_once(tmp_path, caplog):
    (tmp_path / "cache").touch()
    file = WordFile(tmp_path / "cache/words", 2**20)
    file.write({1: b"a"})
    assert file.read([1]) == {} and len(caplog.records) == 1


WRITE_FOR_EVER = """
import itertools, pathlib, sys, time
from aligner.embedding.word_file import WordFile
for start in itertools.count(10_000, 500):
    values = {key: key.to_bytes(8) * 50 for key in range(start, start + 500)}
    WordFile(pathlib.Path(sys.argv[1]), 2**30).write(values)
    time.sleep(0.005)
"""


def test_writers_share_the_file_and_a_killed_one_spoils_nothing(tmp_path):
    file = WordFile(tmp_path / "words", 2**30)
    other = subprocess.Popen([sys.executable, "-c", WRITE_FOR_EVER, tmp_path / "words"])
    try:
        while other.poll() is None and not file.read([10_000]):
            time.sleep(0.02)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda key: file.write({key: value(key), 0: value(0)}), range(12)))
    finally:
        other.kill()
        other.wait()
    found = file.read(range(100_000))
    assert found.keys() >= {*range(12), 10_000} and all(found[key] == value(key) for key in found)
