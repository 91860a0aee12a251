import csv
import datetime
import re
from zipfile import ZipFile

import openpyxl
import pytest

from aligner.errors import InputError, LimitError
from aligner.formats import read_corpus, write_corpus
from aligner.formats.corpora.tables import xlsx
from aligner.pair import Pair

PAIRS = [("Good morning.", "早上好。"), ("Thank you.", "谢谢。")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "Good morning.\t早上好。\nThank you.\t谢谢。"),
        ("a.TSV", "\ufeffSOURCE\tTarget\r\n\r\nGood morning.\t早上好。\r\n\t\r\nThank you.\t谢谢。\r\n"),
        ("a.tsv", "src\ttgt\rGood morning.\t早上好。\rThank you.\t谢谢。\r"),
        (
            "a.tsv",
            "Greetings\n\nTranslation\tid\tSource text\n早上好。\t1\tGood morning.\n谢谢。\t2\tThank you.\n",
        ),
        ("a.tsv", "Exported:\t2024\nen\tzh_CN\nGood morning.\t早上好。\nThank you.\t谢谢。\n"),
        ("a.tsv", "source\ten\tzh\nweb\tGood morning.\t早上好。\nweb\tThank you.\t谢谢。\n"),
        ("a.tsv", "1.06\tdoc:1\tGood morning.\t早上好。\n1.02\tdoc:2\tThank you.\t谢谢。\n"),
        ("a.tsv", "http://a.test/\tGood morning.\t早上好。\nhttp://b.test/\tThank you.\t谢谢。\n"),
        ("a.tsv", '"source"\t"target"\n"Good morning."\t"早上好。"\n"Thank you."\t"谢谢。"\n'),
        ("a.txt", "Good morning. ||| 早上好。\nThank you. ||| 谢谢。\n"),
        ("a.csv", "sep=;\nEnglish;中文\nGood morning.;早上好。\n;\nThank you.;谢谢。\n"),
        ("a.csv", 'Source (en), Target (zh)\nGood morning., "早上好。"\nThank you., 谢谢。\n'),
        ("a.csv", "原文,译文\nGood morning.,早上好。\nThank you.,谢谢。\n"),
        ("a.csv", "Good morning.\t早上好。\nThank you.\t谢谢。\n"),
        (
            "a.jsonl",
            '{"Source": "Good morning.", "TARGET": "早上好。"}\n\n'
            '{"target": "谢谢。", "source": "Thank you."}',
        ),
        (
            "a.jsonl",
            '{"translation": {"en": "Good morning.", "zh": "早上好。"}}\n'
            '{"id": 2, "translation": {"zh": "谢谢。", "en": "Thank you."}}\n',
        ),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(save, texts, name, content):
    assert texts(save(name, content)) == PAIRS


@pytest.mark.parametrize(
    "row",
    [
        ("English", "英语"),
        ("Source", "Source"),
        ("Target", "Cible"),
        ("Translation", "译文"),
        ("no", "no"),
        ("it", "es"),
        ("to", "zu"),
        ("cat", "kat"),
        ("Source.", "Target."),
    ],
)
def test_a_first_pair_is_not_taken_for_a_header(save, texts, row):
    assert texts(save("a.tsv", "\t".join(row) + "\nhouse\tHaus\n")) == [row, ("house", "Haus")]


def test_pairs_above_a_row_that_looks_like_a_header_are_not_titles(save, texts):
    assert len(texts(save("a.tsv", "house\tHaus\nsource\ttarget\ntree\tBaum\n"))) == 3


def test_a_first_pair_that_looks_like_a_header_is_written_under_one(tmp_path, texts):
    with write_corpus(tmp_path / "a.tsv") as writer:
        writer.write(Pair("source", "target"))
    assert texts(tmp_path / "a.tsv") == [("source", "target")]


def test_languages_choose_among_columns(save):
    path = save("a.csv", "German,zh-TW,EN-us\nHaus,房屋,house\n")
    with read_corpus(path, source_lang="en", target_lang="zh-Hant") as corpus:
        assert (corpus.source_lang, corpus.target_lang) == ("EN-us", "zh-TW")
        assert [(r.pair, r.field("german")) for r in corpus] == [(Pair("house", "房屋"), "Haus")]


