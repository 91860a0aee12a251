"""The review screen on a phone, and its colours. Other screens are checked where their tests reach them."""

from playwright.sync_api import expect

from tests.review.driving import press, saved
from tests.review.looks import PHONE, check_looks

LINKS = [
    (["Responsibilities are characteristically misunderstood."], ["责任往往被误解。"], 0.99),
    (["The ferry leaves at seven.", "It never waits."], ["渡轮七点出发，从不等人。"], 0.74),
    (["Take 20 mg daily."], ["每天服用50毫克。"], 0.97, "numbers"),
    (["Nobody kept count."], ["账，是没有人记的。"], 0.41),
    (["This line has no translation."], [], 0.95),
    (["It snowed all night."], ["雪下了一整夜。"], 0.8),
    (["The library opens at nine."], ["图书馆九点开门。"], 0.8),
]
_BROKEN_WORDS = """[...document.querySelectorAll(".source p, .gauge > *")].flatMap(({ firstChild: text }) =>
  [...text.data.matchAll(/\\w+/g)].filter(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return range.getClientRects().length > 1;
  }).map(([word]) => word))"""


def test_a_phone_shows_whole_words_and_mostly_rows(open_tab, new_job):
    page = open_tab(new_job(LINKS))
    page.set_viewport_size(PHONE)
    assert page.evaluate(_BROKEN_WORDS) == []
    assert page.locator("#rows").bounding_box()["height"] > 0.7 * PHONE["height"]


def test_every_level_and_a_conflict_can_be_read(open_tab, new_job, client):
    job = new_job(LINKS)
    page, other = open_tab(job), open_tab(job)
    press(other, "End x ArrowUp Enter")
    saved(other, client)
    press(page, "End Shift+M")
    expect(page.locator(".versions")).to_be_visible()
    check_looks(page)
