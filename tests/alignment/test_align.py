"""With the real default encoder."""

from pathlib import Path

import pytest

from aligner import InputError, align, filter_pairs

EXAMPLES = Path(__file__).parents[2] / "examples"

both_methods = pytest.mark.parametrize("method", ["learned", "fusion"])


def links(alignment):
    return [(pair.source_ids, pair.target_ids) for pair in alignment.pairs]


def linked(alignment):
    return [link for link in links(alignment) if all(link)]


def one_to_one(count, source_start=0, target_start=0):
    return [([source_start + n], [target_start + n]) for n in range(count)]


@pytest.fixture(scope="module")
def texts():
    return [(EXAMPLES / f"lighthouse.{lang}.txt").read_text("utf-8") for lang in ("en", "zh")]


@both_methods
def test_running_text(texts, method):
    result = align(*texts, method=method)
    assert (result.source_lang, result.target_lang) == ("en", "zh")
    assert links(result)[:7] == [
        ([0], [0]),
        ([1], [1]),
        ([2], [2, 3]),
        ([3], [4]),
        ([4, 5], [5]),
        ([6], [6]),
        ([7], [7]),
    ]
    assert result.pairs[2].target == "每天傍晚，他都要爬上112级台阶。他先擦亮透镜，再把灯点上。"
    assert [texts[1][start:end] for start, end in result.target_offsets] == result.target_sentences
    assert f"method:{method}" in result.signature


@both_methods
def test_a_pair_scores_the_same_in_the_filter(texts, method):
    pairs = [pair for pair in align(*texts, method=method).pairs if all(pair.link)]
    for aligned in pairs:
        (filtered,) = filter_pairs(
            [(aligned.source, aligned.target)], source_lang="en", target_lang="zh"
        ).pairs
        assert filtered.score == pytest.approx(aligned.score, abs=0.005)
        assert aligned.score == pytest.approx(
            0.7 * aligned.bleu + 0.9 * aligned.cosine + 0.1 * aligned.manhattan
        )


@both_methods
def test_an_untranslated_sentence_stands_alone(bakery, method):
    del bakery[1][6]
    result = align(*bakery, method=method)
    assert links(result) == [*one_to_one(6), ([6], []), *one_to_one(5, 7, 6)]
    alone = result.pairs[6]
    assert (alone.target, alone.score, alone.accepted, alone.reasons) == ("", None, False, ["unaligned"])
    assert (result.stats.source_only, result.stats.target_only) == (1, 0)


@both_methods
@pytest.mark.parametrize("position", [0, 6, 12])
def test_a_long_untranslated_stretch(bakery, comet, method, position):
    english, chinese = bakery
    extra = [f"{n // 10 + 1}. {comet[0][n % 10]}" for n in range(80)]
    result = align([*english[:position], *extra, *english[position:]], chinese, method=method)
    assert linked(result) == one_to_one(position) + one_to_one(12 - position, position + 80, position)


@both_methods
def test_swapped_chapters(bakery, comet, method):
    result = align(bakery[0] + comet[0], comet[1] + bakery[1], method=method)
    assert links(result) == one_to_one(12, 0, 10) + one_to_one(10, 12, 0)


@pytest.mark.parametrize("fast", [False, True])
def test_one_long_sentence_takes_nine(bakery, fast):
    english, chinese = bakery
    chinese[1:10] = ["，".join(text.rstrip("。") for text in chinese[1:10]) + "。"]
    expected = [([0], [0]), (list(range(1, 10)), [1]), *one_to_one(2, 10, 2)]
    assert links(align(english, chinese, fast=fast)) == expected


def test_two_sentences_that_changed_places(bakery):
    english, chinese = bakery
    chinese[7], chinese[8] = chinese[8], chinese[7]
    assert links(align(english, chinese)) == [*one_to_one(7), ([7], [8]), ([8], [7]), *one_to_one(3, 9, 9)]


@both_methods
def test_unrelated_documents(bakery, comet, method):
    result = align(bakery[0], comet[1], method=method)
    assert len(linked(result)) <= 1
    assert result.stats.accepted == 0
    assert "unrelated" in result.stats.warnings[0]


def test_repeated_boilerplate_keeps_its_place(bakery):
    english, chinese = (
        [line for n in range(0, 12, 2) for line in (*side[n : n + 2], notice)]
        for side, notice in zip(bakery, ("All rights reserved.", "版权所有。"), strict=True)
    )
    assert links(align(english, chinese)) == one_to_one(18)


