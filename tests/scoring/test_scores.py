import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import InputError, Pair, align, filter_pairs
from aligner.scoring.bleu import bleu_of_gloss
from aligner.scoring.fused import cosine_similarity, manhattan_similarity

ENGLISH = "The museum will close for repairs in the autumn, and its paintings will be lent to local schools."
CHINESE = "博物馆将于秋季闭馆维修，馆内的画作将借给本地区的学校。"


def judged(*pairs, **options):
    return filter_pairs(pairs, source_lang="en", target_lang="zh", **options).pairs


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.booleans()), min_size=1, max_size=12))
def test_the_gloss_bleu_is_sacrebleus_of_the_written_gloss(tokens):
    reference = " ".join(word for word, _ in tokens)
    gloss = " ".join(word if matched else "unk" for word, matched in tokens)
    expected = sacrebleu.sentence_bleu(gloss, [reference], smooth_method="add-k").score / 100
    assert bleu_of_gloss(np.array([matched for _, matched in tokens])) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("v", "cosine", "manhattan"), [((0.6, 0.8), 1, 1), ((0.8, 0.6), 0.96, 6 / 7), ((-0.6, -0.8), 0, 0)]
)
def test_similarities(v, cosine, manhattan):
    vectors = np.array((0.6, 0.8)), np.array(v)
    assert (cosine_similarity(*vectors), manhattan_similarity(*vectors)) == pytest.approx((cosine, manhattan))


def test_the_score_is_the_weighted_sum_whatever_else_is_in_the_request():
    (alone,) = judged((ENGLISH, CHINESE))
    assert alone.accepted
    assert alone.score == pytest.approx(0.7 * alone.bleu + 0.9 * alone.cosine + 0.1 * alone.manhattan)
    among, _ = judged((ENGLISH, CHINESE), (ENGLISH * 2, CHINESE * 2), weights={"bleu": 0.9, "cosine": 0.7})
    assert among.score == pytest.approx(
        0.9 * alone.bleu + 0.7 * alone.cosine + 0.1 * alone.manhattan, abs=0.005
    )
    assert judged((ENGLISH, CHINESE), threshold=alone.score + 0.01)[0].reasons == ["low_score"]


def test_translations_replace_the_gloss():
    forward, backward = "博物馆秋天将关闭维修，画作将借给学校。", "The museum will close in the autumn."
    expected = [
        sacrebleu.sentence_bleu(forward, [CHINESE], tokenize="zh").score / 100,
        sacrebleu.sentence_bleu(backward, [ENGLISH]).score / 100,
    ]
    one, both = judged(
        Pair(ENGLISH, CHINESE, None, forward), Pair(ENGLISH, CHINESE, None, forward, backward), rules=False
    )
    assert (one.bleu, both.bleu) == pytest.approx((expected[0], np.mean(expected)), abs=1e-4)


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("博物馆将于秋季闭馆维修", "incomplete"),
        ("博物馆将于秋季闭馆维修。", "incomplete"),
        (CHINESE + "门票收入去年下降了很多，馆长已经辞职。", "incomplete"),
        ("昨天的足球比赛因为大雨推迟到了下个星期。", "low_score"),
    ],
)
def test_what_the_encoder_rejects(target, reason):
    assert reason in judged((ENGLISH, target))[0].reasons
    assert reason not in judged((ENGLISH, target), rules={"incomplete": False}, threshold=0)[0].reasons


def test_blank_sides_score_nothing_when_the_rules_are_off():
    assert [pair.score for pair in judged(("", CHINESE), ("\u200b", " "), rules=False)] == [0, 0]


def test_weights_must_count_for_something():
    with pytest.raises(InputError, match="at least one weight"):
        judged(weights={"bleu": 0, "cosine": 0, "manhattan": 0})


def test_a_served_model_supplies_the_hypothesis_in_either_direction():
    english, german = "The house is small.", "Das Haus ist sehr klein."
    expected = sacrebleu.sentence_bleu("Das Haus ist klein.", [german]).score / 100
    filtered = filter_pairs([(english, german)], source_lang="en", target_lang="de", bleu_model="t5-small")
    aligned = align(german, english, source_lang="de", target_lang="en", bleu_model="t5-small")
    for result in (filtered, aligned):
        assert result.pairs[0].bleu == pytest.approx(expected, abs=1e-4)
        assert "|bleu:t5-small|" in result.signature
    with pytest.raises(InputError, match="neither way between en and zh"):
        judged((ENGLISH, CHINESE), bleu_model="t5-small")
