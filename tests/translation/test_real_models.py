"""The catalog's models on their real weights, wherever those can be downloaded."""

from functools import cache

import pytest

from aligner import TrainingOptions, finetune, translate
from aligner.runtime.model_cache import one_line
from aligner.translation.models.catalog import catalog
from aligner.translation.models.conversion import download

SENTENCES = {
    "en": [
        "The cat is sleeping in the garden.",
        "Please write to jo@example.org before 12 May.",
        "My brother bought a new bicycle yesterday.",
        "We drink tea every morning.",
    ],
    "zh": [
        "猫正在花园里睡觉。",
        "请在5月12日之前写信给jo@example.org。",
        "我哥哥昨天买了一辆新自行车。",
        "我们每天早上都喝茶。",
    ],
    "de": [
        "Die Katze schläft im Garten.",
        "Bitte schreiben Sie vor dem 12. Mai an jo@example.org.",
        "Mein Bruder hat gestern ein neues Fahrrad gekauft.",
        "Wir trinken jeden Morgen Tee.",
    ],
}
CAT = {"en": "cat", "zh": "猫", "de": "Katze"}
TRAINABLE = [("opus-mt-en-zh", "en", "zh"), ("opus-mt-zh-en", "zh", "en"), ("t5-small", "en", "de")]


@cache
def obstacle(name):
    try:
        download(catalog()[name])
    except Exception as error:
        return f"{name} cannot be downloaded here: {one_line(error)}"


@pytest.fixture
def name(request):
    if reason := obstacle(request.param):
        pytest.skip(reason)
    return request.param


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [*TRAINABLE, ("quickmt-en-zh", "en", "zh"), ("quickmt-zh-en", "zh", "en")],
    indirect=["name"],
)
def test_serving(name, source, target):
    result = translate(SENTENCES[source], source_lang=source, target_lang=target, model=name)
    assert result.untranslated == ()
    assert CAT[target] in result.translation[0]
    assert "jo@example.org" in result.translation[1] and "12" in result.translation[1]


@pytest.mark.parametrize(("name", "source", "target"), TRAINABLE, indirect=["name"])
def test_a_short_fine_tuning_learns_its_pairs_and_forgets_no_others(name, source, target):
    dev, *pairs = zip(SENTENCES[source], SENTENCES[target], strict=True)
    languages = {"source_lang": source, "target_lang": target}
    finetune(
        pairs, dev=[dev], name="tuned", base=name, options=TrainingOptions(steps=8, dropout=0), **languages
    )
    cat, *learned = translate(SENTENCES[source], model="tuned", **languages).translation
    assert CAT[target] in cat
    assert sum(found == wanted for found, (_, wanted) in zip(learned, pairs, strict=True)) >= 2
