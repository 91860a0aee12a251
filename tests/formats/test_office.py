import io
from zipfile import ZipFile

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree

from aligner.errors import InputError
from aligner.formats import open_document, read_document, read_lines
from aligner.formats.documents.office.numbering import Level, ListCounter

ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table", "fo")
)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{each}"/></w:r>' for each in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(result)}{end}"


def item(text, list_id, level):
    return (
        f'<w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr></w:pPr>{run(text)}'
    )


def word_file(*paragraphs):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).base_style = document.styles["Secret"]
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for level, (kind, text) in enumerate([("chineseCounting", "第%1章"), ("lowerLetter", "(%2)")])
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride>'
    definitions = (
        f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>'
        '<w:num w:numId="91"><w:abstractNumId w:val="90"/></w:num>'
        f'<w:num w:numId="92"><w:abstractNumId w:val="90"/>{restart}</w:num>'
    )
    document.part.numbering_part.element.extend(parse_xml(f"<w:x {nsdecls('w')}>{definitions}</w:x>"))
    for paragraph in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'm')}>{paragraph}</w:p>"))
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


PARAGRAPHS = {
    run("Give 50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"): "Give 50 μg",
    run("5 ") + run("W", '<w:rFonts w:ascii="Symbol"/>'): "5 Ω",
    run("10") + run("6", '<w:vertAlign w:val="superscript"/>') + run(" cells"): "10⁶ cells",
    run("3 m") + run("2", '<w:position w:val="8"/>'): "3 m²",
    run("Seen") + run(" no", "<w:vanish/>") + run(" no", '<w:rStyle w:val="Aside"/>'): "Seen",
    run("Take ") + run("20", "<w:strike/>") + run("15 mg"): "Take 15 mg",
    run("Shown", '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'): "Shown",
    run("Stone") + '<w:r><w:footnoteReference w:id="2"/></w:r>' + field("NOTEREF a", "3"): "Stone",
    field("REF a", "Table 2") + run(" or ") + field("HYPERLINK b", "it"): "Table 2 or it",
    run("A ") + f'<w:hyperlink w:anchor="a">{run("big", "<w:b/>")}{run(" map")}</w:hyperlink>': "A big map",
    "<m:oMath><m:sSup><m:e><m:r><m:t>3</m:t></m:r></m:e>"
    "<m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>": "3²",
    '<w:pPr><w:pStyle w:val="toc 1"/></w:pPr>' + run("Scope") + "<w:r><w:tab/></w:r>" + run("4"): "Scope",
    item("Aims", 91, 0): "第一章 Aims",
    item("First", 91, 1): "(a) First",
    item("Second", 91, 1): "(b) Second",
    item("Terms", 92, 0): "第十一章 Terms",
    item("Again", 92, 1): "(a) Again",
}  # fmt: skip


def odt_file():
    content = f"""<office:document-content {ODF}><office:automatic-styles>
    <style:style style:name="B"><style:text-properties fo:font-weight="bold"/></style:style>
    <style:style style:name="Up"><style:text-properties style:text-position="super 58%"/></style:style>
    <style:style style:name="Off"><style:text-properties text:display="none"/></style:style>
    <text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1"/>
    <text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/>
    </text:list-style>
    </office:automatic-styles><office:body><office:text><text:h text:outline-level="2">Area</text:h>
    <text:p>It has <text:s/>5 m<text:span text:style-name="Up">2</text:span><text:note><text:note-citation>1\
</text:note-citation><text:note-body><text:p>A note</text:p></text:note-body></text:note> of
    <text:span text:style-name="B">red</text:span> tiles<text:span text:style-name="Off">no</text:span>\
<office:annotation><text:p>no</text:p></office:annotation>.</text:p>
    <text:list text:style-name="L"><text:list-item><text:p>One</text:p><text:list><text:list-item>
    <text:p>Two</text:p></text:list-item></text:list></text:list-item></text:list>
    <table:table><table:table-row><table:table-cell/><table:table-cell><text:p>Cell</text:p></table:table-cell>
    </table:table-row></table:table></office:text></office:body></office:document-content>"""
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        archive.writestr("content.xml", content)
    return buffer.getvalue()


