"""Simplified to Traditional Chinese needs no model, so these tests run the whole of `translate`."""

import io
from zipfile import ZIP_STORED, ZipFile

import docx
import pptx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aligner import memory
from aligner.errors import InputError
from aligner.translation.documents.files import translate_file, translated_extension

TRADITIONAL = {"source_lang": "zh", "target_lang": "zh-Hant"}
CUES = "1\n00:00:01,000 --> 00:00:02,000\n<i>{}</i>\n\n"


@pytest.fixture
def translated(tmp_path):
    def translated(name, content, output=None, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        output = tmp_path / (output or f"out-{name}")
        translate_file(tmp_path / name, output, **(options or TRADITIONAL))
        return output.read_bytes()

    return translated


def word_file(runs):
    document = docx.Document()
    paragraph = document.add_heading("", 1)
    for text, is_bold in runs:
        paragraph.add_run(text).bold = is_bold or None
    document.add_table(1, 1).cell(0, 0).text = runs[0][0]
    document.sections[0].header.paragraphs[0].text = runs[0][0]
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def runs_of(data):
    return [(run.text, bool(run.bold)) for run in docx.Document(io.BytesIO(data)).paragraphs[0].runs]


def parts_of(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.txt", "  - {}\r\n\r\n"),
        ("a.md", "\ufeff---\r\ntitle: 门\r\n---\r\n## [{}](门.md) {{#a}}\r\n\r\n```\r\n门\r\n```\r\n"),
        ("a.mdx", '<Tip name="门">\n  {}\n</Tip>\n'),
        ("a.html", '<p title="门">{}<code>门</code>'),
        ("a.srt", CUES),
    ],
)
def test_a_text_format_changes_only_in_its_prose(translated, name, template):
    assert translated(name, template.format("请开门")).decode() == template.format("請開門")


def test_a_page_declares_its_new_encoding(translated):
    page = '<meta charset="{}"><title>{}</title>'
    output = translated("a.html", page.format("gbk", "开门").encode("gbk"), encoding="gbk", **TRADITIONAL)
    assert output.decode() == page.format("utf-8", "開門")


def test_docx_keeps_its_styles_tables_and_other_parts(translated):
    source = word_file([("打开", False), ("红色", True), ("的门", False)])
    output = translated("a.docx", source)
    document = docx.Document(io.BytesIO(output))
    assert runs_of(output) == [("打開", False), ("紅色", True), ("的門", False)]
    assert document.paragraphs[0].style.name == "Heading 1"
    assert document.tables[0].cell(0, 0).text == document.sections[0].header.paragraphs[0].text == "打開"
    changed = {name for name, _ in parts_of(output).items() - parts_of(source).items()}
    assert changed == {"word/document.xml", "word/header1.xml"}
    assert translated("a.docx", source, "out.txt").decode() == "打開紅色的門\n\n打開\n"


@settings(derandomize=True, max_examples=8, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.sampled_from(["你好", "。", " ", "\t", "3", "山"]), st.booleans()), min_size=1))
def test_a_translation_that_changes_no_text_changes_no_part(translated, runs):
    source = word_file(runs)
    assert parts_of(translated("a.docx", source)) == parts_of(source)


def test_slides_keep_their_links(translated):
    deck = pptx.Presentation()
    paragraph = deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text_frame.paragraphs[0]
    for text in ("请阅读", "说明书"):
        paragraph.add_run().text = text
    paragraph.runs[1].hyperlink.address = "https://example.org/"
    deck.save(buffer := io.BytesIO())
    title = pptx.Presentation(io.BytesIO(translated("a.pptx", buffer.getvalue()))).slides[0].shapes.title
    links = [(run.text, run.hyperlink.address) for run in title.text_frame.paragraphs[0].runs]
    assert links == [("請閱讀", None), ("說明書", "https://example.org/")]


def test_a_book_has_its_pages_and_its_contents_translated(translated):
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": '<package><item id="a" href="a.xhtml"/><itemref idref="a"/>'
        '<item id="n" href="toc.ncx" media-type="application/x-dtbncx+xml"/></package>',
        "a.xhtml": "<html><body><h1>开门</h1></body></html>",
        "toc.ncx": '<ncx><navLabel><text>开门</text></navLabel><content src="a.xhtml"/></ncx>',
    }
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    output = translated("a.epub", buffer.getvalue())
    assert parts_of(output) == {name: text.replace("开门", "開門").encode() for name, text in parts.items()}
    first = ZipFile(io.BytesIO(output)).infolist()[0]
    assert (first.filename, first.compress_type) == ("mimetype", ZIP_STORED)


def test_the_memory_is_found_for_formatted_sentences_with_no_model(translated):
    pairs = [("Note: run make first.", "Huom: aja ensin make."), ("It is quick.", "Se on nopea.")]
    memory.import_pairs("manual", pairs, source_lang="en", target_lang="fi")
    output = translated(
        "a.md", "**Note:** run `make` first. *It is quick.*", source_lang="en", target_lang="fi"
    )
    assert output.decode() == "**Huom:** aja ensin `make`. *Se on nopea.*"


@pytest.mark.parametrize(
    ("name", "content", "output", "message"),
    [
        ("a.md", "门", "out.docx", "end the name in .md"),
        ("a.srt", CUES, "out.vtt", "end the name in .srt"),
        ("a.pdf", "%PDF-", "out.pdf", "a PDF comes back as plain text"),
        ("a.md", "门", "a.md", "is also an input"),
    ],
)
def test_a_name_that_would_mislead_or_destroy_is_refused(translated, name, content, output, message):
    with pytest.raises(InputError, match=message):
        translated(name, content, output)


def test_the_extension_of_a_translation():
    assert list(map(translated_extension, ["a.DOCX", "a.pdf", "a.srt.gz", "a"])) == [
        ".docx",
        ".txt",
        ".srt",
        ".txt",
    ]


def test_a_translation_declares_its_language(translated):
    page = '<html lang="{0}"><p lang={0}>{1}<q lang="fr">oui</q>'
    assert translated("a.html", page.format("zh-CN", "门")).decode() == page.format("zh-Hant", "門")
    run = docx.Document(io.BytesIO(translated("a.docx", word_file([("开门", True)])))).paragraphs[0].runs[0]
    assert run.bold and run.element.xpath("w:rPr/w:lang/@w:eastAsia") == ["zh-TW"]
