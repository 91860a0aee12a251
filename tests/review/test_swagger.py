"""Swagger UI's upload forms, as they open."""

import pytest
from playwright.sync_api import expect

CORPUS = "The library opens at nine every morning.\t图书馆每天早上九点开门。\n".encode()


@pytest.mark.parametrize(("path", "status"), [("/jobs", "202"), ("/memories/{name}/files", "200")])
def test_an_upload_form_needs_only_a_file_and_a_name(open_tab, client, path, status):
    page = open_tab()
    page.set_extra_http_headers({"X-API-Key": client.headers["X-API-Key"]})
    page.goto("/docs")
    form = page.locator(f'.opblock-post:has([data-path="{path}"])')
    form.locator(".opblock-summary-control").click()
    form.get_by_role("button", name="Try it out").click()
    if "{name}" in path:
        form.get_by_placeholder("name").fill("uploaded")
    form.locator("[type=file]").set_input_files({"name": "a.tsv", "mimeType": "text/plain", "buffer": CORPUS})
    form.get_by_role("button", name="Execute").click()
    expect(form.locator(".live-responses-table tbody .response-col_status")).to_have_text(status)
