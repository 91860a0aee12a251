from datetime import UTC, datetime

import pytest
from lxml import etree
from translate.storage import tmx, xliff, xliff2

from aligner.errors import InputError
from aligner.formats import read_corpus, write_corpus
from aligner.pair import Pair

TMX = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="EN-US"><note>Garden terms</note></header><body>
<tu tuid="7" changeid="editor"><note>checked</note><prop type="x-score">0.1</prop>
<tuv xml:lang="de"><seg>Die rote Rose</seg></tuv>
<tuv xml:lang="EN-US"><seg>The <bpt i="1">&lt;b></bpt>red<ept i="1">&lt;/b></ept> <hi>rose</hi></seg></tuv>
<tuv xml:lang="zh_CN"><seg>红<ph>&lt;img alt="<sub>图</sub>"></ph>玫瑰</seg></tuv></tu>
<tu><tuv xml:lang="en-gb"><seg>A spade</seg></tuv><tuv xml:lang="zh-Hans"><seg>铁锹</seg></tuv></tu>
<tu><tuv xml:lang="en-us"><seg>A rake</seg></tuv><tuv xml:lang="de"><seg>Ein Rechen</seg></tuv></tu>
</body></tmx>"""

XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:my="urn:my">
<file original="a.html" source-language="en" target-language="de" datatype="html">
<header><note>About</note></header><body><group id="g" my:kind="menu">
<trans-unit id="1" approved="yes"><source>Open <g id="1">now</g><x id="2" ctype="lb"/>please</source>
<target>Jetzt <ph id="1">&lt;b></ph>öffnen</target><note>short</note>
<alt-trans><target>Aufmachen</target></alt-trans></trans-unit>
<trans-unit id="2"><source>Close</source></trans-unit></group><my:between/>
<trans-unit id="3"><source>Save</source><target>Sichern</target></trans-unit></body></file>
<file original="b.html" source-language="de" target-language="en" datatype="html"><body>
<trans-unit id="1"><source>Ende</source><target>Quit</target></trans-unit></body></file></xliff>"""

XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">
<file id="f"><notes><note>About</note></notes><unit id="u">
<segment id="a"><source><sc id="1"/><sm id="m"/>One.</source><target order="3">Eins.</target></segment>
<segment id="b"><source>Two<em startRef="m"/>.<ec startRef="1"/></source><target>Zwei.</target></segment>
<segment id="c"><source><pc id="2">Three</pc>.</source><target order="1">Drei.</target></segment>
</unit></file></xliff>"""

EN_ZH = {"source_lang": "en", "target_lang": "zh"}


def canonical_xml(path):
    return etree.canonicalize(etree.tostring(etree.parse(path).getroot()).decode(), strip_text=True)


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "GB18030"])
def test_tmx_in_three_languages_with_inline_codes(save, encoding):
    with read_corpus(save("a.tmx", TMX.format(encoding), encoding), **EN_ZH) as corpus:
        assert (corpus.source_lang, corpus.target_lang) == ("EN-US", "zh_CN")
        assert [(record.pair, record.malformed) for record in corpus] == [
            (Pair("The red rose", "红玫瑰", "7"), False),
            (Pair("A spade", "铁锹"), False),
            (Pair("A rake", ""), True),
        ]


@pytest.mark.parametrize(
    ("declared", "actual", "given"),
    [("UTF-8", "gb18030", "gb18030"), ("UTF-8", "utf-16", None), ("UTF-16", "utf-8", None)],
)
def test_tmx_saved_in_another_encoding_than_it_declares(save, texts, declared, actual, given):
    assert texts(save("a.tmx", TMX.format(declared), actual), encoding=given, **EN_ZH)[1] == (
        "A spade",
        "铁锹",
    )


@pytest.mark.parametrize("options", [{}, {"source_lang": "en", "target_lang": "fr"}])
def test_tmx_languages_are_not_guessed(save, texts, options):
    with pytest.raises(InputError, match="holds de, en-us, zh-cn"):
        texts(save("a.tmx", TMX.format("UTF-8")), **options)


def test_regions_of_one_language_can_be_the_two_sides(save, texts):
    unit = '<tu><tuv lang="en-GB"><seg>colour</seg></tuv><tuv lang="en-US"><seg>color</seg></tuv></tu>'
    path = save("a.tmx", f'<tmx><header srclang="en-us"/><body>{unit}</body></tmx>')
    assert texts(path) == [("color", "colour")]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [("a.tmx", TMX.format("UTF-8"), EN_ZH), ("a.xlf", XLIFF_1, {}), ("a.xlf", XLIFF_2, {})],
)
def test_everything_survives_a_copy_in_the_same_format(save, copy, tmp_path, name, content, options):
    source = save(name, content)
    assert canonical_xml(copy(source, tmp_path / f"out-{name}", **options)) == canonical_xml(source)


def test_tmx_annotations_replace_earlier_ones_and_precede_the_variants(save, copy, tmp_path):
    out = copy(save("a.tmx", TMX.format("UTF-8")), tmp_path / "b.tmx", {"score": 1.5}, keep={0}, **EN_ZH)
    [unit] = etree.parse(out).iter("tu")
    assert [child.tag for child in unit] == ["note", "prop", "tuv", "tuv", "tuv"]
    assert (unit.findtext("prop"), unit.findtext(".//bpt")) == ("1.5", "<b>")


def test_an_aligned_tmx_names_its_document_date_score_and_confidence(tmp_path):
    values = {"document": "garden.docx", "score": 1.2, "confidence": 0.97}
    options = {"source_lang": "EN-us", "target_lang": "zh_CN", "created": datetime(2024, 5, 3, tzinfo=UTC)}
    with write_corpus(tmp_path / "a.tmx", fields=list(values), **options) as writer:
        writer.write(Pair("a\x0bb\x02", "c"), values)
    tree = etree.parse(tmp_path / "a.tmx")
    assert tree.xpath("//tu/@creationdate") == ["20240503T000000Z"]
    assert tree.xpath("//tuv/@xml:lang") == ["en-US", "zh-CN"]
    assert {p.get("type"): p.text for p in tree.iter("prop")} == {f"x-{k}": str(v) for k, v in values.items()}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<tmx>\n<body>\n<tu><tuv></tu>", "line 3: malformed XML: Opening and ending tag mismatch"),
        ("<tmx>\n<body>\n<tu/>", "line 3: malformed XML"),
        ("<html/>", "its root is <html>"),
        ('<!DOCTYPE tmx [<!ENTITY e "x">]><tmx><body><tu tuid="&e;"/></body></tmx>', "never expanded"),
        (
            '<!DOCTYPE tmx [<!ENTITY e SYSTEM "note.txt">]><tmx><body><tu>&e;</tu></body></tmx>',
            "never expanded",
        ),
        ('<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx><body><tu>&nbsp;</tu></body></tmx>', "line 2: &nbsp;"),
        ("<tmx>\n<body><tu>&nbsp;</tu></body></tmx>", "line 2.*nbsp"),
    ],
)
def test_bad_xml_gets_its_line_and_cause(save, records, content, message):
    save("note.txt", "private")
    with pytest.raises(InputError, match=message):
        records(save("a.tmx", content))


def test_xliff_1_gives_plain_text_in_one_direction(save, texts):
    pairs = [("Open now please", "Jetzt öffnen"), ("Close", ""), ("Save", "Sichern"), ("Quit", "Ende")]
    assert texts(save("a.xlf", XLIFF_1)) == pairs
    assert texts(save("a.xlf", XLIFF_1), source_lang="de") == [pair[::-1] for pair in pairs]


def test_dropping_a_segment_leaves_a_valid_xliff_2_unit(save, copy, records, tmp_path):
    out = copy(save("a.xlf", XLIFF_2), tmp_path / "b.xlf", {"score": 1}, keep={1, 2})
    assert [(r.pair, r.number("score")) for r in records(out)] == [
        (Pair("Two.", "Zwei.", "u/b"), 1),
        (Pair("Three.", "Drei.", "u/c"), 1),
    ]
    tree = etree.parse(out)
    assert [target.get("order") for target in tree.iter("{*}target")] == ["2", "1"]
    assert [dict(code.attrib) for code in tree.iter("{*}ec", "{*}em")] == [{"id": "1", "isolated": "yes"}]


@pytest.mark.parametrize(
    ("name", "content"), [("a.tmx", TMX.format("UTF-8")), ("a.xlf", XLIFF_1), ("a.xlf", XLIFF_2)]
)
def test_a_file_with_nothing_kept_still_has_its_header(save, copy, texts, tmp_path, name, content):
    out = copy(save(name, content), tmp_path / f"out-{name}", keep=set(), **EN_ZH)
    assert texts(out) == []
    assert "<note>" in out.read_text()


@pytest.mark.parametrize(
    ("format", "store"), [("tmx", tmx.tmxfile), ("xliff", xliff.xlifffile), ("xliff2", xliff2.Xliff2File)]
)
def test_translate_toolkit_reads_our_files_with_the_same_text(tmp_path, format, store):
    pairs = [
        ('Fish & chips <b>cost</b> "5" ]]>', "炸鱼薯条 & <b>五</b>元"),
        (" two  spaces\tand\na line ", "😀 「好。」"),
        ("=1+1", "<script>"),
    ]
    first, second = tmp_path / "aligned", tmp_path / "filtered"
    with write_corpus(first, format=format, fields=["score"], **EN_ZH) as writer:
        for pair in pairs:
            writer.write(Pair(*pair, id="x"), {"score": 1.1})
    with (
        read_corpus(first, format=format) as corpus,
        write_corpus(second, format=format, like=corpus, fields=["reasons"]) as writer,
    ):
        for record in corpus:
            writer.write(record, {"reasons": ["copy"]})
    for path in (first, second):
        assert [(unit.source, unit.target) for unit in store.parsestring(path.read_bytes()).units] == pairs
