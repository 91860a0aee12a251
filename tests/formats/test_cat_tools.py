"""TMX and XLIFF as translators' tools write them, and as they must get them back."""

from datetime import UTC, datetime

import pytest
from lxml import etree

from aligner.errors import InputError
from aligner.filtering.corpus import filter_corpus
from aligner.formats import write_corpus
from aligner.pair import Pair

XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff"
xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">
<file original="a" datatype="x" source-language="en" target-language="zh"><body>{}</body></file></xliff>"""

SEGMENTED = """<trans-unit id="u"><source><g id="1">One. Two.</g> Three.</source>
<seg-source><g id="1"><mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk></g> \
<mrk mtype="seg" mid="3">Three.</mrk></seg-source>
<target><mrk mtype="seg" mid="3">三。</mrk><g id="1"><mrk mtype="seg" mid="1">一。</mrk>\
<mrk mtype="seg" mid="2"/></g></target>
<sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2"/><sdl:seg id="3"/></sdl:seg-defs></trans-unit>"""

LOCKED = """<trans-unit id="a" translate="no"><source>A</source><target>A</target></trans-unit>
<group translate="no"><trans-unit id="b"><source>B</source><target>B</target></trans-unit></group>
<group translate="no"><trans-unit id="c" translate="yes"><source>C</source><target>丙</target></trans-unit>
</group>"""


def tmx(units):
    return f'<tmx><header srclang="en"/><body>{units}</body></tmx>'


def test_each_marked_segment_is_a_pair(save, records):
    assert [record.pair for record in records(save("a.sdlxliff", XLIFF.format(SEGMENTED)))] == [
        Pair("One.", "一。", "u/1"),
        Pair("Two.", "", "u/2"),
        Pair("Three.", "三。", "u/3"),
    ]


def test_a_split_unit_holds_only_its_segments_each_with_its_notes(save, copy, records, tmp_path):
    source = save("a.sdlxliff", XLIFF.format(SEGMENTED))
    kept = copy(source, tmp_path / "b.sdlxliff", {"score": 1}, keep={0, 2})
    assert [(r.pair.target, r.number("score")) for r in records(kept)] == [("一。", 1), ("三。", 1)]
    tree = etree.parse(kept)
    assert "".join(tree.find(".//{*}source").itertext()).split() == ["One.", "Three."]
    assert [child.tag.rpartition("}")[2] for child in tree.find(".//{*}source").iter()] == ["source", "g"]
    assert [seg.get("id") for seg in tree.iter("{*}seg")] == ["1", "3"]
    assert [note.get("from") for note in tree.iter("{*}note")] == ["x-score#1", "x-score#2"]


def test_a_verdict_on_a_whole_unit_holds_for_all_its_segments(save, records):
    unit = SEGMENTED.replace("</target>", '</target><note from="x-accepted">false</note>')
    assert [r.field("accepted") for r in records(save("a.xlf", XLIFF.format(unit)))] == ["false"] * 3


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ('<target>请<mrk mtype="x-sdl-deleted">不</mrk><mrk mtype="x-sdl-added">走</mrk></target>', "请走"),
        ('<target>请<mrk mtype="x-mq-tc" mq:tctype="del">不</mrk>走</target>', "请走"),
        ('<target>请<mrk mtype="x-mq-tc" mq:tctype="ins">走</mrk></target>', "请走"),
        ('<target state="needs-translation">Go</target>', ""),
        ('<target state="new">走</target>', "走"),
        ('<target state="final">Go</target>', "Go"),
        ('<seg-source><mrk mtype="seg" mid="1">Go</mrk></seg-source><target>走</target>', "走"),
    ],
)
def test_a_target_is_what_the_translator_left_standing(save, texts, target, expected):
    unit = f'<trans-unit id="1"><source>Go</source>{target}</trans-unit>'
    assert texts(save("a.xlf", XLIFF.format(unit))) == [("Go", expected)]


def test_units_that_are_not_to_be_translated_are_no_pairs_but_are_copied(save, texts, copy, tmp_path):
    source = save("a.xlf", XLIFF.format(LOCKED))
    assert texts(source) == [("C", "丙")]
    tree = etree.parse(copy(source, tmp_path / "b.xlf"))
    assert [unit.get("id") for unit in tree.iter("{*}trans-unit")] == ["a", "b", "c"]


def test_an_xliff_2_file_with_nothing_to_translate_is_copied_once(save, texts, copy, tmp_path):
    source = save(
        "a.xlf",
        '<xliff version="2.0" srcLang="en" trgLang="de"><file id="f" translate="no"><unit id="u">'
        "<segment><source>A</source><target>A</target></segment></unit></file></xliff>",
    )
    assert texts(source) == []
    assert len(etree.parse(copy(source, tmp_path / "b.xlf")).findall(".//unit")) == 1


def test_text_straight_in_a_tuv_is_read(save, texts):
    unit = '<tu><tuv lang="en"><note>old</note>\nGate</tuv><tuv lang="de">Tor</tuv></tu>'
    assert texts(save("a.tmx", tmx(unit))) == [("Gate", "Tor")]