@pytest.mark.parametrize("columns", [("Answer", "question"), (3, 2), ("3", "2")])
def test_columns_can_be_named(save, texts, columns):
    assert texts(save("a.tsv", "note\tquestion\tanswer\nx\ty\tz\n"), columns=columns)[-1] == ("z", "y")


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "de,zh,en\na,b,c\n", {}, "de, zh, en; choose two"),
        ("a.csv", "German,French\na,b\n", {"source_lang": "en"}, "de, fr; choose two"),
        ("a.tsv", "Well, hello.\nGoodbye.\n", {}, "one column"),
        ("a.tsv", "id\ttarget\tscore\n1\tHaus\t0.5\n", {}, "without both source and target"),
        ("a.tsv", "a\tb\n", {"columns": (1, 5)}, "no column 5"),
        ("a.tsv", "a\tb\n", {"columns": ("x", "y")}, "no header with the columns x and y"),
        ("a.jsonl", '{"question": "a", "answer": "b"}\n', {}, "its keys are question, answer"),
        ("a.json", '[\n{"source": "a", "target": "b"}\n]\n', {}, "JSON array"),
        ("a.xlsx", "a\tb\n", {}, "not a readable XLSX"),
        ("a.csv", "PK\x03\x04rest", {}, "not a text file"),
        ("a.en", "a\n", {}, "cannot tell the format"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(save, records, name, content, options, message):
    with pytest.raises(InputError, match=message):
        records(save(name, content), **options)


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_one_column_is_malformed_and_an_open_quote_is_text(save, records, name, separator):
    content = 'a b|c d\nalone\n"He went on|Er fuhr fort\nlast|letzte\n'.replace("|", separator)
    assert [(r.pair.source, r.pair.target, r.malformed) for r in records(save(name, content))] == [
        ("a b", "c d", False),
        ("alone", "", True),
        ('"He went on', "Er fuhr fort", False),
        ("last", "letzte", False),
    ]


def test_tsv_quotes_are_text_unless_a_spreadsheet_added_them(save, texts):
    assert texts(save("a.tsv", '"Go."\t"Geh."\n')) == [('"Go."', '"Geh."')]
    assert texts(save("a.tsv", '"Say ""go""."\t"Sag\nes."\n')) == [('Say "go".', "Sag\nes.")]


def test_an_unquoted_comma_makes_a_row_malformed(save, records):
    assert [r.malformed for r in records(save("a.csv", "en,de\nWell, yes,Nun ja\nNo,Nein\n"))] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", 'Title\n\nen\tde\tnote\n"a \t b\u2028c\rd\tx\ty\nalone\n'),
        ("a.tsv", '"a ""b"""\t"c"\n'),
        ("a.jsonl", '{"target":"\\u00e4",  "source":"a", "n": 1.10}\nnot JSON\n[1]\n'),
    ],
)
def test_rows_come_out_as_they_went_in(save, copy, tmp_path, name, content):
    assert copy(save(name, content), tmp_path / f"out-{name}").read_bytes() == content.encode()


def test_annotations_replace_earlier_columns_and_line_up_in_ragged_rows(save, copy, tmp_path):
    source = save("a.tsv", "en\tde\tScore\na\tb\t9\nalone\nc\td\t9\tspare\n")
    out = copy(source, tmp_path / "b.tsv", {"score": 0.5, "reasons": ["x", "y"]})
    assert (
        out.read_text()
        == "en\tde\tScore\treasons\na\tb\t0.5\tx,y\nalone\t\t0.5\tx,y\nc\td\t0.5\tx,y\tspare\n"
    )


def test_the_third_column_of_a_headerless_file_keeps_its_name(save, copy, records, tmp_path):
    source = save("a.tsv", "house\tHaus\tV\n")
    for path in (source, copy(source, tmp_path / "b.tsv", {"score": 1})):
        assert records(path)[0].field("column3") == "V"


def test_a_broken_json_line_reaches_the_rejected_file_whole(save, copy, records, tmp_path):
    source = save("a.jsonl", '{"source": "a", "target": "b"}\n{"source": "cut\n')
    out = copy(source, tmp_path / "b.jsonl", {"reasons": ["malformed"]}, keep={1})
    assert [(r.malformed, r.field("line")) for r in records(out)] == [(True, '{"source": "cut')]


def test_formulas_stay_text_in_csv_and_xlsx(tmp_path, texts):
    for name in ("a.csv", "a.xlsx"):
        with write_corpus(tmp_path / name, fields=["score"]) as writer:
            writer.write(Pair("=1+1", "'@x"), {"score": -0.5})
        assert texts(tmp_path / name) == [("=1+1", "'@x")]
    assert list(csv.reader((tmp_path / "a.csv").read_text().splitlines()))[1] == ["'=1+1", "''@x", "-0.5"]
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("'@x", "s"), (-0.5, "n")]


def test_a_workbook_keeps_its_values_and_all_its_sheets_of_pairs(tmp_path, texts, copy):
    workbook, day = openpyxl.Workbook(), datetime.datetime(2024, 5, 3)
    workbook.active.append(["Read me", "first"])
    for row in (["=1+1", 2, day], ["house", "Haus"]):
        sheet = workbook.create_sheet()
        for cells in (["Glossary"], [], ["English", "German", "Added"], row):
            sheet.append(cells)
    workbook.save(tmp_path / "a.xlsx")
    assert texts(tmp_path / "a.xlsx") == [("=1+1", "2"), ("house", "Haus")]
    out = openpyxl.load_workbook(copy(tmp_path / "a.xlsx", tmp_path / "b.xlsx")).active
    assert list(out.values)[2:] == [("English", "German", "Added"), ("=1+1", 2, day), ("house", "Haus", None)]


