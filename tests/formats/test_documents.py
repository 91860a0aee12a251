import gzip
import io
import sys
from zipfile import ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from aligner.errors import InputError, LimitError
from aligner.formats import read_document, read_lines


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


@pytest.mark.parametrize("content", [b"First.", b"<html><p>First.", epub()], ids=range(3))
def test_standard_input_is_told_by_its_content(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_lines("-")[0] == "First."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", b"plain", "not a readable DOCX"),
        (
            "a.epub",
            epub(**{"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}),
            "DRM",
        ),
        ("a.rtf", b"{\\rtf1}", "not a document that can be read"),
        ("a.txt", b"\x00\x01\x02" * 50, "not a text file"),
        ("a.txt", "你好\n再见\n".encode() + b"\xff\n", "line 3: bytes that are not utf-8"),
    ],
    ids=range(5),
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