def slides_file():
    deck = pptx.Presentation()
    for title in ("Last", "Hidden", "First"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    deck.slides[1].element.set("show", "0")
    paragraph = slide.placeholders[1].text_frame.paragraphs[0]
    for text in ("It has 10", "6", " red", " cells"):
        paragraph.add_run().text = text
    paragraph.runs[1].font._element.set("baseline", "30000")
    paragraph.runs[2].font.bold = True
    slide.shapes.add_table(1, 2, 0, 0, 900, 900).table.cell(0, 1).text = "Cell"
    slide.notes_slide.notes_text_frame.text = "Say this"
    deck.element.sldIdLst[:] = reversed(deck.element.sldIdLst)
    deck.save(buffer := io.BytesIO())
    return buffer.getvalue()


def outline(path):
    return [(block.kind, block.level, block.cell, block.repaired) for block in open_document(path).blocks]


def test_docx_reads_as_word_shows_it(save):
    assert read_lines(save("a.docx", word_file(*PARAGRAPHS))) == list(PARAGRAPHS.values())


def test_docx_has_kinds(tmp_path):
    document = docx.Document()
    document.add_heading("Scope", 2)
    document.add_paragraph("Point", "List Bullet")
    document.add_paragraph("Step", "List Number")
    document.add_table(2, 2).cell(1, 1).text = "Cell"
    document.save(tmp_path / "a.docx")
    assert outline(tmp_path / "a.docx") == [
        ("heading", 2, None, "Scope"),
        ("item", 1, None, "Point"),
        ("item", 1, None, "1. Step"),
        ("cell", 0, (0, 1, 1), "Cell"),
    ]


def test_odt_has_kinds_and_its_notes_last(save):
    assert outline(save("a.odt", odt_file())) == [
        ("heading", 2, None, "Area"),
        ("paragraph", 0, None, "It has 5 m² of red tiles."),
        ("item", 1, None, "1 One"),
        ("item", 2, None, "1.a Two"),
        ("cell", 0, (0, 0, 1), "Cell"),
        ("note", 0, None, "A note"),
    ]


def test_slides_come_in_the_order_of_the_show(save):
    assert outline(save("a.pptx", slides_file())) == [
        ("heading", 1, None, "First"),
        ("item", 1, None, "It has 10⁶ red cells"),
        ("cell", 0, (0, 0, 1), "Cell"),
        ("note", 0, None, "Say this"),
        ("heading", 1, None, "Last"),
    ]


@pytest.mark.parametrize(
    ("name", "build"),
    [("a.docx", lambda: word_file(*PARAGRAPHS)), ("a.odt", odt_file), ("a.pptx", slides_file)],
)
def test_rewriting_every_block_with_its_own_content_changes_none(save, name, build):
    document = open_document(save(name, build()))
    contents = {number: block.content for number, block in enumerate(document.translatable)}
    assert (
        open_document(save("copy" + name, document.rewritten(contents))).translatable == document.translatable
    )
    assert open_document(save("nameless", build())).blocks == document.blocks


def test_a_field_cannot_end_before_it_starts(save):
    document = open_document(
        save("a.docx", word_file(run("See ") + field("HYPERLINK b", "this") + run(" now")))
    )
    with ZipFile(io.BytesIO(document.rewritten({0: document.blocks[0].content[::-1]}))) as archive:
        marks = etree.fromstring(archive.read("word/document.xml")).iter("{*}fldChar")
    assert [mark.values()[0] for mark in marks] == ["begin", "separate", "end"]


@pytest.mark.parametrize(
    ("first", "start", "label"),
    [
        ("I", 49, "XLIX"),
        ("A", 28, "BB"),
        ("一", 105, "一百零五"),
        ("一", 20, "二十"),
        ("①", 3, "③"),
        ("01", 7, "07"),
    ],
)
def test_numerals(first, start, label):
    assert ListCounter().next_label(1, {1: Level("%1", first, start)}) == label


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"{\\rtf1 Hello}", "it is an RTF file"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1", "an old Office file"),
        ("a.tex", b"\\section{A}", "not a document that can be read; use .txt"),
        ("a.docx", odt_file(), "holds no document; check the file's extension"),
    ],
    ids=range(4),
)
def test_another_format_is_refused_by_name(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read_document(save(name, content))


def test_a_deleted_paragraph_mark_joins_two_paragraphs(save):
    deleted = '<w:pPr><w:rPr><w:del w:id="1"/></w:rPr></w:pPr>'
    data = word_file(deleted + run("Do not "), deleted, run("open it."), run("Wait."))
    assert read_lines(save("a.docx", data)) == ["Do not open it.", "Wait."]
