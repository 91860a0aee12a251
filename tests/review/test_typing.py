"""Only the user closes the editor, and typing changes a text and nothing else."""

import pytest
from playwright.sync_api import expect

from aligner.review.store import reviewed_alignment
from tests.review.driving import LETTERS, go_offline, holding, press, retype, saved, shown


def composing(page, text):
    browser = page.context.new_cdp_session(page)
    browser.send("Input.imeSetComposition", {"text": text, "selectionStart": 0, "selectionEnd": len(text)})
    return browser


def test_an_input_method_keeps_its_keys(open_tab, new_job, client):
    page = open_tab(new_job(LETTERS))
    press(page, "ArrowRight e")
    browser = composing(page, "ni")
    for key in ("Enter", "Escape"):
        browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key})
        expect(page.locator(".editor")).to_be_visible()
    page.keyboard.insert_text("你")
    press(page, "Enter")
    browser.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "m", "windowsVirtualKeyCode": 229})
    assert saved(page, client) == "A:a你 B,C:b,c D:d E:e"


@pytest.mark.parametrize(
    ("keys", "result"),
    [("ArrowDown", "A:a B:b mux你 C:c"), ("ArrowDown ArrowDown", "A:a B:b C:c,mux你")],
    ids=["a sentence", "an empty side"],
)
def test_typing_survives_a_realigning(open_tab, new_job, client, keys, result):
    job = new_job([(["A"], ["a"], 0.9), ([], ["b"], 0.5), (["C"], [], 0.5), (["B"], ["c"], 0.5)])
    rows = client.get(f"/jobs/{job}/review").json()["rows"]
    first, b, c, last = rows
    new = [first, last | {"target": b["target"]}, last | {"source": c["source"]}]
    page = open_tab(job)
    held = holding(page, "**/realign")
    with page.expect_request("**/realign"):
        press(page, "r")
    press(page, f"ArrowRight {keys} e")
    page.keyboard.type(" mux")
    composing(page, "ni")
    held[0].fulfill(json={"splices": [{"start": 0, "count": 4, "rows": new}], "more": False})
    expect(page.locator("#notices")).to_contain_text("Realigned")
    page.keyboard.insert_text("你")  # this replaces "ni" only if the composition is still going on
    press(page, "Enter")
    assert saved(page, client) == shown(page) == result


def test_typing_survives_a_reconnection_that_brings_another_tabs_edits(open_tab, new_job, client):
    job = new_job(LETTERS)
    page, other = open_tab(job), open_tab(job)
    go_offline(page)
    retype(page, "first")
    expect(page.locator("#saved")).to_have_text("Not saved")
    press(page, "End e")
    page.keyboard.type(" mu")
    press(other, "ArrowDown m m")
    saved(other, client)
    page.unroute("**/edits")
    assert saved(page, client) == "first:a B,C,D,E:b,c,d,e"
    page.keyboard.type("xs")
    press(page, "Enter")
    assert saved(page, client) == shown(page) == "first:a B,C,D,E muxs:b,c,d,e"


def test_typing_lands_in_a_link_that_another_tab_changed_unseen(open_tab, new_job, client):
    job = new_job(LETTERS)
    page, other = open_tab(job), open_tab(job)
    press(other, "End Shift+M")
    saved(other, client)
    press(page, "End")
    retype(page, "typed")
    assert saved(page, client) == shown(page) == "A:a B,C:b,c D,typed:d,e"


def test_typing_does_not_overwrite_a_rewriting_that_arrived_meanwhile(open_tab, new_job, client):
    job = new_job(LETTERS)
    page, other = open_tab(job), open_tab(job)
    press(other, "End")
    retype(other, "theirs")
    saved(other, client)
    held = holding(page, "**/edits")
    with page.expect_request("**/edits"):
        press(page, "Enter")
    press(page, "End e")
    page.keyboard.type(" mine")
    held[0].continue_()
    saved(page, client)
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("E mine")
    assert saved(page, client) == shown(page) == "A:a B,C:b,c D:d theirs:e"


def test_typing_survives_scrolling_and_a_lost_focus(open_tab, new_job, client):
    page = open_tab(new_job([([f"S{n}"], [f"t{n}"], 0.99) for n in range(300)]))
    rows = page.locator("#rows")
    press(page, "e")
    for disturb in (
        lambda: rows.evaluate("(rows) => rows.scrollTo(0, rows.scrollHeight)"),
        lambda: rows.dispatch_event("mousedown"),  # on the scroll bar
        lambda: page.get_by_label("Sentence", exact=True).blur(),
        lambda: (open_tab().bring_to_front(), page.bring_to_front()),
    ):
        disturb()
        page.evaluate("new Promise(requestAnimationFrame)")
        page.keyboard.type("mx")
    press(page, "Tab")
    assert saved(page, client).startswith("S0mxmxmxmx:t0 S1:t1 ")


def test_a_correction_approves_no_link_and_drops_no_sure_one(open_tab, new_job, client, home):
    job = new_job([(["A"], ["a"], 0.99), (["B"], ["b"], 0.7), (["C"], ["c"], 0.99, "numbers", "low_score")])
    page = open_tab(job)

    def exported():
        saved(page, client)
        pairs = reviewed_alignment(home / "jobs" / job).pairs
        return [(pair.source, pair.confidence, pair.accepted, pair.score) for pair in pairs]

    for text in "XYZ":
        retype(page, text)
        press(page, "ArrowDown")
    assert exported() == [("X", 0.99, True, None), ("Y", 0.7, False, None), ("Z", 0.99, False, None)]
    page.reload()
    expect(page.locator(".objection")).to_have_text(["numbers differ", "low score"])
    for key, place in zip("nnnp", "YZYZ", strict=True):
        press(page, key)
        expect(page.locator(".cursor")).to_have_text(place)

    press(page, "e")
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")  # it is held, and repeats
    page.keyboard.up("Enter")
    press(page, "p Enter")
    assert exported()[1:] == [("Y", 1, True, None), ("Z", 0.99, False, None)]
