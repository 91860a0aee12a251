"""The page in a browser, against the real server."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from aligner.app.reply import Reply
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect
from pydantic import TypeAdapter
from translate.storage.tmx import tmxfile

from aligner.review.rows import Splice
from aligner.review.store import load_rows, reviewed_alignment, save_edit
from tests.review.driving import AS_ALIGNED, LETTERS, press, retype, saved, shown

EXAMPLES = Path(__file__).parents[2] / "examples"


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return download.value.path().read_bytes()


def test_upload_correct_reload_export_with_a_key(open_tab, client):
    page = open_tab(knows_key=False)
    for key in ("wrong", client.headers["X-API-Key"]):
        page.get_by_label("API key").fill(key)
        press(page, "Enter")
        if key == "wrong":
            expect(page.get_by_text("That key was refused.")).to_be_visible()
    page.get_by_label("Source file").set_input_files(sorted(EXAMPLES.glob("lighthouse.*.txt")))
    page.get_by_role("button", name="Align", exact=True).click()

    page.get_by_text("Seven fishing boats").click()
    press(page, "m ArrowRight")
    retype(page, "那天夜里，七条渔船回到了港口。")
    corrected = saved(page, client)
    page.reload()
    page.wait_for_selector(".cursor")
    assert shown(page) == corrected

    units = {unit.source: unit.target for unit in tmxfile.parsestring(downloaded(page, "Export")).units}
    [source] = [
        text for text in units if text.startswith('Seven fishing boats found the harbour that night. "Were')
    ]
    assert units[source].startswith("那天夜里，七条渔船回到了港口。“您当时害怕吗？”")
    assert units["The Lighthouse Keeper"] == "灯塔看守人"


def test_every_key_and_button(open_tab, new_job, client):
    page = open_tab(new_job(LETTERS))
    for keys, place in [("n", "B"), ("n", "E"), ("n", "B"), ("p", "E"), ("ArrowUp ArrowUp ArrowRight", "c")]:
        press(page, keys)
        expect(page.locator(".cursor")).to_have_text(place)
    for key, button, result in [
        ("m", "Merge down", "A:a B,C,D:b,c,d E:e"),
        ("Shift+M", "Merge up", "A,B,C:a,b,c D:d E:e"),
        ("s", "Split", "A:a B:b C:c D:d E:e"),
        ("x", "Unlink", "A:a B,C: :b,c D:d E:e"),
        ("Shift+ArrowDown", "Move down", "A:a B,C:b D:c,d E:e"),
        ("Shift+ArrowUp", "Move up", "A:a,b,c B,C: D:d E:e"),
    ]:
        for by_key in (True, False):
            page.locator("#rows").get_by_text("c", exact=True).click()
            press(page, key) if by_key else page.get_by_role("button", name=button).click()
            assert shown(page) == result
            press(page, "Control+z")
            assert shown(page) == AS_ALIGNED
        press(page, "Control+Shift+Z")
        assert saved(page, client) == result
        press(page, "Control+z")

    press(page, "Home Enter")
    expect(page.locator(".gauge")).to_have_text(["confirmed", "70%", "99%", "30%"])
    press(page, "ArrowUp u")
    page.locator(".gauge").last.click()
    expect(page.locator(".gauge")).to_have_text(["99%", "70%", "99%", "confirmed"])

    press(page, "Home ArrowLeft e")
    page.keyboard.type("nm")  # shortcuts, were they not being typed
    press(page, "ArrowLeft Control+Enter s e x Escape ArrowRight")
    assert shown(page) == "An:a m: B,C:b,c D:d E:e"
    retype(page, "typed")
    page.locator("#rows").get_by_text("D", exact=True).dblclick()
    page.get_by_label("Sentence", exact=True).fill("")
    page.locator("h1").click()
    assert saved(page, client) == shown(page) == "An:a m:typed B,C:b,c :d E:e"


def test_one_link_and_realigning_mend_a_drift(open_tab, new_job, client):
    source = [
        "The kettle is on the stove.",
        "My sister keeps bees.",
        "It snowed all night.",
        "The shop shuts at six.",
    ]
    target = ["水壶在炉子上。", "我姐姐养蜜蜂。", "雪下了一整夜。", "商店六点关门。"]
    drifted = zip([*([each] for each in source), []], [[], *([each] for each in target)], strict=True)
    page = open_tab(new_job([(*link, 0.5) for link in drifted]))
    press(page, "ArrowDown")
    retype(page, "My elder sister keeps bees.")
    press(page, "l ArrowDown l")
    before = shown(page)
    press(page, "r")
    expect(page.locator("#notices")).to_contain_text("Realigned")
    source[1] = "My elder sister keeps bees."
    assert saved(page, client) == " ".join(map(":".join, zip(source, target, strict=True)))
    expect(page.locator(".gauge").nth(1)).to_have_text("confirmed")
    press(page, "Control+z")
    assert saved(page, client) == before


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


def test_a_failed_save_shows_and_loses_nothing(open_tab, new_job, client):
    job = new_job(LETTERS)
    page = open_tab(job)
    page.route("**/edits", lambda route: route.abort())
    retype(page, "kept")
    press(page, "m")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.get_by_role("alert")).to_contain_text("2 edits not saved")
    page.close()

    page = open_tab(job)
    assert saved(page, client) == shown(page) == "kept,B,C:a,b,c D:d E:e"
    # The server takes this one, and its reply is lost.
    page.route("**/edits", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "m")
    page.get_by_role("button", name="Try now").click()
    assert saved(page, client) == shown(page) == "kept,B,C,D:a,b,c,d E:e"
    expect(page.get_by_role("alert")).to_have_count(0)


def test_text_stays_text_and_runs_its_own_way(open_tab, new_job):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script>"
    page = open_tab(new_job([([markup], ["GPS لا يعمل هنا."], 0.5)], kind="mine", target_lang="ar"))
    expect(page.locator(".source p")).to_have_text(markup)
    expect(page.locator(".target p")).to_have_css("direction", "rtl")
    expect(page.get_by_role("button", name="Realign")).to_have_count(0)


def test_a_dropped_corpus_is_cut_at_the_slider_and_deleted(open_tab):
    good, unrelated = (
        "The library opens at nine.\t图书馆九点开门。",
        "My brother repairs bicycles.\t这家餐厅的鱼很新鲜。",
    )
    page = open_tab()
    page.get_by_label("Filter a corpus").check()
    files = page.evaluate_handle(
        "(text) => { const d = new DataTransfer(); d.items.add(new File([text], '<b>.tsv')); return d }",
        f"{good}\n{unrelated}\nTake 20 mg daily.\t每天服用50毫克。\n",
    )
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    page.get_by_role("button", name="Filter", exact=True).click()
    expect(page.locator("#kept")).to_contain_text("1 of 3 pairs kept")
    assert downloaded(page, "Download kept").decode().splitlines() == [good]
    page.get_by_role("button", name="numbers").click()
    expect(page.locator("#samples td:first-child")).to_have_text(["Take 20 mg daily."])

    page.get_by_label("Threshold", exact=True).fill("1.7")
    expect(page.locator("#kept")).to_contain_text("0 of 3 pairs kept")
    assert good in downloaded(page, "Rejected").decode()

    page.get_by_role("link", name="Jobs").click()
    page.on("dialog", lambda dialog: dialog.accept())
    item = page.get_by_role("listitem").filter(has_text="<b>.tsv")
    item.get_by_role("button", name="Delete").click()
    expect(item).to_have_count(0)


def test_a_job_is_cancelled(open_tab):
    page = open_tab()
    text = "\n".join(f"Room {number} is on the left." for number in range(20_000)).encode()
    files = [{"name": name, "mimeType": "text/plain", "buffer": text} for name in ("a.txt", "b.txt")]
    page.get_by_label("Source file").set_input_files(files)
    page.get_by_role("button", name="Align", exact=True).click()
    page.wait_for_url("**/jobs/*")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".state")).to_have_text("cancelled")


def test_translated_segments_say_where_they_came_from(open_tab, client):
    pairs = [
        {"source": "The house is small.", "target": "Das Haus ist klein."},
        {"source": "The last ferry leaves at seven.", "target": "Die letzte Fähre fährt um sieben."},
    ]
    memory = {"source_lang": "en", "target_lang": "de", "pairs": pairs}
    client.post("/memories/house/pairs", json=memory).raise_for_status()
    page = open_tab()
    page.get_by_role("link", name="Translate").click()
    page.locator("[name=source_lang]").fill("en")
    page.locator("[name=target_lang]").fill("de")
    page.locator("[name=model]").select_option("t5-small")
    page.get_by_label("Text to translate").fill("The house is small. The last ferry leaves at ten.")
    press(page, "Control+Enter")
    expect(page.locator("#segments .tag")).to_have_text(["memory", "model t5-small"])
    match = page.locator(".match").last
    expect(match).to_contain_text(pairs[1]["target"])
    expect(match).to_contain_text("% match in house")


_PLAY = """async ([json, steps]) => {
  const edits = await import("/page/review/saving/edits.js");
  const splices = await import("/page/review/saving/splices.js");
  const rows = JSON.parse(json), done = [];
  const place = ([at, side, index]) => {
    const row = at % rows.length;
    return { row, side, index: index % (rows[row][side].length || 1) };
  };
  for (const [[name, detail], here, there] of steps) {
    const cursor = place(here), text = rows[cursor.row][cursor.side][cursor.index]?.text ?? "";
    const details = { linkSentences: place(there), setText: [text.slice(0, detail), text.slice(detail)] };
    const change = edits[name](rows, cursor, details[name] ?? detail);
    if (!change) continue;
    done.push([change.splice]);
    splices.applyEdit(rows, done.at(-1));
  }
  const sent = (edit) => edit.map((s) => ({ start: s.start, count: s.removed.length, rows: s.inserted }));
  return JSON.stringify([done.map(sent), done.map(splices.inverse).reverse().map(sent)]);
}"""
_OPERATIONS = [
    *((name, step) for name in ("merge", "moveSentence") for step in (-1, 1)),
    *((name, None) for name in ("splitLink", "unlink", "linkSentences")),
    *(("setStatus", status) for status in ("auto", "confirmed")),
    *(("setText", cut) for cut in (0, 1, 2)),
]
_PLACES = st.tuples(st.integers(0, 7), st.sampled_from(["source", "target"]), st.integers(0, 3))


def test_every_sentence_stays_in_one_link_whatever_the_edits(open_tab, write_alignment):
    page = open_tab()
    page.goto("/#/translate")

    @settings(max_examples=50, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow])
    @given(
        st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)).filter(any), min_size=1, max_size=6),
        st.lists(st.tuples(st.sampled_from(_OPERATIONS), _PLACES, _PLACES), min_size=4, max_size=20),
    )
    def check(shapes, steps):
        words = (f"w{number}x" for number in range(100))
        with TemporaryDirectory() as name:
            folder = Path(name)
            links = [(*([next(words) for _ in range(size)] for size in shape), 0.5) for shape in shapes]
            original = write_alignment(folder, links)
            played = page.evaluate(_PLAY, [Reply(load_rows(folder)[1]).body.decode(), steps])
            edits, undoing = TypeAdapter(list[list[list[Splice]]]).validate_python(json.loads(played))
            for revision, edit in enumerate(edits):
                save_edit(folder, revision, edit)
            edited = reviewed_alignment(folder)
            for column, side in enumerate(("source_sentences", "target_sentences")):
                sentences = getattr(edited, side)
                held = sorted(index for pair in edited.pairs for index in pair.link[column])
                assert held == list(range(len(sentences)))
                assert sorted("".join(sentences)) == sorted("".join(getattr(original, side)))
            scored = {(pair.source, pair.target) for pair in edited.pairs if pair.score is not None}
            assert scored <= {(pair.source, pair.target) for pair in original.pairs}
            for revision, edit in enumerate(undoing, len(edits)):
                save_edit(folder, revision, edit)
            assert reviewed_alignment(folder).pairs == original.pairs

    check()
