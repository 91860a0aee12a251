import signal
import subprocess
import time

import pytest

from aligner.filtering import corpus
from aligner.filtering.corpus import filter_corpus
from aligner.filtering.criteria import Criteria
from aligner.formats.corpus_input import CorpusInput

pytestmark = pytest.mark.usefixtures("use_tiny_encoder")


def test_a_killed_run_goes_on_to_the_same_bytes(run, command, made_up_pairs, tsv, tmp_path):
    tsv(made_up_pairs(3000))
    line = "filter in.tsv --threshold 1.5 --scores -o {0}.tsv --rejected {0}.jsonl --report {0}.html"
    run(line.format("plain"))

    with subprocess.Popen([*command, *line.format("killed").split()]) as process:
        while not any(path.stat().st_size for path in tmp_path.glob(".killed.tsv.checkpoints/*")):
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert not list(tmp_path.glob("killed*"))
    assert not any("Wasser" in path.read_text() for path in tmp_path.glob(".killed.tsv.checkpoints/*"))

    assert "verdicts from an interrupted run" in run(line.format("killed")).stderr
    for extension in ("tsv", "jsonl", "html"):
        assert (tmp_path / f"killed.{extension}").read_bytes() == (
            tmp_path / f"plain.{extension}"
        ).read_bytes()
    assert not list(tmp_path.glob(".*"))


def interrupt(stage, done, total):
    if done == 30:
        raise KeyboardInterrupt


@pytest.fixture
def interrupted(made_up_pairs, tsv, tmp_path, monkeypatch):
    """Forty pairs, of which three shards of ten were judged."""
    monkeypatch.setattr(corpus, "SHARD_SIZE", 10)
    pairs = made_up_pairs(40)
    for output in (tmp_path / "out.tsv", "-"):
        with pytest.raises(KeyboardInterrupt):
            filter_corpus(tsv(pairs), output, progress=interrupt)
    return pairs


@pytest.mark.parametrize(
    ("criteria", "target_lang", "resumed"),
    [
        ({}, None, 30),
        ({"threshold": 0.9000001}, None, 0),
        ({"weights": {"bleu": 0.5}}, None, 0),
        ({"rules": {"numbers": False}}, None, 0),
        ({}, "nl", 0),
    ],
)
def test_other_settings_reuse_nothing(interrupted, tmp_path, criteria, target_lang, resumed):
    source = CorpusInput(tmp_path / "in.tsv", target_lang=target_lang)
    assert filter_corpus(source, tmp_path / "out.tsv", Criteria.of(**criteria)).resumed == resumed


def test_changed_or_damaged_shards_are_judged_again(interrupted, tsv, tmp_path):
    first = min(tmp_path.glob(".out.tsv.checkpoints/*"), key=lambda path: path.stat().st_mtime_ns)
    first.write_bytes(first.read_bytes()[:-5])
    interrupted[29] = (interrupted[29][0] + "!", interrupted[29][1])
    assert filter_corpus(tsv(interrupted), tmp_path / "out.tsv").resumed == 10


def test_a_run_to_standard_output_goes_on_too(interrupted, tmp_path):
    assert filter_corpus(tmp_path / "in.tsv", "-").resumed == 30
    assert not list((tmp_path / "home/checkpoints").iterdir())
