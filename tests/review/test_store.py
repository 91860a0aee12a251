"""Saving edits, and choosing what to realign."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from aligner.alignment.options import AlignOptions
from aligner.errors import InputError
from aligner.review.realign import MAX_ROWS, realigned, stretches
from aligner.review.rows import Row, RowSentence, Splice
from aligner.review.store import FILE_NAME, FORMAT, load_rows, reviewed_alignment, save_edit
from aligner.runtime.progress import silent


@pytest.fixture
def rows(tmp_path, write_alignment):
    write_alignment(tmp_path, [([f"Room {n}."], [f"{n}号房。"], 0.8) for n in range(3)])
    return load_rows(tmp_path)[1]


def test_an_edited_pair_loses_its_scores_even_if_the_caller_keeps_them(tmp_path, rows):
    save_edit(tmp_path, 0, [Splice(1, 1, [replace(rows[1], source=[RowSentence(1, "Cut \ud83d")])])])
    first, second, _ = reviewed_alignment(tmp_path).pairs
    assert (first.score, first.confidence) == (1.2, 0.8)
    assert (second.source, second.score, second.cosine, second.confidence) == ("Cut \ud83d", None, None, 0)
    assert second.reasons == ["unscored"]


def test_split_added_and_deleted_sentences_are_numbered_afresh(tmp_path, rows):
    split = replace(rows[0], source=[RowSentence(0, "Room"), RowSentence(0, "0.")], status="edited")
    added = replace(rows[1], source=[RowSentence(1, ""), RowSentence(None, "Typed.")], status="edited")
    save_edit(tmp_path, 0, [Splice(0, 1, [split]), Splice(1, 1, [added])])
    alignment = reviewed_alignment(tmp_path)
    assert alignment.source_sentences == ["Room", "0.", "", "Typed.", "Room 2."]
    assert [pair.source_ids for pair in alignment.pairs] == [[0, 1], [3], [4]]
    assert [(pair.confidence, pair.accepted) for pair in alignment.pairs] == [
        (1, True),
        (1, True),
        (0.8, True),
    ]


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [([(0, 2), (2, 1)], "same sentences"), ([(3, 1)], "within"), ([(1, 1), (0, 1)], "in order")],
)
def test_a_bad_edit_changes_nothing(tmp_path, rows, ranges, cause):
    splices = [
        Splice(start, count, [replace(rows[start % 3], status="confirmed")]) for start, count in ranges
    ]
    with pytest.raises(InputError, match=cause):
        save_edit(tmp_path, 0, splices)
    assert load_rows(tmp_path) == (0, rows)


def test_of_edits_to_one_revision_only_one_is_taken(tmp_path, rows):
    with ThreadPoolExecutor() as pool:
        tries = [pool.submit(save_edit, tmp_path, 0, [Splice(n, 1, [rows[n]])]) for n in range(3)]
    assert [each.exception().code for each in tries if each.exception()] == ["conflict"] * 2


def test_rows_of_the_first_release_export_as_they_did(tmp_path, rows):
    retyped = Row([RowSentence(0, "Typed.")], rows[0].target, "edited", None, None, settled=False)
    save_edit(tmp_path, 0, [Splice(0, 1, [retyped])])
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:
        database.execute("UPDATE rows SET body = json_remove(body, '$.corrected')")
    verdicts = [(pair.source, pair.confidence, pair.accepted) for pair in reviewed_alignment(tmp_path).pairs]
    assert verdicts == [("Typed.", 1, True), ("Room 1.", 0.8, True), ("Room 2.", 0.8, True)]


def test_an_edit_of_nothing_keeps_the_revision(tmp_path, rows):
    assert save_edit(tmp_path, 0, []) == 0


def test_a_later_format_is_refused(tmp_path, rows):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(InputError, match="later version"):
        reviewed_alignment(tmp_path)


def book(length, changed, doubtful=()):
    return [
        Row(
            [RowSentence(n, f"room {n} is free.")],
            [RowSentence(n, f"{n} 是我的。")],
            "confirmed" if n in changed else "auto",
            0.5 if n in doubtful else 0.99,
            None,
            settled=n not in changed,
        )
        for n in range(length)
    ]


def test_realigning_reaches_as_far_as_the_doubt_around_a_change():
    assert stretches(book(5000, ())) == ([], False)
    assert stretches(book(5000, range(5000))) == ([], False)
    found, more = stretches(book(5000, {0, 2000, 2003}, doubtful={*range(2004, 2040), 4000}))
    assert (found, more) == ([range(7), range(1994, 2047)], False)


def test_many_changes_are_realigned_in_several_calls():
    found, more = stretches(book(5000, range(0, 5000, 20)))
    assert more
    assert MAX_ROWS <= sum(map(len, found)) < 2 * MAX_ROWS


@pytest.mark.usefixtures("use_tiny_encoder")
def test_realigning_keeps_hand_made_links_and_scores_their_new_text():
    rows = book(6, {1})
    rows[1] = replace(rows[1], source=[*rows[1].source, RowSentence(None, "typed in.")])
    rows[3] = replace(rows[3], target=[RowSentence(3, "")], status="edited")
    new = realigned(rows, range(6), AlignOptions(source_lang="en", target_lang="zh"), silent).rows
    kept = [row for row in new if row.status != "auto"]
    assert [row.sides for row in kept] == [rows[1].sides, rows[3].sides]
    assert kept[0].scores.score is not None
    assert kept[1].scores is None
    for column in (0, 1):
        before, after = ([each for row in part for each in row.sides[column]] for part in (rows, new))
        assert sorted(map(repr, before)) == sorted(map(repr, after))
    assert stretches(new) == ([], False)
