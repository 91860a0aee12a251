"""The screen of a filter job."""

from playwright.sync_api import expect

from tests.review.driving import click, download, go_to
from tests.review.looks import check_looks


def lines_of(page, button):
    page.get_by_label("Format").select_option(label="As uploaded")
    return download(page, button)[1].decode().splitlines()


def test_it_shows_the_languages_the_warnings_and_the_evidence(open_tab, filter_job):
    page = open_tab(filter_job)
    expect(page.locator("header", has=page.locator("h1"))).to_contain_text("English → Chinese")
    expect(page.locator(".warning span")).to_have_text("The columns look swapped")
    expect(page.get_by_label("Format")).to_have_value("xlsx")
    check_looks(page)
    page.get_by_role("button", name="numbers differ").click()
    expect(page.locator("#samples td:first-child")).to_have_text(["💊 Take 20 mg daily."])
    expect(page.locator("mark[data-reason=numbers]")).to_have_text(["20", "50"])


def test_the_threshold_is_kept_and_cuts_downloads_and_memories(open_tab, filter_job, client):
    page = open_tab(filter_job)
    expect(page.locator("#kept")).to_contain_text("2 of 4 pairs kept")
    page.get_by_label("Threshold", exact=True).fill("0.1")
    expect(page.locator("#kept")).to_have_text("3 of 4 pairs kept (75%) at 0.1")
    go_to(page, "Jobs")
    page.wait_for_selector("#jobs li")
    page.go_back()
    expect(page.get_by_label("Threshold", exact=True)).to_have_value("0.1")
    assert len(lines_of(page, "Download kept")) == 3
    click(page, "Add to a memory")
    page.get_by_role("dialog").get_by_role("button", name="Add").click()
    expect(page.get_by_role("dialog")).to_contain_text("Added 3 pairs to shop")
    client.delete("/memories/shop")


def test_the_count_and_the_download_agree_after_a_failed_request(open_tab, filter_job):
    page = open_tab(filter_job)
    page.route("**/report*", lambda route: route.abort(), times=1)
    page.get_by_label("Threshold", exact=True).fill("1.7")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_label("Threshold", exact=True)).to_have_value("0.9")
    expect(page.locator("#kept")).to_contain_text("2 of 4 pairs kept")
    assert len(lines_of(page, "Download kept")) == 2


def test_estimated_scores_say_so(open_tab, filter_job, client):
    report = client.get(f"/jobs/{filter_job}/report").json() | {"estimated": 1}
    report["samples"][0] |= {"estimated": True, "score": 1.6789}
    page = open_tab()
    page.route("**/report*", lambda route: route.fulfill(json=report))
    page.goto(f"/#/jobs/{filter_job}")
    expect(page.locator("#estimated")).to_contain_text("estimate")
    expect(page.locator(".score", has_text="≈")).to_have_text(["≈ 1.68"])
