from statistics import median

import pytest

from aligner import InputError
from aligner.formats import read_corpus

SCORED = [
    ("source", "target", "score", "bleu", "cosine", "manhattan", "accepted", "reasons"),
    ("a", "A", 1.0, 0.1, 0.9, 0.5, "true", ""),
    ("b", "B", 0.7, 0.9, 0.1, 0.5, "false", "low_score"),
    ("c", "C", "", "", "", "", "false", "numbers"),
    ("d", "D", 1.5, 0.9, 0.9, 0.5, "false", "incomplete"),
    ("e", "E", 1.2, 0.2, 0.9, 0.5, "true", ""),
    ("f", "F", 1.0, 0.8, 0.4, 0.5, "true", ""),
    ("g", "G", 0.2, 0.1, 0.1, 0.1, "false", "low_score,incomplete"),
]


def verdicts(path):
    with read_corpus(path) as corpus:
        return {r.pair.source: (r.field("accepted"), r.field("reasons")) for r in corpus}


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--threshold 1.2", "e"),
        ("--threshold 0.7", "abef"),
        ("--threshold 0", "abef"),
        ("--best 1", "e"),
        ("--best 2", "ae"),
        ("--best 3", "aef"),
        ("--best 99", "abef"),
        ("--best 99 --threshold 1", "aef"),
        ("--threshold 0.8 --weights bleu=1,cosine=0,manhattan=0", "bf"),
    ],
)
def test_what_is_kept(run, tsv, options, kept):
    tsv(SCORED)
    run(f"cut in.tsv {options} -o kept.tsv --rejected rest.tsv --report page.html")
    assert list(verdicts("kept.tsv").items()) == [(name, ("true", None)) for name in kept]
    assert verdicts("rest.tsv")["c"] == ("false", "numbers")
    assert sorted([*kept, *verdicts("rest.tsv")]) == list("abcdefg")


def test_the_best_by_quality(run, tsv):
    notes = [
        ("quality", "evidence"),
        *((quality, "source:0-1:unmatched") for quality in (9, 8, 9, 9, 1, 8, 9)),
    ]
    tsv([row + added for row, added in zip(SCORED, notes, strict=True)])
    run("cut in.tsv --best 2 --by quality -o kept.jsonl --rejected rest.tsv")
    assert list(verdicts("kept.jsonl")) == ["a", "b"]
    assert verdicts("rest.tsv")["f"] == ("false", "low_quality")
    with read_corpus("kept.jsonl") as corpus:
        assert [(r.number("quality"), r.field("evidence")) for r in corpus][1] == (8, "source:0-1:unmatched")
    assert "\nf\t" in run("cut rest.tsv --threshold 1").stdout
    tsv(SCORED)
    with pytest.raises(InputError, match="no quality"):
        run("cut in.tsv --best 2 --by quality")


@pytest.mark.parametrize("extension", ["csv", "jsonl", "tmx", "xlf"])
def test_a_cut_equals_a_run_at_that_threshold(use_tiny_encoder, run, made_up_pairs, tsv, extension):
    tsv([*made_up_pairs(30), ["one column"]])
    run(f"filter in.tsv --threshold 2 --all -o scored.{extension}")
    with read_corpus(f"scored.{extension}") as corpus:
        middle = median(filter(None, (record.number("score") for record in corpus)))
    run(f"filter in.tsv --threshold {middle} --all -o direct.{extension}")
    run(f"cut scored.{extension} --threshold {middle} --all -o cut.{extension}")
    assert verdicts(f"cut.{extension}") == verdicts(f"direct.{extension}") != verdicts(f"scored.{extension}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cut in.tsv", "say where to cut"),
        ("cut in.tsv --best 0", "1 or more"),
        ("cut --best 1", "needs a file"),
        ("cut in.tsv --threshold 1", "pair 1 has no score"),
    ],
)
def test_refusals(run, tsv, line, message):
    tsv([("Good night.", "Gute Nacht.")])
    with pytest.raises(InputError, match=message):
        run(line)


def test_another_tool_s_scores_into_a_memory(run, tsv):
    tsv([("source", "target", "score"), ("They said that it rained.", "他们说下雨了。", 87)])
    assert '<tuv xml:lang="zh">' in run("cut in.tsv --threshold 50 --output-format tmx").stdout
