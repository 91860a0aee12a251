import random
import sys

import pytest

_WORDS = {
    "the": "die", "house": "Haus", "green": "grüne", "water": "Wasser", "children": "Kinder",
    "with": "mit", "never": "niemals", "garden": "Garten", "and": "und", "sleep": "schlafen",
    "their": "ihre", "window": "Fenster", "morning": "Morgen", "should": "sollten", "bread": "Brot",
}  # fmt: skip


@pytest.fixture(scope="session")
def made_up_pairs():
    """English and German, word for word. Of every ten, one is a copy and one repeats an earlier pair."""

    def made_up_pairs(count):
        chance, pairs = random.Random(0), []
        for index in range(count):
            words = chance.sample(sorted(_WORDS), 7)
            source, target = " ".join(words), " ".join(map(_WORDS.get, words))
            pairs.append(
                {3: (source, source), 7: index and pairs[index // 2]}.get(index % 10, (source, target))
            )
        return pairs

    return made_up_pairs


@pytest.fixture
def tsv(tmp_path):
    def tsv(rows, name="in.tsv"):
        path = tmp_path / name
        path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
        return path

    return tsv


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-c", "from aligner.cli.main import main; main()"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command line, in this process and in the test's folder. Errors are raised."""
    from typer.testing import CliRunner

    from aligner.cli.main import app

    monkeypatch.chdir(tmp_path)
    return lambda line, stdin=None: CliRunner().invoke(app, line.split(), stdin, catch_exceptions=False)
