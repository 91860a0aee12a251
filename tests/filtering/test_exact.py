"""With the real default encoder."""

import pytest

from aligner import align, filter_pairs

PAIRS = {
    "good": ("The library opens at nine every morning.", "图书馆每天早上九点开门。"),
    "unrelated": ("The library opens at nine every morning.", "我哥哥在一家小店里修自行车。"),
    "lost not": (" 😀 The doctor did not sign the letter.", "😀 医生在信上签了字。"),
    "added not": ("You can drink the water from this tap.", "你不能喝这个水龙头里的水。"),
    "implied not": ("The two keys are not the same.", "这两把钥匙不同。"),
    "cut": (
        "We planted three apple trees behind the house, and my sister painted the old wooden fence green.",
        "我们在房子后面种了三棵苹果树。",
    ),
    "unit": ("Add 5 mg of salt.", "加入5克盐。"),
    "repeat": ("The library opens at nine every morning.", "图书馆每天早上九点开门。"),
}
LABELS = [("_Print", "打印(_P)"), ("&Close", "关闭(&C)"), ("Wed", "星期三"), ("Latvian", "拉脱维亚语")]


@pytest.fixture(scope="module")
def judged():
    return dict(
        zip(PAIRS, filter_pairs(PAIRS.values(), source_lang="en", target_lang="zh").pairs, strict=True)
    )


def marked(pair, reason):
    return [
        getattr(pair, each.side)[each.start : each.end] for each in pair.evidence if each.reason == reason
    ]


def test_a_negation_on_one_side_is_rejected_unless_the_other_implies_it(judged):
    assert marked(judged["lost not"], "negation") == ["not"]
    assert marked(judged["added not"], "negation") == ["不"]
    assert judged["lost not"].reasons == judged["added not"].reasons == ["negation"]
    assert judged["implied not"].accepted
    assert filter_pairs([PAIRS["added not"]], rules={"negation": False}).pairs[0].accepted


def test_a_cut_target_with_a_full_stop_is_rejected_and_the_lost_words_are_marked(judged):
    assert judged["cut"].reasons == ["incomplete"]
    for reason in ("incomplete", "unmatched"):
        words = " ".join(marked(judged["cut"], reason))
        assert "wooden" in words and "apple" not in words
    assert judged["good"].evidence == []


def test_quality_weighs_all_the_evidence(judged):
    assert judged["good"].quality > 0.9
    assert all(judged[name].quality < 0.5 for name in ("unrelated", "added not", "cut", "unit"))
    assert judged["repeat"].quality is None


def test_interface_labels_are_kept():
    assert filter_pairs(LABELS, source_lang="en", target_lang="zh").rejected == []


def test_fast_estimates_quality():
    good, unrelated = filter_pairs([PAIRS["good"], PAIRS["unrelated"]], fast=True).pairs
    assert good.estimated and good.quality > 0.8 and unrelated.quality < 0.2


def test_aligned_pairs_explain_themselves():
    sources, targets = zip(PAIRS["good"], PAIRS["unit"], strict=True)
    good, wrong = align(list(sources), list(targets), source_lang="en", target_lang="zh").pairs
    assert good.quality > 0.9 and wrong.quality <= 0.1
    assert marked(wrong, "units") == ["5 mg", "5克"]


def test_another_encoder_gives_no_quality(use_tiny_encoder):
    assert [pair.quality for pair in filter_pairs([PAIRS["good"], PAIRS["unit"]]).pairs] == [None, None]
