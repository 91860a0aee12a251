import pickle

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from aligner.formats import CORPUS_FORMATS, read_corpus, write_corpus
from aligner.pair import Pair

AWKWARD = [
    "\t",
    "\n",
    "\r",
    '"',
    "'",
    ",",
    ";",
    "=",
    "-",
    "<b>",
    "&",
    "]]>",
    " ",
    "\x0b",
    "\x02",
    "\u2028",
    "_x000B_",
]
TEXT = st.lists(st.sampled_from([*AWKWARD, "a", "好", "😀", "en", "1"]), max_size=6).map("".join)
SCORES = {"score": 1.25, "bleu": None, "accepted": False, "reasons": ["copy", "too_long"]}


@pytest.mark.parametrize("format", CORPUS_FORMATS)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(pairs=st.lists(st.tuples(TEXT.filter(str.strip), TEXT), max_size=4))
@example(pairs=[("".join(AWKWARD), "".join(reversed(AWKWARD)))])
@example(pairs=[('"Go."', '"Geh."')] * 3)
def test_text_reads_back_the_same(tmp_path_factory, texts, format, pairs):
    if format == "tsv":
        pairs = [tuple(text.translate({9: " ", 10: " ", 13: " "}) for text in pair) for pair in pairs]
    path = tmp_path_factory.mktemp("corpus") / "file"
    with write_corpus(path, format=format, source_lang="en", target_lang="zh") as writer:
        for pair in pairs:
            writer.write(Pair(*pair))
    assert texts(path, format=format) == pairs


@pytest.mark.parametrize("format", CORPUS_FORMATS)
def test_scores_read_back_and_can_be_replaced(tmp_path, records, format):
    scored, again = tmp_path / "scored", tmp_path / "again"
    pair = Pair("house", "Haus", id="a 1", source_translation="Gebäude")
    with write_corpus(scored, format=format, fields=["id", "source_translation", *SCORES]) as writer:
        writer.write(pair, SCORES)
    with (
        read_corpus(scored, format=format) as corpus,
        write_corpus(again, format=format, like=corpus, fields=["accepted", "reasons"]) as writer,
    ):
        [record] = corpus
        writer.write(record, {"accepted": True, "reasons": []})
    assert [record.field(name) for name in SCORES] == ["1.25", None, "false", "copy,too_long"]
    [record] = records(again, format=format)
    assert [record.field(name) for name in SCORES] == ["1.25", None, "true", None]
    assert (record.pair, record.number("score")) == (pair, 1.25)


@pytest.mark.parametrize("format", CORPUS_FORMATS)
def test_kept_and_rejected_add_up_to_the_input(tmp_path, texts, format):
    pairs = [(f"sentence {n}", f"Satz {n}") for n in range(1100)]  # more than any reader looks ahead
    with write_corpus(tmp_path / "all", format=format) as writer:
        for pair in pairs:
            writer.write(Pair(*pair))
    with (
        read_corpus(tmp_path / "all", format=format) as corpus,
        write_corpus(tmp_path / "kept", format=format, like=corpus) as kept,
        write_corpus(tmp_path / "rejected", format=format, like=corpus, fields=["reasons"]) as rejected,
    ):
        for index, record in enumerate(corpus):
            (rejected if index % 2 else kept).write(pickle.loads(pickle.dumps(record)), SCORES)
    assert texts(tmp_path / "kept", format=format) == pairs[::2]
    assert texts(tmp_path / "rejected", format=format) == pairs[1::2]


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx", "b.tmx", "b.xlf"])
def test_ids_and_languages_cross_formats(save, copy, records, tmp_path, name):
    source = save("a.jsonl", '{"id": "x7", "en-GB": "house", "de": "Haus"}\n')
    assert records(copy(source, tmp_path / name))[0].pair == Pair("house", "Haus", "x7")
    assert name in ("b.csv", "b.xlsx") or '"en-GB"' in (tmp_path / name).read_text()


@pytest.mark.parametrize(
    ("name", "carried"), [("a.tsv", [True, True]), ("a.tmx", [False, False]), ("a.xlf", [True, False])]
)
def test_writers_say_which_one_sided_links_they_carry(tmp_path, name, carried):
    with write_corpus(tmp_path / name) as writer:
        assert [writer.can_carry(Pair("a", "")), writer.can_carry(Pair("", "b"))] == carried
