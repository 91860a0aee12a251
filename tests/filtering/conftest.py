import random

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
