import gzip
import io
import sys
from zipfile import ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from aligner.errors import InputError, LimitError
from aligner.formats import read_document, read_lines


def pdf(*pages):
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), StreamObject()
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content.set_data(f"BT /F 10 Tf 12 TL 50 750 Td {' '.join(f'({x}) Tj T*' for x in lines)} ET".encode())
        page.replace_contents(content)
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def epub(**more):
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
        "book/content.opf": '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
        '<item id="a" href="a.xhtml"/><item id="z" href="text/z%20z.xhtml"/></manifest>'
        '<spine><itemref idref="z"/><itemref idref="a"/></spine></package>',
        "book/a.xhtml": "<html><body><p>第二章。</p></body></html>",
        "book/text/z z.xhtml": '<?xml version="1.0" encoding="utf-8"?><html><head><title/><script src="a"/>'
        "</head><body><p>First.</p></body></html>",
    }
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in (parts | more).items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_text_keeps_blank_lines_and_odd_separators(save):
    path = save("001.zh", "\ufeffa\rb\u2028c\x0cd\r\n\r\n e\r\n")
    assert read_lines(path) == ["a\rb\u2028c\x0cd", "", " e"]
    assert read_document(path) == "a\rb\u2028c\x0cd\n\n e\n"
    assert read_lines(save("empty.txt", "")) == []


def test_html_gives_what_a_reader_sees(save):
    page = """<html><head><meta charset="gb18030"><title>Tab</title><style>p {}</style></head><body>
    <h1>Fish &amp; chips</h1><p>One <b>bold</b>
      word.<script>run()</script><!-- no --><p>今天天气
      很好<ruby>啊<rt>a</rt></ruby>。<br>第二行<div hidden><p>secret</p></div>
    <table><tr><td>left<td>right</table></body></html>"""
    expected = ["Fish & chips", "One bold word.", "今天天气很好啊。", "第二行", "left", "right"]
    assert read_lines(save("a.HTML", page, "gb18030")) == expected
    assert read_document(save("a.html.gz", gzip.compress(page.encode("gb18030")))) == "\n\n".join(expected)


def test_html_with_unclosed_tags_loses_nothing(save):
    assert len(read_lines(save("a.html", "<div><font>line" * 3000))) == 3000


def test_docx_has_tables_in_place_and_tracked_changes_accepted(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("The ")
    for change in (
        "<w:del {}><w:r><w:delText>old</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>new</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run("\tplan.")
    table = document.add_table(1, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Merged"
    table.cell(0, 2).text = "Cell"
    document.add_paragraph("The end.")
    document.save(tmp_path / "a.docx")
    assert read_lines(tmp_path / "a.docx") == ["The new plan.", "Merged", "Cell", "The end."]


def test_epub_follows_the_spine(save):
    assert read_document(save("a.epub", epub())) == "First.\n\n第二章。"


def test_subtitles_give_a_cue_a_line(save):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n<i>Two</i>\nlines\n\n2\n00:00:03,000 --> 00:00:04,000\n"
    cues += "{\\an8}你\n好\n"
    assert read_lines(save("a.srt", cues.replace("\n", "\r\n"), "utf-16")) == ["Two lines", "你好"]


def test_pdf_paragraphs_run_across_lines_and_pages(save):
    first = [
        "Gardens",
        "A garden needs water in the summer, and each gar-",
        "den in this town has a well of its own, a well-",
        "1",
    ]
    second = ["known fact.", "Nobody here has ever had to buy any water at all.", "2"]
    assert read_lines(save("a.pdf", pdf(first, second))) == [
        "Gardens",
        "A garden needs water in the summer, and each garden in this town "
        "has a well of its own, a well-known fact.",
        "Nobody here has ever had to buy any water at all.",
    ]


@pytest.mark.parametrize("content", [b"First.", b"<html><p>First.", pdf(["First."]), epub()], ids=range(4))
def test_standard_input_is_told_by_its_content(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_lines("-")[0] == "First."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scan.pdf", pdf([], []), "scan.pdf: .*run OCR"),
        ("a.pdf", b"%PDF-1.4 cut", "not a readable PDF"),
        ("a.docx", b"plain", "not a readable DOCX"),
        (
            "a.epub",
            epub(**{"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}),
            "DRM",
        ),
        ("a.srt", b"plain", "no subtitle times"),
        ("a.rtf", b"{\\rtf1}", "not a document that can be read"),
        ("a.txt", b"\x00\x01\x02" * 50, "not a text file"),
        ("a.txt", "你好\n再见\n".encode() + b"\xff\n", "line 3: bytes that are not utf-8"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_gets_its_cause(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read_document(save(name, content))


def test_a_document_may_not_unpack_without_end(save, monkeypatch):
    monkeypatch.setattr("aligner.formats.streams.reading.MAX_DOCUMENT_BYTES", 1000)
    with pytest.raises(LimitError):
        read_document(save("a.txt.gz", gzip.compress(b"a" * 2000)))


def test_an_entity_in_an_attribute_of_an_archive_is_not_expanded(save):
    container = '<!DOCTYPE c [<!ENTITY e "book">]><c><rootfile full-path="&e;/content.opf"/></c>'
    with pytest.raises(InputError, match="declares XML entities"):
        read_document(save("a.epub", epub(**{"META-INF/container.xml": container})))
