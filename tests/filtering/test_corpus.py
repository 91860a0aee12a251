import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import InputError, filter_pairs
from aligner.filtering import corpus
from aligner.filtering.corpus import filter_corpus
from aligner.filtering.criteria import Criteria
from aligner.filtering.outputs import CorpusOutput
from aligner.formats import read_corpus, write_corpus
from aligner.formats.corpus_input import CorpusInput
from aligner.pair import Pair

FERRY = ("The ferry leaves at noon.", "渡船中午出发。")
RAIN = ("It rained all week.", "整个星期都在下雨。")
DOSE = ("Take 20 mg daily.", "每天服用50毫克。")
SHOUTED = ("THE FERRY  LEAVES AT NOON.", FERRY[1])


def text(name):
    return Path(name).read_text("utf-8")


def lines(*rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def read(path):
    with read_corpus(path) as records:
        return [(r.pair.source, r.pair.target, r.field("reasons")) for r in records]


def test_kept_rows_are_unchanged_and_the_rest_have_reasons(run, tsv):
    tsv([(*FERRY, "a"), ("one column",), (*DOSE, "b"), (*SHOUTED, "c"), (*RAIN, "d")])
    result = run("filter in.tsv --rules-only --rejected out.tsv")
    assert result.stdout == lines((*FERRY, "a"), (*RAIN, "d"))
    assert text("out.tsv") == lines(
        ("source", "target", "column3", "reasons"),
        ("one column", "", "", "malformed"),
        (*DOSE, "b", "numbers"),
        (*SHOUTED, "c", "near_duplicate"),
    )
    assert "Kept 2 of 5 pairs (en to zh); rejected 3." in result.stderr
    assert "rules:default" in result.stderr


@pytest.mark.parametrize("extension", ["tsv", "csv", "jsonl.gz", "xlsx", "tmx", "xlf"])
def test_each_format(run, extension):
    with write_corpus(f"in.{extension}", source_lang="en", target_lang="zh") as writer:
        for pair in (FERRY, DOSE, RAIN):
            writer.write(Pair(*pair))
    run(f"filter in.{extension} --rules-only -o kept.{extension} --rejected rest.{extension}")
    assert read(f"kept.{extension}") == [(*FERRY, None), (*RAIN, None)]
    assert read(f"rest.{extension}") == [(*DOSE, "numbers")]


def test_two_files_in_and_out(run, tsv):
    for side, name in enumerate(("in.en", "in.zh")):
        tsv([[pair[side]] for pair in (FERRY, DOSE, RAIN)], name)
    run("filter in.en in.zh --rules-only -o kept.en -o kept.zh")
    assert (text("kept.en"), text("kept.zh")) == tuple(
        f"{a}\n{b}\n" for a, b in zip(FERRY, RAIN, strict=True)
    )
    assert '<tuv xml:lang="zh">' in run("filter in.en in.zh --rules-only --output-format tmx").stdout


def test_standard_input(run):
    row = json.dumps({"source": RAIN[0], "target": RAIN[1], "page": 4}) + "\n"
    assert run("filter --rules-only --input-format jsonl", row * 2).stdout == row


def test_several_corpora_count_as_one(run, tsv):
    tsv([], "a.tsv"), tsv([("en", "zh"), FERRY], "b.tsv"), tsv([("EN", "ZH"), SHOUTED, RAIN], "c.tsv")
    assert run("filter a.tsv b.tsv c.tsv --rules-only").stdout == lines(("en", "zh"), FERRY, RAIN)
    tsv([("zh", "en"), RAIN[::-1]], "d.tsv")
    with pytest.raises(InputError, match=r"d\.tsv differs from b\.tsv"):
        run("filter b.tsv d.tsv --rules-only -o out.tsv")
    assert not Path("out.tsv").exists()


def test_an_empty_corpus(run, tsv):
    tsv([])
    assert "Kept 0 of 0" in run("filter in.tsv --rules-only -o out.tsv --report out.html").stderr
    assert text("out.tsv") == ""


@pytest.mark.parametrize(
    ("name", "rows"), [("test.tsv", [RAIN]), ("test.txt", [RAIN]), ("test.zh", [RAIN[1:]])]
)
def test_test_set(run, tsv, name, rows):
    tsv([FERRY, RAIN]), tsv(rows, name)
    result = run(f"filter in.tsv --rules-only --rule all=off --test-set {name}")
    assert result.stdout == lines(FERRY)
    assert "1  test_overlap" in result.stderr


def test_swapped_columns_are_named(run, tsv):
    tsv([FERRY[::-1], RAIN[::-1]])
    result = run("filter in.tsv --rules-only --source-lang en --target-lang zh")
    assert result.stdout == ""
    assert "the columns look swapped" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o in.tsv", "in.tsv is also an input"),
        ("-o link.tsv", "link.tsv is also an input"),
        ("--rejected ./in.tsv", "also an input"),
        ("--report in.tsv", "also an input"),
        ("--test-set test.tsv -o test.tsv", "also an input"),
        ("-o out.tsv --rejected out.tsv", "named for two outputs"),
        ("--rejected -", "only one output can be standard output"),
        ("-o out.en -o out.zh --all", "no place for scores"),
        ("--scores", "no scores to write"),
        ("-o out.tsv --ray local", "a Ray address is HOST:PORT"),
    ],
)
def test_refusals_lose_nothing(run, tsv, tmp_path, options, message):
    Path("link.tsv").symlink_to(tsv([FERRY, DOSE])), tsv([RAIN], "test.tsv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=message):
        run(f"filter in.tsv --rules-only {options}")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_redirected_input_is_not_overwritten(tsv, monkeypatch):
    path = tsv([FERRY, DOSE])
    with path.open() as stdin, pytest.raises(InputError, match="also an input"):
        monkeypatch.setattr("sys.stdin", stdin)
        filter_corpus("-", path, rules_only=True)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([FERRY, RAIN, DOSE, SHOUTED, ("alone",), ("Hi", ""), ("Hi", "Hi")]), max_size=12)
)
def test_kept_and_rejected_are_the_input(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("split")
    numbered = [("id", "source", "target"), *((str(number), *row) for number, row in enumerate(rows))]
    (folder / "in.tsv").write_text(lines(*numbered), "utf-8")
    output = CorpusOutput(folder / "kept.tsv", folder / "rejected.tsv")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "SHARD_SIZE", 3)
        stats = filter_corpus(folder / "in.tsv", output, rules_only=True).stats
    kept, rest = ([int(line.split("\t")[0]) for line in text(path).splitlines()[1:]] for path in output.files)
    assert sorted(kept + rest) == list(range(len(rows)))
    assert (kept, rest) == (sorted(kept), sorted(rest))
    assert (stats.total, stats.accepted, stats.rejected) == (len(rows), len(kept), len(rest))


