"""Saving a review, when the connection fails and when two tabs work on it."""

import re

import pytest
from playwright.sync_api import expect

from tests.review.driving import (
    AS_ALIGNED,
    LETTERS,
    click,
    download,
    go_offline,
    holding,
    press,
    retype,
    saved,
    shown,
)


def test_two_tabs_keep_each_others_edits(open_tab, new_job, client):
    job = new_job(LETTERS)
    one, other = open_tab(job), open_tab(job)
    press(one, "m")
    saved(one, client)
    press(other, "End")
    retype(other, "second")
    assert saved(other, client) == shown(other) == "A,B,C:a,b,c D:d second:e"
    expect(other.locator(".cursor")).to_have_text("second")

    press(one, "End")
    retype(one, "too late")
    expect(one.get_by_role("alert")).to_contain_text("too late")
    assert saved(one, client) == shown(one) == "A,B,C:a,b,c D:d second:e"
    one.reload()
    expect(one.get_by_role("alert")).to_contain_text("too late")
    click(one, "Keep theirs")
    expect(one.get_by_role("alert")).to_have_count(0)
    assert saved(one, client) == "A,B,C:a,b,c D:d second:e"


def test_a_failed_save_shows_and_loses_nothing(open_tab, new_job, client):
    job = new_job(LETTERS)
    page = open_tab(job)
    go_offline(page)
    retype(page, "kept")
    press(page, "m")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.get_by_role("alert")).to_contain_text("2 edits not saved")
    page.close()

    page = open_tab()
    expect(page.locator("#notices")).to_contain_text(
        "Saved 2 edits that a closed tab had left, in source.txt"
    )
    page.goto(f"/#/jobs/{job}")
    assert saved(page, client) == shown(page) == "kept,B,C:a,b,c D:d E:e"
    # The server takes this one, and its reply is lost.
    page.route("**/edits", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "m")
    page.get_by_role("button", name="Try now").click()
    assert saved(page, client) == shown(page) == "kept,B,C,D:a,b,c,d E:e"
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_save_that_hangs_fails(open_tab, new_job, client):
    page = open_tab(new_job(LETTERS))
    page.clock.install()
    held = holding(page, "**/edits")
    with page.expect_request("**/edits"):
        press(page, "m")
    page.clock.fast_forward(16_000)
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    assert saved(page, client) == "A,B,C:a,b,c D:d E:e"
    assert held


def test_a_tab_that_is_behind_shows_what_it_exports(open_tab, new_job, client):
    job = new_job(LETTERS)
    page, other = open_tab(job), open_tab(job)
    retype(other, "newer")
    saved(other, client)
    page.get_by_label("Format").select_option("tsv")
    assert b"\nnewer\ta" in download(page, "Export")[1]
    assert shown(page).startswith("newer:a")
    expect(page.locator("#notices")).to_contain_text("Another tab")


def test_the_notice_of_a_deleted_job_can_be_closed(open_tab, new_job, client):
    job = new_job(LETTERS)
    page = open_tab(job)
    client.delete(f"/jobs/{job}")
    retype(page, "in vain")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("was deleted.*in vain"))
    click(page, "Discard")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert not page.evaluate("Object.keys(localStorage).filter((name) => name.startsWith('unsaved'))")


@pytest.mark.parametrize("has_locks", [True, False], ids=["on this machine", "over plain HTTP"])
def test_a_tabs_own_edits_are_no_conflict(open_tab, new_job, client, has_locks):
    job = new_job(LETTERS)
    page, other = open_tab(job), open_tab(job)
    go_offline(page)
    for text in ("once", "twice"):
        retype(page, text)
    expect(page.locator("#saved")).to_have_text("Not saved")
    if not has_locks:
        other.add_init_script("delete Navigator.prototype.locks")
    other.reload()
    assert saved(other, client).startswith("A:a" if has_locks else "twice:a")
    page.unroute("**/edits")
    assert saved(page, client) == shown(page) == "twice:a B,C:b,c D:d E:e"
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(
    ("theirs", "mine", "sentences", "kept"),
    [
        ("End e 1 Enter", "End e 2 Enter e 3 Enter", "English 5, Chinese 5", "A:a B,C:b,c D:d E23:e"),
        ("ArrowDown m", "End Shift+M", "English 2–5, Chinese 2–5", "A:a B,C:b,c D,E:d,e"),
        ("m", "u", "English 1–3, Chinese 1–3", AS_ALIGNED),
    ],
    ids=["typing", "merges that overlap", "a release"],
)
def test_a_conflict_names_its_sentences_and_can_keep_mine(
    open_tab, new_job, client, theirs, mine, sentences, kept
):
    job = new_job(LETTERS)
    other = open_tab(job)
    press(other, "Enter Home")
    saved(other, client)
    page = open_tab(job)
    press(other, theirs)
    first = saved(other, client)
    go_offline(page)
    press(page, mine)
    page.unroute("**/edits")
    page.evaluate("document.querySelector('.notice button')?.click()")  # Try now, if it has failed already
    expect(page.locator(".versions th")).to_have_text([sentences])
    expect(page.locator(".versions")).to_contain_text(re.compile("Theirs.+Mine.+"))
    assert saved(page, client) == first
    click(page, "Keep mine")
    assert saved(page, client) == shown(page) == kept
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Control+z")
    assert saved(page, client) == first


def test_undoing_leaves_a_merge_that_both_tabs_made(open_tab, new_job, client):
    job = new_job(LETTERS)
    page, other = open_tab(job), open_tab(job)
    for tab in (other, page):
        press(tab, "m")
        merged = saved(tab, client)
    press(page, "Control+z")
    assert saved(page, client) == shown(page) == merged
    click(page, "Undo it anyway")
    assert saved(page, client) == AS_ALIGNED
