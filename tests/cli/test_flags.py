"""Commands get their flags from the library's types."""

import subprocess
import sys
from typing import Annotated

import pytest
from pydantic import Field
from typer import Typer
from typer.testing import CliRunner

from aligner import AlignOptions, CorpusInput, Criteria, InputError, TrainingOptions
from aligner.cli.options.common import Subset
from aligner.cli.registering import register


class Stricter(Criteria):
    max_words: int = Field(default=50, description="The longest side")


def call(hint, line):
    """What a command with one parameter of this type is given, and its output."""
    given = []

    def command(value: hint):
        given.append(value)

    app = Typer(add_completion=False)
    app.callback()(lambda: None)  # so that the app is a group, as `aligner` is
    register(app, command)
    result = CliRunner().invoke(app, f"command {line}", catch_exceptions=False)
    return given[0] if given else None, result.output


@pytest.mark.parametrize(
    ("hint", "line", "expected"),
    [
        (Criteria, "", Criteria()),
        (Criteria, "--threshold 0 --fast", Criteria(threshold=0, fast=True)),
        (Criteria, "--weights bleu=0.5", Criteria.of(weights={"bleu": 0.5})),
        (Criteria, "--rule all=off", Criteria.of(rules=False)),
        (Stricter, "--max-words 9", Stricter(max_words=9)),
        (AlignOptions, "--method fusion --target-lang zh", AlignOptions(method="fusion", target_lang="zh")),
        (CorpusInput, "a.txt --columns 'en, zh'", CorpusInput(["a.txt"], columns=["en", "zh"])),
    ],
)
def test_flags_build_the_type(hint, line, expected):
    assert call(hint, line)[0] == expected


def test_a_new_field_is_described_in_the_help():
    assert "The longest side." in call(Stricter, "--help")[1]


def test_only_typed_flags_count_as_set():
    assert call(TrainingOptions, "--freeze-layers 0")[0].model_fields_set == {"freeze_layers"}


def test_flags_override_a_settings_file(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"threshold": 1.1, "fast": true, "weights": {"bleu": 0.2}, "bleu_model": "mine"}')
    found, _ = call(Criteria, f"--settings '{path}' --weights cosine=1 --no-fast")
    assert found == Criteria.of(threshold=1.1, weights={"bleu": 0.2, "cosine": 1}, bleu_model="mine")


@pytest.mark.parametrize("subset", [Subset(only=("weights",)), Subset(without=("fast",))])
def test_a_subset_lacks_the_other_flags(subset):
    assert call(Annotated[Criteria, subset], "--weights bleu=1")[0].weights.bleu == 1
    assert "No such option" in call(Annotated[Criteria, subset], "--fast")[1]


def test_a_bad_value_names_its_field():
    with pytest.raises(InputError, match="min_confidence"):
        call(AlignOptions, "--min-confidence 2")


def test_the_list_of_commands_does_not_load_the_library():
    program = (
        "import sys; from aligner.cli.main import app; app(['--help'], standalone_mode=False); "
        "assert not {'pydantic', 'numpy'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "calibrate" in done.stdout
