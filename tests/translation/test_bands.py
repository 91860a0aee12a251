"""`finetune --length-bands`."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import TrainingOptions, export_model, finetune, import_model, model_summary, translate
from aligner.training.data.examples import LONGEST_TOKENS
from aligner.training.runs import bands
from aligner.translation.models.bands import bands_in
from aligner.translation.models.engine import Engine
from aligner.translation.models.registry import find

pytestmark = [pytest.mark.filterwarnings("ignore:.*sacremoses")]

EN_ZH = {"source_lang": "en", "target_lang": "zh"}
BRIEFLY = TrainingOptions(steps=20, learning_rate=0.02, dropout=0, length_bands=2)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(1, 300), min_size=1), st.integers(2, 8))
def test_each_length_that_is_trained_on_has_one_band(lengths, count):
    found = bands.bands_of(lengths, count)
    assert 1 <= len(found) <= count
    assert all(sum(band.holds(length) for band in found) == 1 for length in range(1, LONGEST_TOKENS + 1))


def train(pets, **arguments):
    return finetune(pets[1:-1], dev=[pets[0], pets[-1]], name="pets", options=BRIEFLY, **EN_ZH | arguments)


def served_bands(name="pets"):
    return sorted(bands_in(find(name).folder / "int8"))


@pytest.fixture
def chrf_of_bands(monkeypatch):
    """Set each band's chrF in turn, beside 50 for the common model."""
    score = bands.score

    def set_to(*figures):
        left = iter([each for figure in figures for each in (50, figure)])
        monkeypatch.setattr(bands, "score", lambda *given: replace(score(*given), chrf=next(left)))

    return set_to


@pytest.mark.usefixtures("hub", "one_thread")
def test_a_band_serves_its_lengths_only_if_it_beats_the_common_model(
    pets, chrf_of_bands, monkeypatch, tmp_path
):
    chrf_of_bands(50, 51)
    result = train(pets)
    [band] = served_bands()
    assert band.longest == LONGEST_TOKENS
    assert "dropped, chrF 50.00 -> 50.00; " in result.report.training["length_bands"]
    assert "kept, chrF 50.00 -> 51.00 |" in result.card.read_text()

    export_model("pets", tmp_path / "pets.zip")
    import_model(tmp_path / "pets.zip", name="copy")
    assert served_bands("copy") == [band]
    served = find("copy").folder / "int8"
    assert (served / "model.bin").read_bytes() != (served / band.folder_name / "model.bin").read_bytes()

    asked, decode = {}, Engine.translate_batch

    def noting(engine, texts, *rest):
        asked.setdefault(engine, set()).update(texts)
        return decode(engine, texts, *rest)

    monkeypatch.setattr(Engine, "translate_batch", noting)
    short, long = [source for source, _ in pets[:2]], [source for source, _ in pets[-2:]]
    assert translate([*short, *long], model="copy", **EN_ZH).model == "copy"
    assert sorted(asked.values(), key=lambda texts: len(min(texts))) == [set(short), set(long)]


@pytest.mark.usefixtures("hub", "one_thread")
def test_a_band_that_the_dev_set_cannot_judge_is_dropped(pets, run, tmp_path):
    for name, pairs in (("train", pets[1:]), ("dev", pets[:1])):
        (tmp_path / f"{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
    run("finetune train.tsv --dev dev.tsv --steps 2 --name pets --length-bands 2")
    assert model_summary("pets").training["length_bands"].endswith("256 tokens: dropped, for lack of pairs")
    assert all(band.longest < LONGEST_TOKENS for band in served_bands())


@pytest.mark.usefixtures("hub", "one_thread")
def test_a_run_that_is_cut_off_in_a_band_does_not_train_the_common_model_again(pets):
    steps = []

    def progress(stage, done, total):
        if stage == "training":
            steps.append((done, total))
            if steps[20:] == [(1, 5)]:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(pets, progress=progress)
    train(pets, progress=progress)
    assert [total for _, total in steps[21:]] == [5] * 10


def test_the_option_leaves_unfinished_runs_their_recipe():
    assert repr(TrainingOptions(length_bands=3)) == repr(TrainingOptions())