@pytest.mark.parametrize(
    ("on_unit", "on_variant", "year"),
    [
        ('changedate="20100101T000000Z"', 'changedate="2020-01-01T08:00:00+08:00"', 2020),
        ('creationdate="20260101T000000Z"', 'changedate="20150101T000000Z"', 2015),
        ('creationdate="2012-01-01"', 'changedate="yesterday"', 2012),
        ("", "", None),
    ],
)
def test_a_pair_is_dated_by_its_last_change(save, records, on_unit, on_variant, year):
    unit = (
        f'<tu {on_unit}><tuv lang="en"><seg>a</seg></tuv><tuv lang="de" {on_variant}><seg>b</seg></tuv></tu>'
    )
    assert records(save("a.tmx", tmx(unit)))[0].date == (year and datetime(year, 1, 1, tzinfo=UTC))


def test_a_written_date_reads_back_and_an_unknown_one_is_not_made_up(tmp_path, records):
    dates = [datetime(2010, 5, 3, tzinfo=UTC), None]
    with write_corpus(tmp_path / "a.tmx", source_lang="en", target_lang="de") as writer:
        for date in dates:
            writer.write(Pair("a", "b"), {"date": date})
    assert [record.date for record in records(tmp_path / "a.tmx")] == dates


def write_mixed(paths, **options):
    with write_corpus(paths, **options) as writer:
        writer.write(Pair("house", "房子"), languages=("en", "zh_cn"))
        writer.write(Pair("Haus", "maison"), languages=("deu", "fr"))
    return paths


def test_each_tmx_unit_carries_its_own_languages(tmp_path, records):
    path = write_mixed(tmp_path / "a.tmx")
    tree = etree.parse(path)
    assert tree.xpath("//tuv/@xml:lang") == ["en", "zh-CN", "de", "fr"]
    assert tree.xpath("//@srclang") == ["en", "de"]
    assert [r.malformed for r in records(path, source_lang="de", target_lang="fr")] == [True, False]
    with pytest.raises(InputError, match="choose two"):
        records(path)


def test_xliff_1_has_a_file_for_each_pair_of_languages(tmp_path, records):
    path = write_mixed(tmp_path / "a.xlf")
    files = etree.parse(path).iter("{*}file")
    assert [(file.get("source-language"), file.get("target-language")) for file in files] == [
        ("en", "zh-CN"),
        ("de", "fr"),
    ]
    assert [r.malformed for r in records(path, source_lang="de", target_lang="fr")] == [True, False]
    assert [r.malformed for r in records(path)] == [False, True]


@pytest.mark.parametrize(("names", "format"), [(["a.xlf"], "xliff2"), (["a.src", "a.tgt"], None)])
def test_other_outputs_refuse_a_second_pair_of_languages(tmp_path, names, format):
    with pytest.raises(InputError, match="en to zh_cn, and cannot take deu to fr"):
        write_mixed([tmp_path / name for name in names], format=format)
    assert not list(tmp_path.iterdir())


def in_state(target="", unit="", trados=None):
    text = f"<source>One.</source><target {target}>一。</target>"
    if trados is not None:
        mark = '<mrk mtype="seg" mid="1">{}</mrk>'.format
        text = f"<source>One.</source><seg-source>{mark('One.')}</seg-source><target>{mark('一。')}</target>"
        text += f'<sdl:seg-defs><sdl:seg id="1" {trados}/></sdl:seg-defs>'
    return XLIFF.format(f'<trans-unit id="1" {unit}>{text}</trans-unit>')


@pytest.mark.parametrize(
    ("text", "is_rejected", "is_refused"),
    [
        (in_state('state="translated" state-qualifier="mt-suggestion"'), False, False),
        (in_state('state="needs-review-translation"', 'approved="yes"'), False, False),
        (in_state('state="needs-review-translation"', 'mq:status="ManuallyConfirmed"'), False, False),
        (in_state(trados='conf="Draft" origin="interactive"'), False, False),
        (in_state(trados='conf="Translated" origin="mt"'), False, False),
        (in_state('state="needs-review-translation"'), True, False),
        (in_state('state-qualifier="leveraged-mt"'), True, False),
        (in_state(unit='mq:status="MachineTranslated"'), True, False),
        (in_state(trados='conf="Draft" origin="nmt"'), True, False),
        (in_state(trados='conf="Draft" origin="tm" percent="85"'), True, False),
        (in_state('state-qualifier="rejected-inaccurate"'), True, True),
        (in_state(unit='mq:status="Rejected"'), True, True),
        (in_state(trados='conf="RejectedTranslation"'), True, True),
        (in_state(trados='conf="RejectedSignOff"'), True, True),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_a_state_marks_a_pair_as_rejected(save, records, tmp_path, text, is_rejected, is_refused):
    [record] = records(path := save("a.xlf", text))
    assert record.pair.is_rejected == is_rejected
    stats = filter_corpus(path, tmp_path / "kept.tmx", rules_only=True).stats
    assert stats.reasons == ({"refused": 1} if is_refused else {})
