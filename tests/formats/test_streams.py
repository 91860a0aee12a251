import gzip
import io
import os
import random
import stat
import subprocess
import sys
import threading

import pytest

from aligner.errors import InputError
from aligner.formats import open_output, read_corpus, read_lines, write_corpus
from aligner.formats.corpus_input import CorpusInput
from aligner.pair import Pair

PAIRS = [
    ("The weather is fine today.", "今天天氣很好，我們去公園散步。"),
    ("Thank you for the help.", "謝謝你的幫助。"),
]
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "gb18030", "big5"]
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_encodings_and_line_endings_give_the_same_text(save, texts, encoding, ending):
    path = save("a.tsv", TSV.replace("\n", ending), encoding)
    assert texts(path) == PAIRS
    assert read_lines(path) == TSV.splitlines()


def test_a_given_encoding_overrides_the_guess(save, texts):
    assert texts(save("a.tsv", "a\tÃ©\n", "cp1252"), encoding="cp1252") == [("a", "Ã©")]
    for name in ("klingon", "hex"):
        with pytest.raises(InputError, match="unknown encoding"):
            texts(save("a.tsv", TSV), encoding=name)


def test_utf8_after_a_long_ascii_start(save, texts):
    assert texts(save("a.tsv", f"{'word ' * 100}\tWort\n" * 2100 + TSV))[-2:] == PAIRS


@pytest.mark.parametrize("rows_before", [1, 3000])
def test_one_bad_byte_costs_one_row_and_is_written_back(save, texts, copy, tmp_path, rows_before):
    path = save("a.tsv", TSV.encode() * rows_before + b"bad \xff\tbyte\n" + TSV.encode())
    assert texts(path) == [*PAIRS * rows_before, ("bad \udcff", "byte"), *PAIRS]
    assert copy(path, tmp_path / "b.tsv").read_bytes() == path.read_bytes()


def test_only_line_feeds_end_the_lines_of_two_files(save, texts, copy, tmp_path):
    odd = "a\rb\u2028c\x85d\x0ce\tf"
    paths = [save("a.en", f"{odd}\n\nlast\n"), save("a.de", "eins\r\n\r\nletzte\r\n\r\n")]
    assert texts(paths) == [(odd, "eins"), ("", ""), ("last", "letzte")]
    assert copy(paths, [tmp_path / "b.en", tmp_path / "b.de"])[0].read_bytes() == paths[0].read_bytes()


def test_unequal_line_counts_are_refused_on_opening(save):
    paths = [save("a.en", "a\n" * 900), save("a.de", "b\n" * 899)]
    with pytest.raises(InputError, match=r"a\.en has 900 lines and .*a\.de has 899"), read_corpus(paths):
        pass


def test_unequal_line_counts_in_a_pipe_leave_no_output(save, copy, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a\n" * 900)))
    with pytest.raises(InputError, match="standard input has 900 lines"):
        copy(["-", save("a.de", "b\n" * 899)], tmp_path / "out.tsv")
    assert os.listdir(tmp_path) == ["a.de"]  # noqa: PTH208


@pytest.mark.parametrize("names", [["a.tsv"], ["a.en", "a.de"]])
def test_tabs_and_line_breaks_in_a_segment_leave_one_row(tmp_path, texts, names):
    paths = [tmp_path / name for name in names]
    with write_corpus(paths) as writer:
        writer.write(Pair("a\tb\nc", "d\r\ne"))
    assert texts(paths) == [("a b c", "d e")]


@pytest.mark.parametrize("name", ["a.tsv.gz", "a.TMX.GZ", "a.jsonl.xz", "a.csv.zst", "a.xlsx.bz2", "a.xlsx"])
def test_compressed_output_reads_back_and_ignores_the_clock(save, copy, texts, tmp_path, name, monkeypatch):
    source = save("in.tsv", TSV)
    first = copy(source, tmp_path / name).read_bytes()
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert copy(source, tmp_path / f"other-{name}").read_bytes() == first
    assert texts(tmp_path / name) == PAIRS
    assert first.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"(\xb5/\xfd", b"BZh", b"PK"))


def test_a_cut_off_archive_is_an_error(save, texts):
    with pytest.raises(InputError, match="damaged or cut off"):
        texts(save("a.tsv.gz", gzip.compress(TSV.encode() * 9000)[:-30]))


