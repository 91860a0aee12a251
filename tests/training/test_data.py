import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.errors import InputError
from aligner.pair import Pair
from aligner.training.data.examples import Example, in_batches, placeholder_lessons
from aligner.training.data.preparation import prepare_data
from aligner.training.network.schedule import plan, usual_pace
from aligner.training.options import TrainingOptions
from aligner.translation.models.families import T5

ENGLISH = "The committee met on Monday to discuss the budget for the schools."
GERMAN = "Der Ausschuss traf sich am Montag, um über das Geld für die Schulen zu sprechen."

quick = settings(max_examples=30, derandomize=True, deadline=None)


@quick
@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30), st.booleans()), max_size=80), st.integers(0, 9)
)
def test_dev_shares_no_sentence_with_training_and_every_pair_is_counted(rows, seed):
    pairs = [Pair(f"SOURCE {a}!" if loud else f"source {a}", f"target {b}") for a, b, loud in rows]
    pairs += [Pair("one", "eins"), Pair("two", "zwei"), Pair("three", " ")]
    data = prepare_data(pairs, None, "en", "de", seed)

    def sentences(pairs):
        return {text.lower().strip("!") for pair in pairs for text in (pair.source, pair.target)}

    assert data.dev
    assert not sentences(data.dev) & sentences(data.train)
    assert len(data.train) + len(data.dev) + data.left_out.total() == len(pairs)


def test_a_given_dev_set_is_taken_out_of_training():
    pairs = [Pair("Good night!", "Gute Nacht"), Pair("Hi", "Hallo"), Pair("Yes", "Ja")]
    data = prepare_data(pairs, [Pair("good  night", "Schlaf gut"), Pair("Hello", "Hallo")], "en", "de", 0)
    assert data.train == [Pair("Yes", "Ja")]
    assert data.left_out == {"sharing a sentence with the dev set": 2}


@pytest.mark.parametrize("seed", range(3))
def test_synthetic_pairs_leave_the_dev_set_as_it_is_and_cannot_leak_it(seed):
    real = [Pair(f"real {number}", f"echt {number}") for number in range(40)]
    made = [Pair(f"made {number}", f"echt {number}") for number in range(100)]
    alone, both = (prepare_data(real, None, "en", "de", seed, extra) for extra in (None, made))
    assert both.dev == alone.dev
    held_out = {pair.target for pair in both.dev}
    assert set(both.train) == {pair for pair in real + made if pair.target not in held_out}


def test_synthetic_pairs_that_run_the_other_way_are_refused():
    with pytest.raises(InputError, match="synthetic corpus, the columns look swapped"):
        prepare_data([Pair(ENGLISH, GERMAN)], None, "en", "de", 0, [Pair(GERMAN, ENGLISH)])


@pytest.mark.parametrize(
    ("lang", "expected"), [("zh-CN", {"我们读书", "猫在睡觉"}), ("zh-TW", {"我們讀書", "貓在睡覺"})]
)
def test_chinese_targets_are_put_into_one_script(lang, expected):
    data = prepare_data(
        [Pair("We read", "我們讀書"), Pair("The cat sleeps", "猫在睡觉")], None, "en", lang, 0
    )
    assert {pair.target for pair in data.train + data.dev} == expected


@pytest.mark.parametrize(
    ("pairs", "dev", "langs", "message"),
    [
        ([Pair("", "x")], None, ("en", "de"), "corpus holds no pair"),
        ([Pair(ENGLISH, GERMAN)], [], ("en", "de"), "dev set holds no pair"),
        ([Pair(ENGLISH, GERMAN)], None, ("en", "de"), "No pair is left"),
        ([Pair(GERMAN, ENGLISH)], None, ("en", "de"), "in the corpus, the columns look swapped"),
        ([Pair(ENGLISH, GERMAN)], [Pair(GERMAN, ENGLISH)], (None, None), "dev set, the columns look swapped"),
        ([Pair(ENGLISH, ENGLISH)], None, (None, None), "reads as en to en"),
        ([Pair("1", "2")], None, (None, None), "reads as und to und"),
    ],
)
def test_refusals(pairs, dev, langs, message):
    with pytest.raises(InputError, match=message):
        prepare_data(pairs, dev, *langs, 0)


def test_placeholder_lessons_hide_what_both_sides_share():
    pairs = [Pair("Hello", "你好"), Pair("Tom has 12 cats, Tomas has 1.", "Tom有12只猫，托马斯有一只。")]
    assert placeholder_lessons(pairs) == [Pair("X2 has X1 cats, Tomas has 1.", "X2有X1只猫，托马斯有一只。")]


@quick
@given(st.lists(st.tuples(st.integers(1, 60), st.integers(1, 60)), min_size=1, max_size=100))
def test_batches_hold_each_example_once_within_the_budget(lengths):
    examples = [Example([index] * source, [index] * target) for index, (source, target) in enumerate(lengths)]
    batches = in_batches(examples, 100)
    assert sorted(example for batch in batches for example in batch) == examples
    for batch in batches:
        padded = len(batch) * sum(max(map(len, side)) for side in zip(*batch, strict=True))
        assert padded <= 100 or len(batch) == 1


@pytest.mark.parametrize(
    ("pairs", "options", "is_new", "expected"),
    [
        (6400, {}, False, (200, 0.0)),
        (6400, {}, True, (600, 0.1)),
        (6400, {"epochs": 0.5}, True, (50, 0.0)),
        (6400, {"steps": 7, "dropout": 0.2}, False, (7, 0.2)),
        (80, {}, False, (100, 0.1)),
    ],
)
def test_steps_and_dropout(pairs, options, is_new, expected):
    given = TrainingOptions(**options)
    schedule = plan([Example([1] * 16, [1] * 16)] * pairs, given, usual_pace(given, T5(), is_new=is_new))
    assert (schedule.steps, schedule.dropout) == expected
