"""The manual's recipe for a model from two monolingual collections, with the tiny model as the parent."""

import re
from pathlib import Path

import pytest

from aligner import translate
from aligner.formats import read_corpus

MANUAL = Path(__file__).parents[2] / "docs" / "finetuning.md"


@pytest.mark.filterwarnings("ignore:.*sacremoses")
@pytest.mark.usefixtures("one_thread")
def test_the_recipe_runs_as_written(pets, marian_folder, run, tmp_path):
    english, chinese = zip(*pets[:16], strict=True)
    (tmp_path / "english.txt").write_text("\n".join(english[:15]), encoding="utf-8")
    (tmp_path / "chinese.txt").write_text("\n".join(chinese[:0:-1]), encoding="utf-8")
    recipe = re.search(r"## With no parallel text.*?```sh\n(.*?)```", MANUAL.read_text(), re.S)[1]
    for line in re.findall(r"^\s*aligner (.*)", recipe, re.M):
        line = re.sub(r"\bde\b", "zh", line).replace("german", "chinese")
        run(line.replace("t5-small", f"{marian_folder} --steps 400 --learning-rate 0.05 --dropout 0"))

    for file in ("mined.tsv", "zh-en.tsv", "en-zh.tsv"):
        with read_corpus(tmp_path / file) as corpus:
            assert len(list(corpus)) >= 5
    served = translate(list(english), source_lang="en", target_lang="zh", model="en-zh").translation
    assert sum(found == wanted for found, wanted in zip(served, chinese, strict=True)) >= len(english) / 2