def test_standard_streams_work_without_loading_other_formats():
    program = (
        "import sys; from aligner.formats import *\n"
        "with read_corpus('-') as corpus, write_corpus('-', like=corpus) as writer:\n"
        "    for record in corpus: writer.write(record)\n"
        "assert not {'lxml', 'openpyxl', 'pdfminer', 'pysubs2'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=gzip.compress(TSV.encode()), capture_output=True
    )
    assert (done.stdout.decode(), done.stderr) == (TSV, b"")


def test_named_pipes_are_read_and_written_in_place(tmp_path, texts):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)

    def feed():
        with write_corpus(pipe) as writer:
            for pair in PAIRS:
                writer.write(Pair(*pair))

    threading.Thread(target=feed, daemon=True).start()
    assert texts(pipe) == PAIRS
    assert stat.S_ISFIFO(pipe.stat().st_mode)


def test_output_appears_whole_or_not_at_all(save, tmp_path):
    final = save("out.html", "old")
    final.chmod(0o600)
    save(".out.html.partial", "left by a killed run")
    with pytest.raises(KeyError), open_output(final) as stream:
        stream.write(b"half")
        raise KeyError
    assert (list(tmp_path.iterdir()), final.read_text()) == ([final], "old")
    with open_output(final) as stream:
        stream.write(b"new")
        assert final.read_text() == "old"
    assert (list(tmp_path.iterdir()), final.read_text()) == ([final], "new")
    assert stat.S_IMODE(final.stat().st_mode) == 0o600


def test_a_run_does_not_publish_the_partial_file_of_another(tmp_path):
    partial = tmp_path / ".out.tsv.partial"
    with pytest.raises(InputError, match="another run"), open_output(tmp_path / "out.tsv"):
        partial.unlink()
        partial.write_text("theirs")
    assert list(tmp_path.iterdir()) == [partial]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a.docx"], "cannot tell the format"),
        (["missing/a.tsv"], "cannot write"),
        (["a.en", "a.en"], "two outputs"),
        (["a.tmx", "b.tmx"], "one language each"),
    ],
)
def test_a_bad_output_fails_on_opening(tmp_path, names, message):
    with pytest.raises(InputError, match=message), write_corpus([tmp_path / name for name in names]):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("names", "format"),
    [(["a.tmx"], "csv"), (["a.docx"], "tsv"), (["a.csv.gz"], "tsv"), (["a.docx", "b.docx"], None)],
)
def test_a_name_that_promises_another_format_is_refused(tmp_path, names, format):
    paths = [tmp_path / name for name in names]
    with pytest.raises(InputError, match="as its name says"), write_corpus(paths, format=format):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "format"), [("a.xlf", "xliff2"), ("a.txt", "csv"), ("a.en-zh", "tmx")])
def test_a_name_that_promises_no_other_format_takes_the_one_given(tmp_path, texts, name, format):
    with write_corpus(tmp_path / name, format=format, source_lang="en", target_lang="zh") as writer:
        writer.write(Pair(*PAIRS[0]))
    assert texts(tmp_path / name, format=format) == PAIRS[:1]


@pytest.mark.parametrize(
    ("saved", "given", "is_guess"),
    [("utf-8", None, False), ("utf-16", None, False), ("big5", "big5", False), ("big5", None, True)],
)
def test_a_guessed_encoding_is_told_for_any_of_the_files(save, saved, given, is_guess):
    for suffix in ("txt", "tsv"):  # two files of a language each, and two corpora
        paths = [save(f"a.{suffix}", "a\tb\nc\td\n"), save(f"b.{suffix}", TSV, saved)]
        with CorpusInput(paths, encoding=given).open() as corpus:
            list(corpus)
            assert bool(corpus.guessed_encoding) == is_guess


@pytest.mark.parametrize("size", [100, 5000])
@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "xlsx", "tmx", "xlf", "txt", "html", "srt", "pdf"])
def test_binary_junk_is_refused(save, texts, suffix, size):
    read = read_lines if suffix in ("txt", "html", "srt", "pdf") else texts
    for seed in range(3):
        with pytest.raises(InputError):
            read(save(f"a.{suffix}", random.Random(seed).randbytes(size)))
