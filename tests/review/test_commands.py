"""The review screen's commands."""

import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from aligner.app.reply import Reply
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from playwright.sync_api import expect
from pydantic import TypeAdapter

from aligner.review.rows import Splice
from aligner.review.store import load_rows, reviewed_alignment, save_edit
from tests.review.driving import AS_ALIGNED, LETTERS, click, download, press, retype, saved, shown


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


def test_text_stays_text_and_runs_its_own_way(open_tab, new_job):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script>"
    page = open_tab(new_job([([markup], ["GPS لا يعمل هنا."], 0.5)], kind="mine", target_lang="ar"))
    expect(page.locator(".source p")).to_have_text(markup)
    expect(page.locator(".target p")).to_have_css("direction", "rtl")
    expect(page.get_by_role("button", name="Realign")).to_have_count(0)


def test_next_does_not_pass_over_the_link_that_confirming_stepped_to(open_tab, new_job):
    page = open_tab(new_job([([text], [text.lower()], 0.99 if text in "AD" else 0.5) for text in "ABCDE"]))
    for keys, place in [("n", "B"), ("Enter n", "C"), ("n", "E"), ("p Enter n", "E")]:
        press(page, keys)
        expect(page.locator(".cursor")).to_have_text(place)


def test_a_double_click_does_not_release_an_edited_link(open_tab, new_job):
    page = open_tab(new_job(LETTERS))
    press(page, "m")
    page.locator(".gauge").first.dblclick()
    expect(page.locator(".gauge").first).to_have_text("confirmed")


def test_messages_go_once_they_are_stale(open_tab, new_job):
    page = open_tab(new_job(LETTERS))
    notices = page.locator("#notices")
    for keys, message in [
        ("Control+z", "Nothing to undo"),
        ("l", "its counterpart"),
        ("ArrowDown", "its counterpart"),
    ]:
        press(page, keys)
        assert notices.locator(".notice").count() == 1
        assert message in notices.inner_text()
    press(page, "l")
    assert not notices.inner_text()
    page.route("**/download*", lambda route: route.abort(), times=1)
    click(page, "Export")
    expect(notices).to_contain_text("cannot be reached")
    download(page, "Export")
    expect(notices).not_to_contain_text("cannot be reached")


def test_an_export_keeps_the_documents_name_and_is_for_people_first(open_tab, new_job):
    dialogue = [(['"Stop', "there."], ["停。"], 0.99), (['Go on."'], ["走。"], 0.99)]
    page = open_tab(new_job(dialogue, names=("Manual v2.1 final.docx", "手册.docx")))
    name, content = download(page, "Export")
    assert name == "Manual v2.1 final.aligned.xlsx"
    assert [row[0] for row in load_workbook(io.BytesIO(content)).active.values][1:] == [
        '"Stop there.',
        'Go on."',
    ]
    expect(page.locator("option[value=tsv]")).to_contain_text("for scripts")


def test_evidence_is_marked_by_code_points_until_its_text_changes(open_tab, new_job, client):
    job = new_job([(["First.", "😀𠀀 Take 20 mg."], ["服用50毫克。"], 0.99, "numbers")])
    [row] = client.get(f"/jobs/{job}/review").json()["rows"]
    spans = [
        ("source", 1, 3, 13, "unmatched"),
        ("source", 1, 8, 10, "numbers"),
        ("target", 0, 2, 4, "numbers"),
    ]
    row["scores"]["evidence"] = [
        dict(zip(("side", "sentence", "start", "end", "reason"), span, strict=True)) for span in spans
    ]
    edit = {"revision": 0, "splices": [{"start": 0, "count": 1, "rows": [row]}]}
    client.post(f"/jobs/{job}/review/edits", json=edit).raise_for_status()
    page = open_tab(job)
    expect(page.locator("#rows mark")).to_have_text(["Take", "20", "mg", "50"])
    page.locator("mark", has_text="20").dblclick()
    page.keyboard.type("1")
    press(page, "Enter")
    assert saved(page, client) == "First.,😀𠀀 Take 120 mg.:服用50毫克。"
    expect(page.locator("#rows mark")).to_have_count(0)


# Two tabs make their edits on the same rows. The second is saved later, and keeps its own in a conflict.
_PLAY = """async ([json, theirSteps, mySteps]) => {
  const edits = await import("/page/review/saving/edits.js");
  const { applyEdit, inverse } = await import("/page/review/saving/splices.js");
  const { asMine, rebase } = await import("/page/review/saving/conflicts.js");
  const play = (rows, steps) => steps.flatMap(([[name, detail], here, there]) => {
    const place = ([at, side, index]) => {
      const row = at % rows.length;
      return { row, side, index: index % (rows[row][side].length || 1) };
    };
    const cursor = place(here), text = rows[cursor.row][cursor.side][cursor.index]?.text ?? "";
    const details = { linkSentences: place(there), setText: [text.slice(0, detail), text.slice(detail)] };
    const change = edits[name](rows, cursor, details[name] ?? detail);
    if (change) applyEdit(rows, [change.splice]);
    return change ? [[change.splice]] : [];
  });
  const rows = JSON.parse(json), theirs = play(rows, theirSteps);
  const { applied, refused } = rebase(rows, play(JSON.parse(json), mySteps));
  const done = [...theirs, ...applied, asMine(rows, refused)].filter((edit) => edit.length);
  const sent = (edit) => edit.map((s) => ({ start: s.start, count: s.removed.length, rows: s.inserted }));
  return JSON.stringify([done.map(sent), done.map(inverse).reverse().map(sent)]);
}"""
_OPERATIONS = [
    *((name, step) for name in ("merge", "moveSentence") for step in (-1, 1)),
    *((name, None) for name in ("splitLink", "unlink", "linkSentences")),
    *(("setStatus", status) for status in ("auto", "confirmed")),
    *(("setText", cut) for cut in (0, 1, 2)),
]
_PLACES = st.tuples(st.integers(0, 7), st.sampled_from(["source", "target"]), st.integers(0, 3))
_STEP = st.tuples(st.sampled_from(_OPERATIONS), _PLACES, _PLACES)


def test_every_sentence_stays_in_one_link_whatever_the_edits(open_tab, write_alignment):
    page = open_tab(at="translate")

    @settings(max_examples=50, deadline=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow])
    @given(
        st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)).filter(any), min_size=1, max_size=6),
        st.lists(_STEP, min_size=2, max_size=14),
        st.lists(_STEP, max_size=6),
    )
    def check(shapes, theirs, mine):
        words = (f"w{number}x" for number in range(100))
        with TemporaryDirectory() as name:
            folder = Path(name)
            links = [(*([next(words) for _ in range(size)] for size in shape), 0.5) for shape in shapes]
            original = write_alignment(folder, links)
            played = page.evaluate(_PLAY, [Reply(load_rows(folder)[1]).body.decode(), theirs, mine])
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
