from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import aligner
from aligner.cli.console import say, say_warnings, showing_progress
from aligner.cli.options.common import Subset
from aligner.cli.options.files import WRITTEN

if TYPE_CHECKING:
    from aligner.filtering.calibration import Labelled, Unlabelled


def calibrate(
    corpus: aligner.CorpusInput,
    criteria: Annotated[aligner.Criteria, Subset(without=("threshold", "fast"))],
    output: Annotated[
        str,
        Option("--output", "-o", help="The settings file to write, for --settings.", show_default="stdout"),
        WRITTEN,
    ] = "-",
    sample: Annotated[int, Option(min=20, help="How many pairs to score where there are no labels.")] = 2000,
) -> None:
    """Find the weights and threshold for pairs labelled good or bad; without labels, a threshold."""
    from aligner.filtering import calibration
    from aligner.filtering.criteria_file import write_settings
    from aligner.formats.streams.writing import check_named_format

    check_named_format(output, ".json")  # now, and not only after the scoring
    with showing_progress() as progress:
        result = calibration.calibrate(corpus, criteria, sample_size=sample, progress=progress)
    lines = _table(result) if isinstance(result, calibration.Labelled) else _suggestion(result)
    (say if output == "-" else print)("\n".join(lines))
    say(f"Signature: {result.signature}")
    say_warnings(result.warnings)
    write_settings(Path(output), result.criteria)


def _table(result: Labelled) -> Iterator[str]:
    yield f"Fitted on {result.fitted_on:,} pairs; measured on {result.held_out:,} others, with the rules."
    yield f"{'':10}  bleu  cosine  manhattan  threshold  precision  recall     F1"
    for trial in result.trials:
        weights, held_out = trial.weights, trial.held_out
        yield (
            f"{trial.name:10}{weights.bleu:6.2f}{weights.cosine:8.2f}{weights.manhattan:11.2f}"
            f"{trial.threshold:11.3f}{held_out.precision:11.3f}{held_out.recall:8.3f}{held_out.f1:7.3f}"
        )
    *_, found, before = result.trials
    if found.held_out.f1 < before.held_out.f1:
        yield "The settings from before did better on the held-out pairs: keep them, or label more pairs."


def _suggestion(result: Unlabelled) -> Iterator[str]:
    yield f"Found no labels, so set {result.scored:,} pairs that pass the rules against their shuffle."
    yield (
        f"A threshold of {result.criteria.threshold:g} keeps {result.corpus_share:.1%} of them, "
        f"and {result.shuffled_share:.1%} of the shuffled pairs."
    )
    yield "Near misses, such as a neighbouring sentence, score above shuffled pairs: labels measure them."
