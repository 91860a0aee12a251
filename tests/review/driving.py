"""Working the page, and reading it."""

import re

from playwright.sync_api import expect

LETTERS = [(["A"], ["a"], 0.99), (["B", "C"], ["b", "c"], 0.7), (["D"], ["d"], 0.99), (["E"], ["e"], 0.3)]
AS_ALIGNED = "A:a B,C:b,c D:d E:e"


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def shown(page):
    return page.evaluate(
        """[...document.querySelectorAll(".row")].map((row) => [".source", ".target"].map((side) =>
            [...row.querySelectorAll(`${side} p`)].map((p) => p.textContent).join()).join(":")).join(" ")"""
    )


def saved(page, client):
    expect(page.locator("#saved")).to_have_text("Saved")
    rows = client.get(f"/jobs/{page.url.rpartition('/')[2]}/review").json()["rows"]
    sides = ([",".join(each["text"] for each in row[side]) for side in ("source", "target")] for row in rows)
    return " ".join(map(":".join, sides))


def retype(page, text):
    press(page, "e Control+a")
    page.keyboard.insert_text(text)
    press(page, "Enter")


def click(page, name):
    """The button or the link of this name, in the open dialog if there is one."""
    scope = page.get_by_role("dialog") if page.get_by_role("dialog").count() else page
    named = {"name": re.compile(f"^{re.escape(name)}( Ctrl.*)?$")}
    scope.get_by_role("button", **named).or_(scope.get_by_role("link", **named)).last.click()


def go_to(page, section):
    page.get_by_role("navigation").get_by_role("link", name=section).click()


def upload(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def download(page, button, within=None):
    """The file's name and bytes."""
    with page.expect_download() as started:
        click(within or page, button)
    return started.value.suggested_filename, started.value.path().read_bytes()


def holding(page, url):
    """The next request to the URL waits in the list."""
    held = []
    page.route(url, lambda route: held.append(route), times=1)
    return held


def go_offline(page):
    page.route("**/edits", lambda route: route.abort())