@both_methods
def test_a_sentence_is_rejoined_across_a_page_header(bakery, method):
    english, chinese = bakery
    english[3:4] = [
        "The first customer was a",
        "STORIES OF THE OLD TOWN",
        "Page 17",
        "postman who had lost his way.",
    ]
    assert links(align(english, chinese, method=method)) == [
        *one_to_one(3),
        ([3, 6], [3]),
        ([4], []),
        ([5], []),
        *one_to_one(8, 7, 4),
    ]


def test_each_heading_goes_with_its_own(bakery):
    english, chinese = bakery
    result = align(
        [*english[:3], "Part 2", "Chapter 2", *english[3:6]],
        [*chinese[:3], "第二部", "第二章", *chinese[3:6]],
    )
    assert links(result) == one_to_one(8)


def test_blank_lines_keep_their_ids(bakery):
    english, chinese = bakery
    result = align(["", english[0], " ", english[1]], [chinese[0], chinese[1], ""])
    assert links(result) == [([1], [0]), ([3], [1])]
    assert result.source_sentences == ["", english[0], " ", english[1]]


@both_methods
def test_the_smallest_inputs(bakery, method):
    english, chinese = bakery
    assert links(align(english[:1], chinese[:1], method=method)) == [([0], [0])]
    assert links(align("", chinese[:2], method=method)) == [([], [0]), ([], [1])]
    assert align("", [], method=method).stats.warnings == ["The source is empty.", "The target is empty."]


def test_anchors_are_kept_and_the_rest_is_aligned_around_them(bakery):
    result = align(*bakery, anchors=[{"source_ids": [3, 4], "target_ids": [3, 4]}, ([8], [])])
    assert links(result) == [
        *one_to_one(3),
        ([3, 4], [3, 4]),
        *one_to_one(3, 5, 5),
        ([], [8]),
        ([8], []),
        *one_to_one(3, 9, 9),
    ]
    assert result.pairs[3].confidence == 1


def test_anchors_choose_between_two_copies(bakery):
    english, chinese = (side[:5] for side in bakery)
    for start in (0, 5):
        pins = [([0], [start]), ([4], [start + 4])]
        assert linked(align(english, chinese * 2, anchors=pins)) == one_to_one(5, 0, start)


def test_what_is_left_out_is_counted(bakery):
    bakery[1][0] = bakery[1][0].replace("1998", "1973")
    result = align(*bakery, accepted_only=True)
    assert links(result) == one_to_one(11, 1, 1)
    assert (result.stats.links, result.stats.left_out) == (12, 1)
    assert align(*bakery, min_confidence=1).stats.left_out > 0


def test_translations_supply_bleu_and_weights_move_links(bakery):
    english, chinese = (side[:3] for side in bakery)
    exact = align(english, chinese, source_translation=chinese)
    assert [pair.bleu for pair in exact.pairs] == [1, 1, 1]
    assert "bleu:translations" in exact.signature
    misleading = {"source_translation": ["x", *chinese[:2]], "method": "fusion"}
    assert links(align(english, chinese, weights={"bleu": 0}, **misleading)) == one_to_one(3)
    assert links(align(english, chinese, weights={"cosine": 0, "manhattan": 0}, **misleading)) != one_to_one(
        3
    )


def test_swapped_sides_are_named(bakery):
    assert "swapped" in align(*bakery, source_lang="zh", target_lang="EN").stats.warnings[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mode": "both"}, "mode.*document.*mine"),
        ({"method": "magic"}, "method.*learned.*fusion"),
        ({"source_lang": "english!"}, "BCP 47"),
        ({"weights": {"cosin": 1}}, "weights.cosin"),
        ({"source_translation": ["one"]}, "one translation for each"),
        ({"anchors": [([0], [99])]}, "target sentence 99"),
        ({"anchors": [([0], [0]), ([0], [1])]}, "more than once"),
        ({"anchors": [([], [])]}, "at least one"),
        ({"anchors": [(0, 0)]}, "two lists"),
        ({"fitted": __file__}, "not a file from `aligner fit`"),
    ],
)
def test_bad_options_are_named(bakery, options, message):
    with pytest.raises(InputError, match=message):
        align(*bakery, **options)
