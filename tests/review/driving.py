"""Working the review screen, and reading it."""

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
