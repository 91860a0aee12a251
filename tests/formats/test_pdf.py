import io
import logging
import random
import sys
import textwrap
import zlib

import pytest

from aligner.errors import InputError, LimitError
from aligner.formats import open_document, read_lines

HARBOUR = (
    "The harbour board met on Monday to discuss the new breakwater, and its members approved the plan "
    "after a long debate that lasted until the lamps were lit along the quay."
)
STORMS = (
    "Work will begin in the spring, when the storms are over, and fishing boats will moor at the old quay "
    "until the last stone of the wall has been laid."
)


def text(words, x=60, y=700, size=10, font="Plain", turn="1 0 0 1"):
    """In a font whose letters are all 0.6 em wide."""
    shown = words.encode("utf-16-be" if font == "Han" else "cp1252").hex()
    return f"BT /{font} {size} Tf {turn} {x} {y} Tm <{shown}> Tj ET"


def wrapped(words, x=60, y=700, width=36):
    return [text(line, x, y - 12 * n) for n, line in enumerate(textwrap.wrap(words, width))]


def pdf(*pages, trailer=""):
    latin = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>".format
    han = (
        "<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    fonts = f"/Plain{latin('Courier')}/Bold{latin('Courier-Bold')}/Han{han}"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>>>".encode(),
    ]
    for page in pages:
        stream = zlib.compress(" ".join(page).encode())
        objects.append(b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (len(objects) + 2))
        objects.append(b"<</Filter/FlateDecode/Length %d>>\nstream\n%b\nendstream" % (len(stream), stream))
    data, table = b"%PDF-1.4\n", b"xref\n1 %d\n" % len(objects)
    for number, each in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, each)
    return data + table + f"trailer\n<</Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF".encode()


@pytest.fixture
def read(save):
    return lambda *pages: read_lines(save("a.pdf", pdf(*pages)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("drop", [0, 5])
def test_columns_are_read_in_turn_however_they_were_drawn(read, seed, drop):
    title = "A title that runs right across both of the columns"
    page = [text(title, y=740, size=14), *wrapped(HARBOUR), *wrapped(STORMS, 300, 700 - drop)]
    page += [text("Afterwards", y=600, font="Bold"), *wrapped(STORMS, y=580, width=76)]
    random.Random(seed).shuffle(page)
    title_read, *columns, heading, last = read(page)
    assert (title_read, " ".join(columns), heading, last) == (
        title,
        f"{HARBOUR} {STORMS}",
        "Afterwards",
        STORMS,
    )


@pytest.mark.parametrize(
    "furniture",
    [
        lambda n: [text(f"Page {n} of 3", y=40), text("Workshop edition", y=60)],
        lambda n: [text(f"Pump handbook {n}" if n % 2 else f"{n} Pump handbook", y=770)],
        lambda n: [text(["Harbours", "Storms", "Quays"][n - 1], y=770), text(str(n + 40), 500, 770)],
        lambda n: [text(f"第 {n} 页 共 3 页", 280, 40, font="Han")],
        lambda n: [text("i" * n, 300, 40)],
        lambda n: [text(str(n), 560, 694)],
        lambda n: [text("DRAFT", 200, 500, 60, turn=".7 .7 -.7 .7"), text("stamp", 20, turn="0 1 -1 0")],
    ],
    ids=["two footers", "changing sides", "sections", "Chinese", "Roman", "beside the text", "watermark"],
)
def test_a_sentence_runs_across_pages_without_their_furniture(read, furniture):
    lines = textwrap.wrap(HARBOUR, 36)
    pages = [[*furniture(n + 1), *wrapped(" ".join(lines[2 * n : 2 * n + 2]))] for n in range(3)]
    assert read(*pages) == [HARBOUR]


def test_body_text_that_repeats_on_each_page_stays(read):
    pages = [[text(f"Chapter {n}", y=730, size=16), text(f"Open valve {n} slowly.")] for n in (1, 2, 3)]
    assert read(*pages) == [each for n in (1, 2, 3) for each in (f"Chapter {n}", f"Open valve {n} slowly.")]


def test_a_title_that_two_slides_share_stays(read):
    titles = ["Pumps", "Pumps", "Valves"]
    pages = [
        [text(title, y=760, size=24), text(f"Open the {'abc'[n]} side first.")]
        for n, title in enumerate(titles)
    ]
    assert read(*pages)[::2] == titles


def test_a_hyphen_stays_only_where_it_is_the_words_own(read):
    lines = [
        "A garden needs water, and they dis-",
        "cuss it in each gar-",
        "den. It is a well-",
        "known Anglo-",
    ]
    lines += ["Saxon e-mail, or an e-", "mail."]
    assert read([text(line, y=700 - 12 * n) for n, line in enumerate(lines)]) == [
        "A garden needs water, and they discuss it in each garden. "
        "It is a well-known Anglo-Saxon e-mail, or an e-mail."
    ]


def test_blocks_have_their_kinds_and_a_footnote_waits_for_its_paragraph(save):
    first = [
        text("Contents", y=760, size=16),
        text("Harbours .............. 12", y=740),
        text("•", y=720),
        text("Ropes", 80, 720),
        text("The quay of 90 m"),
        text("2", 156, 704, 6),
        text(" was rebuilt", 160),
        text("2", 232, 704, 6),
        text(" after the", 236),
        text("2 In stone.", y=200, size=8),
    ]
    document = open_document(save("a.pdf", pdf(first, [text("great storm.")])))
    assert [(block.kind, block.text) for block in document.blocks] == [
        ("heading", "Contents"),
        ("item", "Harbours"),
        ("item", "Ropes"),
        ("paragraph", "The quay of 90 m² was rebuilt after the great storm."),
        ("note", "In stone."),
    ]
    assert document.rewritten({0: ("Inhalt",)}).decode().startswith("Inhalt\n\nHarbours\n\n")


def test_a_table_is_read_by_rows_and_its_cells_are_whole(save):
    page = [text("Pump"), text("Moves the water into", 200), text("the tank", 200, 688)]
    page += [text("Valve", y=670), text("Stops it", 200, 670)]
    assert [(block.cell, block.text) for block in open_document(save("a.pdf", pdf(page))).blocks] == [
        ((0, 0, 0), "Pump"),
        ((0, 0, 1), "Moves the water into the tank"),
        ((0, 1, 0), "Valve"),
        ((0, 1, 1), "Stops it"),
    ]


def test_a_line_is_whole_however_it_is_stretched_and_in_whatever_order_it_is_drawn(read):
    stretched = [
        f"BT /Plain 10 Tf 9 Tw 60 {y} Td ({words}) Tj 0 Tw ET"
        for y, words in [(700, "Boats moor at"), (688, "these long old")]
    ]
    late = [text("qu", y=676), text("s.", 84, 676), text("ay", 72, 676)]
    assert read([*stretched, *late]) == ["Boats moor at these long old quays."]


def test_a_text_beside_its_translation_goes_on_in_its_own_column(read):
    lines = textwrap.wrap(HARBOUR, 36)
    chinese = ["港务委员会周一开会讨论新的防波", "堤，委员们经过长时间的辩论以后", "终于批准了该计划。"]
    beside = [text(line, 320, 700 - 12 * (n % 2), font="Han") for n, line in enumerate(chinese)]
    pages = (
        [*wrapped(" ".join(lines[:2])), *beside[:2]],
        [
            *wrapped(" ".join(lines[2:])),
            beside[2],
            text("居民们对这个决定表示热烈的欢迎。", 320, 688, font="Han"),
        ],
    )
    assert read(*pages)[:2] == [HARBOUR, "".join(chinese)]


def test_no_letter_is_lost_in_any_layout(read):
    rng = random.Random(0)
    for _ in range(30):
        places = rng.sample([(x, y) for x in (40, 220, 400) for y in range(200, 660, 12)], 40)
        words = [" ".join(rng.sample(HARBOUR.split(), rng.randint(1, 3))) for _ in places]
        found = read(
            [text(each, *place, rng.choice([8, 10, 10])) for each, place in zip(words, places, strict=True)]
        )
        assert sorted("".join(found).replace(" ", "")) == sorted("".join(words).replace(" ", ""))


def test_a_page_that_is_turned_is_read(read):
    assert read(
        [text("First line", 100, 100, turn="0 1 -1 0"), text("Second line", 130, 100, turn="0 1 -1 0")]
    ) == [
        "First line",
        "Second line",
    ]


def test_oddities_are_not_logged(read, caplog):
    with caplog.at_level(logging.DEBUG):
        assert read(["/Private g (private) w", text("Private words.")]) == ["Private words."]
    assert not caplog.records


def test_standard_input_is_told_by_its_content(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pdf([text("First.")]))))
    assert read_lines("-") == ["First."]


LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
PICTURE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pdf([], []), "a.pdf: .*run OCR"),
        (pdf([text("Cover")], [PICTURE], [PICTURE]), "as in a scan"),
        (pdf([text("Secret")], trailer=LOCK), "needs a password"),
        (b"%PDF-1.4 cut", "not a readable PDF"),
    ],
    ids=["blank", "scan", "password", "cut"],
)
def test_what_cannot_be_read_gets_its_cause(save, content, message):
    with pytest.raises(InputError, match=message):
        read_lines(save("a.pdf", content))


def test_a_page_may_not_unpack_without_end(read, monkeypatch):
    monkeypatch.setattr("aligner.formats.streams.reading.MAX_DOCUMENT_BYTES", 10_000)
    with pytest.raises(LimitError):
        read([" " * 20_000, text("Words")])


def test_drawn_rules_part_cells_that_nearly_touch(read):
    rules = [f"{x} 712 m {x} 664 l S" for x in (58, 92, 300)]
    rules += [f"58 {y} 242 0.5 re f" for y in (712, 696, 680, 664)]
    rows = [("Valve", "Lets water in"), ("Motor", "Turns the shaft"), ("Cover", "Keeps dust out")]
    cells = [text(row[n], x, 700 - 16 * y) for y, row in enumerate(rows) for n, x in enumerate((60, 94))]
    assert read([*rules, *cells]) == [cell for row in rows for cell in row]


def test_footnotes_whose_numbers_stand_apart_are_no_table(read):
    body = [
        text("The wall is old", y=730),
        text("1", 150, 734, 6),
        text("It is low", y=715),
        text("2", 114, 719, 6),
    ]
    notes = [
        text("1", 60, 200, 8),
        text("Of stone.", 80, 200, 8),
        text("2", 60, 190, 8),
        text("A metre.", 80, 190, 8),
    ]
    *prose, first, second = read([*body, *wrapped(HARBOUR, y=680), *notes])
    assert (first, second) == ("Of stone.", "A metre.") and not set("12¹²") & set("".join(prose))


def test_what_a_browser_prints_around_an_only_page_goes(read):
    head = [text("1/2/27, 3:26 PM", 24, 778, 8), text("Harbour", 300, 778, 8)]
    foot = [text("https://example.org/a", 24, 18, 8), text("1/1", 550, 18, 8)]
    assert read([*head, *wrapped(HARBOUR), *foot]) == [HARBOUR]