def test_a_calculated_formula_gives_its_result(tmp_path, texts):
    workbook = openpyxl.Workbook()
    for row in (["house", "Haus"], ["two", "=1+1"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    with ZipFile(tmp_path / "a.xlsx") as plain, ZipFile(tmp_path / "b.xlsx", "w") as calculated:
        for name in plain.namelist():
            calculated.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>2</v>", plain.read(name)))
    assert texts(tmp_path / "b.xlsx") == [("house", "Haus"), ("two", "2")]


def test_rows_past_a_sheets_end_go_on_in_the_next(tmp_path, texts, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_SHEET_ROWS", 2)
    with write_corpus(tmp_path / "a.xlsx") as writer:
        for pair in PAIRS:
            writer.write(Pair(*pair))
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames == ["pairs", "pairs 2"]
    assert texts(tmp_path / "a.xlsx") == PAIRS


def test_text_too_long_for_a_cell_is_not_cut(tmp_path):
    with pytest.raises(LimitError, match="32767"), write_corpus(tmp_path / "a.xlsx") as writer:
        writer.write(Pair("a" * 40_000, "b"))


def test_a_quoted_tab_is_text_where_that_keeps_the_columns(save, texts):
    path = save("a.tsv", 'source\ttarget\n"Name:\tLi"\t姓名：李\nGood.\t好。\n')
    assert texts(path) == [("Name:\tLi", "姓名：李"), ("Good.", "好。")]
    path = save("b.tsv", 'source\ttarget\n"Go, he said\t他说走"\nGood.\t好。\n')
    assert texts(path) == [('"Go, he said', '他说走"'), ("Good.", "好。")]


SPREADSHEET_ROWS = '"Say ""go""."\t"Sag ""geh""."\n"One.\nTwo."\tEins.\n'


@pytest.mark.parametrize("before", [0, 198, 199, 450])
@pytest.mark.parametrize("late", [SPREADSHEET_ROWS, '"a\tb"\tc\n', '"a\nb\nc\nd"\te\n'])
def test_late_spreadsheet_quotes_read_as_at_the_top(save, texts, copy, tmp_path, before, late):
    source = save("a.tsv", "house\tHaus\n" * (before + 1) + late)
    expected = [tuple(row) for row in csv.reader(source.read_text().splitlines(True), delimiter="\t")]
    assert texts(source) == expected
    assert copy(source, tmp_path / "b.tsv").read_bytes() == source.read_bytes()
    assert texts(copy(source, tmp_path / "c.tsv", {"score": 1})) == expected


@pytest.mark.parametrize(
    "late", ['"Go."\t"Geh."\n' * 300, '"Go\tGeh\nnow."\tjetzt.\n', 'A 5" nail\tNagel\n"a ""b"""\tc\n']
)
def test_late_quotes_of_the_text_stay_text(save, texts, late):
    content = "house\tHaus\n" * 300 + late
    assert texts(save("a.tsv", content)) == [tuple(line.split("\t")) for line in content.splitlines()]


@pytest.mark.parametrize("header", ["", "source|target\n"])
@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
@pytest.mark.parametrize(
    ("row", "malformed"),
    [
        ("Take 20 mg|daily.|每天服用20毫克。", True),
        ("Warning!|Do not touch.|警告：请勿触摸", True),
        ("Take it daily.|每天|服用。", True),
        ("Well| yes|Nun ja", True),
        ("It costs 1000|价格是1|000", True),
        ("Go.|走。|0.93", False),
        ("go|走|checked by Li", False),
        ("Go.|Geh.|Tatoeba", False),
        ("go|geh|CC-BY 2.0 (France) Attribution: tatoeba.org #1", False),
        ("go|geh|", False),
    ],
)
def test_a_wider_row_is_malformed_unless_its_extra_cells_are_no_part_of_the_text(
    save, records, header, name, separator, row, malformed
):
    content = f"{header}Good morning.|早上好。\n{row}\nThank you.|谢谢。\n".replace("|", separator)
    assert [record.malformed for record in records(save(name, content))] == [False, malformed, False]


def test_a_column_of_notes_in_many_rows_is_a_column(save, records):
    rows = "house\tHaus\n" * 100 + "tree\tBaum\tsee also bush\n" * 30
    assert not any(record.malformed for record in records(save("a.tsv", rows)))


@pytest.mark.parametrize("header", [[], [("en", "zh")]])
@pytest.mark.parametrize(
    ("later", "malformed"),
    [
        ([("We stayed at home.", "我们待在家里。")], [False]),
        ([("Checked by", "the second team")], [True]),
        ([("我们待在家里。", "We stayed at home.")], [True]),
        ([("Ask before you change this file.",)], []),
    ],
)
def test_a_later_sheet_goes_on_if_it_has_the_same_languages(tmp_path, records, header, later, malformed):
    workbook = openpyxl.Workbook()
    for sheet, rows in ((workbook.active, header + PAIRS), (workbook.create_sheet(), later)):
        for row in rows:
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    assert [record.malformed for record in records(tmp_path / "a.xlsx")] == [False, False, *malformed]
