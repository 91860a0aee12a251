"""The Translate and Memories screens."""

import pytest
from playwright.sync_api import expect

from tests.review.driving import click, download, go_to, press, upload
from tests.review.looks import check_looks

GERMAN = {
    "The house is small.": "Das Haus ist klein.",
    "The last ferry leaves at seven.": "Die letzte Fähre fährt um sieben.",
}
FINNISH = {"The last ferry leaves at seven.": "Viimeinen lautta lähtee seitsemältä."}


@pytest.fixture
def remember(client):
    def remember(target_lang, translations):
        pairs = [{"source": source, "target": target} for source, target in translations.items()]
        body = {"source_lang": "en", "target_lang": target_lang, "pairs": pairs}
        client.post("/memories/house/pairs", json=body).raise_for_status()

    yield remember
    client.delete("/memories/house")


def translate(page, text, target):
    page.get_by_label("Target language").fill(target)
    page.get_by_label("Text to translate").fill(text)
    press(page, "Control+Enter")


def test_a_text_says_how_it_was_translated_and_is_there_after_back(open_tab, remember):
    remember("de", GERMAN)
    page, text = open_tab(at="translate"), "The house is small. The last ferry leaves at ten."
    page.get_by_role("combobox", name="Model").select_option("t5-small")
    page.get_by_label("Glossary").set_input_files(upload("terms.csv", "en,de\nferry,Schnellboot\n"))
    translate(page, text, "German")
    expect(page.locator("#segments .tag")).to_have_text(["memory", "model"])
    expect(page.locator("#how")).to_have_text("From English (detected) to German, with the model t5-small.")
    expect(page.locator(".match")).to_contain_text([GERMAN["The last ferry leaves at seven."]])
    check_looks(page)

    go_to(page, "Jobs")
    page.wait_for_selector("#upload")
    page.go_back()
    assert "Schnellboot" in page.get_by_label("Translation", exact=True).input_value()
    page.reload()
    expect(page.get_by_label("Text to translate")).to_have_value(text)


def test_with_no_model_there_are_matches_and_ways_to_get_one(open_tab, remember):
    page = open_tab(at="translate")
    translate(page, "The last ferry leaves at noon.", "Finnish")
    expect(page.get_by_role("alert")).to_contain_text("No model translates to Finnish.")
    expect(page.locator("#ways")).to_be_visible()
    remember("fi", FINNISH)
    press(page, "Control+Enter")
    expect(page.locator(".match")).to_contain_text([*FINNISH.values()])
    expect(page.locator("#ways")).to_be_visible()
    check_looks(page)


def test_a_memory_is_imported_searched_exported_and_deleted(open_tab):
    page = open_tab(at="memories")
    click(page, "Import a file")
    corpus = "".join(f"{source};{target}\n" for source, target in GERMAN.items())
    page.get_by_label("File", exact=True).set_input_files(upload("Old manuals.csv", f"en;de\n{corpus}"))
    check_looks(page)
    click(page, "Import")
    expect(page.locator("#imported")).to_contain_text("Added 2 pairs to old-manuals (English → German)")

    page.get_by_role("searchbox").fill("Fähre")
    click(page, "Search")
    expect(page.locator("#matches .text")).to_contain_text(["The last ferry leaves at seven."])
    check_looks(page)
    page.locator("#matches").get_by_role("button", name="Delete").click()
    expect(page.locator("#found")).to_have_text("0 pairs found")

    item = page.get_by_role("listitem").filter(has_text="old-manuals")
    item.get_by_role("combobox").select_option("tsv")
    name, content = download(page, "Export", within=item)
    assert (name, content.decode().splitlines()[-1]) == (
        "old-manuals.tsv",
        "The house is small.\tDas Haus ist klein.",
    )
    item.get_by_role("button", name="Delete").click()
    expect(item).to_have_count(0)