def test_verdicts_are_those_of_filter_pairs(use_tiny_encoder, made_up_pairs, tsv, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_SIZE", 16)
    pairs, path, calls = made_up_pairs(60), tmp_path / "all.jsonl", []
    threshold = sorted(pair.score for pair in filter_pairs(pairs).pairs if pair.score)[20] - 1e-3
    expected = filter_pairs(pairs, threshold=threshold)
    result = filter_corpus(
        CorpusInput(tsv(pairs)),
        CorpusOutput(path, all_pairs=True),
        Criteria(threshold=threshold),
        progress=lambda *call: calls.append(call),
    )
    rows = [json.loads(line) for line in text(path).splitlines()]
    assert [row["reasons"] for row in rows] == [pair.reasons for pair in expected.pairs]
    assert [row["score"] for row in rows] == pytest.approx([pair.score for pair in expected.pairs], abs=1e-3)
    assert (result.stats, result.signature) == (expected.stats, expected.signature)
    assert {"low_score", "duplicate", "untranslated"} <= set(result.stats.reasons)
    assert calls == sorted(calls)
    assert set(calls) > {("Filtering", done, 60) for done in (16, 32, 48, 60)}


def test_scores_are_added_on_request(use_tiny_encoder, run, tsv):
    tsv([FERRY])
    options = "--threshold 0 --rule incomplete=off"
    assert run(f"filter in.tsv {options}").stdout == lines(FERRY)
    header, row = run(f"filter in.tsv {options} --scores").stdout.splitlines()
    assert header == "source\ttarget\tscore\tbleu\tcosine\tmanhattan\tquality\tevidence"
    score, bleu, cosine, manhattan = map(float, row.split("\t")[2:6])
    assert score == pytest.approx(0.7 * bleu + 0.9 * cosine + 0.1 * manhattan)


def test_the_summary_names_a_guessed_encoding(run, tmp_path):
    text = "The café is closed.\tLe café est fermé.\nWhere is the school?\tOù est l'école ?\n"
    (tmp_path / "a.tsv").write_text(text, encoding="cp1252")
    assert "a guess; if that is wrong, give --encoding" in run("filter a.tsv --rules-only").stderr
    assert "guess" not in run("filter a.tsv --rules-only --encoding cp1252").stderr
