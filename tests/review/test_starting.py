"""Getting in, and starting jobs."""

from playwright.sync_api import expect
from translate.storage.tmx import tmxfile

from tests.review.driving import click, download, go_to, press, retype, saved, shown, upload
from tests.review.looks import check_looks


def test_escape_at_the_key_prompt_leaves_a_way_back(open_tab, client):
    page = open_tab(at="translate", knows_key=False)
    page.get_by_label("API key").fill("wrong")
    press(page, "Enter")
    expect(page.get_by_text("That key was refused.")).to_be_visible()
    check_looks(page)
    press(page, "Escape")
    click(page, "Enter the key")
    page.get_by_label("API key").fill(client.headers["X-API-Key"])
    press(page, "Enter")
    expect(page.get_by_role("option", name="t5-small")).to_be_attached()


def test_an_empty_page_aligns_the_example_which_is_corrected_and_exported(open_tab, client):
    page = open_tab(at="models")
    page.route(
        "**/jobs",
        lambda route: route.fulfill(json={"jobs": []}) if route.request.method == "GET" else route.fallback(),
    )
    go_to(page, "Jobs")
    expect(page.get_by_text("No jobs yet")).to_be_visible()
    check_looks(page)
    click(page, "Try the example")

    page.get_by_text("Seven fishing boats").click()
    press(page, "m ArrowRight")
    retype(page, "那天夜里，七条渔船回到了港口。")
    corrected = saved(page, client)
    page.reload()
    page.wait_for_selector(".cursor")
    assert shown(page) == corrected
    check_looks(page)

    page.get_by_label("Format").select_option("tmx")
    units = {unit.source: unit.target for unit in tmxfile.parsestring(download(page, "Export")[1]).units}
    [source] = [
        text for text in units if text.startswith('Seven fishing boats found the harbour that night. "Were')
    ]
    assert units[source].startswith("那天夜里，七条渔船回到了港口。“您当时害怕吗？”")
    assert units["The Lighthouse Keeper"] == "灯塔看守人"


def test_a_dropped_corpus_asks_for_its_columns_in_the_pages_words(open_tab, client):
    page = open_tab()
    page.get_by_label("Filter a corpus").check()
    files = page.evaluate_handle(
        "(text) => { const d = new DataTransfer(); d.items.add(new File([text], '<b>.csv')); return d }",
        "id,source,mine\n1,The library opens at nine.,图书馆九点开门。\n",
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    page.get_by_label("Target language").fill("Chinese")
    page.get_by_label("Fast").check()
    click(page, "Filter")
    expect(page.get_by_role("alert")).to_contain_text("“Columns”")
    assert "--" not in page.get_by_role("alert").inner_text()
    click(page, "Change the settings and run again")
    columns = page.get_by_label("Columns")
    expect(columns).to_be_focused()
    check_looks(page)
    columns.fill("source, mine")
    with page.expect_response(lambda reply: reply.request.method == "POST") as started:
        click(page, "Filter")
    job = started.value.json()
    assert job["files"] == ["<b>.csv"]
    assert job["options"] == {"target_lang": "zh", "fast": True, "columns": ["source", "mine"]}

    client.post(f"/jobs/{job['id']}/cancel")
    go_to(page, "Jobs")
    items = page.get_by_role("listitem").filter(has_text="<b>.csv")
    items.first.get_by_role("button", name="Delete").click()
    expect(items).to_have_count(1)


def test_one_bilingual_file_is_taken_and_its_job_is_cancelled(open_tab):
    page = open_tab()
    text = "".join(f"Room {number} is on the left.\n\n{number}号房在左边。\n\n" for number in range(20_000))
    page.get_by_label("Source file").set_input_files(upload("rooms.txt", text))
    page.get_by_label("Source language").fill("Not a language")
    click(page, "Align one bilingual file")
    expect(page.get_by_role("alert")).to_contain_text("“Source language”")
    page.get_by_label("Source language").fill("English")
    expect(page.get_by_role("alert")).to_have_count(0)
    click(page, "Align one bilingual file")
    page.wait_for_url("**/jobs/*")
    page.locator("#cancel").click()
    expect(page.get_by_role("alert")).to_have_text("The job was cancelled.")
