"""Whatever learns from pairs, or stores them, leaves out those that are marked as rejected."""

import pytest

from aligner import InputError, Pair, filter_pairs
from aligner.formats import read_corpus
from aligner.memory import import_corpus, search
from aligner.training.data.preparation import prepare_data
from aligner.translation.glossary import read_glossary

GOOD = ("The ferry leaves at 7 every morning.", "渡轮每天早上7点出发。")
WRONG = ("Take 20 mg daily.", "每天服用50毫克。")


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    (tmp_path / "in.tsv").write_text("".join("\t".join(row) + "\n" for row in [("en", "zh"), GOOD, WRONG]))


def marks(path):
    with read_corpus(path) as corpus:
        return [record.pair.is_rejected for record in corpus]


@pytest.mark.parametrize("extension", ["tsv", "csv", "jsonl", "xlsx", "tmx", "xlf"])
def test_a_memory_takes_no_rejected_pair_in_any_format(run, extension):
    run(f"filter in.tsv --rules-only --all -o all.{extension} --rejected rejected.{extension}")
    assert "Left out 1 marked as rejected" in run(f"memory import main all.{extension}").stderr
    assert not search(WRONG[0]) and search(GOOD[0])
    with pytest.raises(InputError, match="marked as rejected"):
        import_corpus("main", f"rejected.{extension}")
    assert "1 added" in run(f"memory import main all.{extension} --include-rejected").stderr


@pytest.mark.parametrize(
    ("accepted", "reasons", "is_rejected"),
    [
        ("FALSE", "", True),
        ("0", "", True),
        (" No ", "", True),
        ("FALSCH", "low_score, numbers", True),
        ("", "numbers", True),
        ("TRUE", "numbers", False),  # somebody has overruled the filter in a spreadsheet
        ("", "", False),
        ("", "Changed for the new model.", False),
    ],
)
def test_marks_as_spreadsheets_save_them(tmp_path, accepted, reasons, is_rejected):
    (tmp_path / "a.tsv").write_text("en\tzh\tAccepted\tReasons\n" + "\t".join([*WRONG, accepted, reasons]))
    assert marks(tmp_path / "a.tsv") == [is_rejected]


@pytest.mark.parametrize("extension", ["tsv", "jsonl", "xlsx", "tmx", "xlf"])
def test_filtering_again_renews_earlier_marks(run, extension):
    run(f"filter in.tsv --rules-only --all -o all.{extension}")
    again = f"filter all.{extension} --rules-only -o kept.{extension} --rejected rejected.{extension}"
    run(f"{again} --rule numbers=off --rule too_long.max_characters=20")
    assert (marks(f"kept.{extension}"), marks(f"rejected.{extension}")) == ([False], [True])


def test_lexicon_select_and_glossaries_leave_them_out(run, tmp_path, use_tiny_encoder):
    run("filter in.tsv --rules-only --all -o all.tsv")
    (tmp_path / "sample.txt").write_text(WRONG[0])
    for line in ("lexicon all.tsv", "select all.tsv --sample sample.txt --best 2"):
        done = run(line)
        assert "Left out 1 marked" in done.stderr and "daily" not in done.stdout
        assert "Left out" not in run(f"{line} --include-rejected").stderr
    assert [term.source for term in read_glossary("all.tsv")] == [GOOD[0]]


def test_fine_tuning_counts_what_it_leaves_out():
    pairs = [Pair(f"Room {n} is free.", f"{n}号房间空着。", accepted=n % 4 > 0) for n in range(40)]
    data = prepare_data(pairs, None, "en", "zh", 0)
    assert (len(data.train + data.dev), data.left_out) == (30, {"marked as rejected": 10})
    assert not prepare_data(pairs, None, "en", "zh", 0, include_rejected=True).left_out


def test_real_translations_have_a_threshold_of_their_own():
    source, target = "The shop closes early on Sundays.", "Sonntags macht das Geschäft früher zu."
    translated = Pair(source, target, source_translation="Der Laden schließt am Sonntag zeitig.")
    alone = filter_pairs([translated])
    assert 0.66 < alone.pairs[0].score < 0.9 and alone.pairs[0].accepted
    assert "threshold:0.66|" in alone.signature
    assert "threshold:0.9+0.66|" in filter_pairs([translated, ("Good night.", "Gute Nacht.")]).signature
    assert filter_pairs([translated], threshold=0.9).pairs[0].reasons == ["low_score"]
