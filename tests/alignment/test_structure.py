import json
from pathlib import Path

import numpy as np
import pytest

from aligner import align
from aligner.alignment.document import Document, Place
from aligner.alignment.search.lattice import Lattice
from aligner.alignment.structure.marks import heading_bonus, mark_bonus
from aligner.alignment.structure.times import time_bonus
from aligner.formats.documents.blocks import Block, Code

COUNT = 60


def bonuses(bonus, source, target):
    """For the links of each sentence with its counterpart, as a first pass found, and with the next."""
    rows = np.tile(np.arange(COUNT - 1), 2)
    is_right = np.arange(len(rows)) < COUNT - 1
    ones = np.ones_like(rows)
    links = Lattice(rows, ones, rows + ~is_right, ones, 0 * ones, rows, rows)
    return bonus(links, is_right.astype(np.float32), source, target).reshape(2, -1)


def cues(starts):
    return [Place(Block(("x",), "cue", times=(round(start), round(start) + 1500))) for start in starts]


@pytest.mark.parametrize(
    "clock",
    [
        lambda t: t,
        lambda t: t + 40_000,
        lambda t: t * 25 / 23.976 - 3000,
        lambda t: t + 90_000 * (t > 100_000),
    ],
    ids=["same", "shifted", "stretched", "cut"],
)
def test_times_speak_for_the_right_links_whatever_the_clock(clock):
    rng = np.random.default_rng(0)
    starts = 5000 + np.cumsum(rng.uniform(2000, 5000, COUNT))
    right, wrong = bonuses(time_bonus, cues(starts), cues(clock(starts) + rng.normal(0, 100, COUNT)))
    assert (right > wrong + 2).mean() > 0.9


def test_times_that_do_not_agree_say_little():
    rng = np.random.default_rng(0)
    source, target = (cues(np.cumsum(rng.exponential(20_000, COUNT))) for _ in range(2))
    right, wrong = bonuses(time_bonus, source, target)
    assert abs((right - wrong).mean()) < 0.7


@pytest.mark.parametrize("shift", [0, 3])
def test_headings_and_codes_count_only_where_the_documents_bear_them_out(shift):
    def places(shift):
        return [
            Place(Block(("x",), "paragraph" if (n + shift) % 6 else "heading"), codes=(f"code{n + shift}",))
            for n in range(COUNT)
        ]

    for bonus in (heading_bonus, mark_bonus):
        right, wrong = bonuses(bonus, places(0), places(shift))[:, ::6]
        assert (right > wrong + 2).all() if shift == 0 else (right <= wrong + 0.1).all()


@pytest.mark.parametrize(
    ("paragraphs", "numbers"),
    [
        (["1. Scope", "2. Terms", "2.1 Pumps", "2.1.1 a pump"], ["1. ", "2. ", "2.1 ", "2.1.1 "]),
        (["一、范围", "二、术语", "（a）泵", "b) 阀"], ["一、", "二、", "（a）", "b) "]),
        (["3.5 million came.", "3.6 million left.", "1.5 升水", "1.6 升油"], ["", "", "", ""]),
        (["3. Oktober war es.", "A. Smith came.", "B. Jones left."], ["", "", ""]),
    ],
)
def test_only_a_count_makes_clause_numbers(paragraphs, numbers):
    document = Document.of("source", "\n\n".join(paragraphs), "de")
    found = [
        sentence[: place.number.length if place.number else 0]
        for sentence, place, opens in zip(
            document.sentences, document.places, document.starts_paragraph, strict=True
        )
        if opens
    ]
    assert found == numbers


def test_a_clause_number_stays_only_where_both_sides_have_it(bakery):
    source = [Block((text,), "item", label=f"{n}.") for n, text in enumerate(bakery[0][:4], 1)]
    target = [
        Block((number + text,)) for number, text in zip(["一、", "", "2. ", "3. "], bakery[1], strict=False)
    ]
    result = align(source, target)
    expected = [
        ("1. " + bakery[0][0], "一、" + bakery[1][0]),
        *zip(bakery[0][1:4], bakery[1][1:4], strict=True),
    ]
    assert [(pair.source, pair.target) for pair in result.pairs if pair.accepted] == expected
    assert list(zip(result.source_sentences, result.target_sentences, strict=True)) == expected


def test_no_sentence_ends_inside_code_and_stray_marks_are_no_sentences():
    blocks = [Block(("Type ", Code("", text="Stop. Go"), " here. Use nn.Module too.")), Block((".",))]
    document = Document.of("source", blocks, "en")
    assert document.sentences == ["Type Stop. Go here.", "Use nn.Module too."]
    assert [place.codes for place in document.places] == [("Stop. Go",), ()]


def test_offsets_are_in_the_text_as_it_was_before_repair():
    text = "Title\n\n• The\tbridge is  old.[1] It was\nwidened."
    document = Document.of("source", text, "en")
    assert document.sentences == ["Title", "The bridge is old.", "It was widened."]
    assert [text[start:end] for start, end in document.offsets] == [
        "Title",
        "• The\tbridge is  old.[1]",
        "It was\nwidened.",
    ]


def test_subtitles_pairs_come_with_their_times(run, bakery):
    for name, shift, texts in (("en.srt", 0, bakery[0]), ("zh.srt", 5, bakery[1])):
        stamps = [f"00:00:{3 * n + shift:02},000 --> 00:00:{3 * n + shift + 2:02},000" for n in range(3)]
        Path(name).write_text("".join(map("{}\n{}\n\n".format, stamps, texts)), "utf-8")
    run("align en.srt zh.srt -o out.jsonl")
    second = json.loads(Path("out.jsonl").read_text("utf-8").splitlines()[1])
    assert (second["source_times"], second["target_times"]) == ([3000, 5000], [8000, 10000])
