from pathlib import Path

import pytest

from aligner import InputError
from aligner.alignment.bilingual.originals import kept_originals
from aligner.alignment.bilingual.sides import both_sides, wanted_parts
from aligner.alignment.document import Document, texts_of
from aligner.formats import read_corpus
from aligner.formats.documents.blocks import Block
from aligner.links import Link, alone

ENGLISH = [
    "The pump must be cleaned every week.",
    "No.",
    "Wear gloves when you open the filter.",
    "Do not run the motor without water.",
    "Hotel Berlin",
    "Store the hose in a dry place.",
]
GERMAN = [
    "Die Pumpe muss jede Woche gereinigt werden.",
    "Nein.",
    "Tragen Sie Handschuhe, wenn Sie den Filter öffnen.",
    "Lassen Sie den Motor nicht ohne Wasser laufen.",
    "Hotel Berlin",
    "Bewahren Sie den Schlauch an einem trockenen Ort auf.",
]
CHINESE = [
    "水泵必须每周清洗一次。",
    "不。",
    "打开 Aqua Max filter 时请戴手套。",
    "切勿在无水状态下运转电机。",
    "Hotel Berlin",
    "请将软管存放在干燥处。",
]
LAYOUTS = {
    "turns": lambda pairs: [Block((text,)) for pair in pairs for text in pair],
    "lines": lambda pairs: [Block(("\n".join(pair),)) for pair in pairs],
    "cues": lambda pairs: [
        Block(("\n".join(pair),), "cue", times=(n, n + 1)) for n, pair in enumerate(pairs)
    ],
    "table": lambda pairs: [
        Block((text,), "cell", cell=(0, row, column))
        for row, pair in enumerate(pairs)
        for column, text in enumerate((str(row), *pair))
    ],
    "list": lambda pairs: [text for pair in pairs for text in pair],
    "text": lambda pairs: "\n\n".join(text for pair in pairs for text in pair),
}


def paragraphs(texts):
    return [Block((text,)) for text in texts]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("lang", "other"), [("zh", CHINESE), ("de", GERMAN)])
@pytest.mark.parametrize("is_declared", [False, True])
def test_one_document_is_parted_into_its_languages(layout, lang, other, is_declared):
    document = LAYOUTS[layout](list(zip(other, ENGLISH, strict=True)))
    source, target, langs = both_sides(document, ("en", lang) if is_declared else (None, None))
    assert dict(zip(langs, map(texts_of, (source, target)), strict=True)) == {"en": ENGLISH, lang: other}
    assert langs[0] == ("en" if is_declared else lang)


def test_a_line_that_holds_both_is_cut():
    lines = [
        "安全须知 Safety notes",
        "水泵必须每周清洗。The pump must be cleaned weekly.",
        "请使用 Windows。",
        "Use Windows.",
        "欢迎来到 West Virginia",
        "Welcome to West Virginia",
    ]
    source, target, _ = both_sides(paragraphs(lines), ("en", "zh"))
    assert texts_of(source) == ["Safety notes", "The pump must be cleaned weekly.", "Use Windows.", lines[-1]]
    assert texts_of(target) == ["安全须知", "水泵必须每周清洗。", "请使用 Windows。", lines[-2]]


@pytest.mark.parametrize("declared", [(None, None), ("en", "zh"), ("en", "de")])
def test_a_document_in_one_language_is_refused(declared):
    with pytest.raises(InputError, match="is in en, and does not hold both"):
        both_sides(paragraphs(ENGLISH), declared)


@pytest.mark.parametrize("declared", [(None, None), ("en", "zh")])
def test_of_a_document_with_both_languages_only_the_wanted_one_is_used(declared):
    both = LAYOUTS["cues"](list(zip(ENGLISH, CHINESE, strict=True)))
    for sides in [(paragraphs(ENGLISH), both), (both, paragraphs(CHINESE)), (both, both)]:
        assert list(map(texts_of, wanted_parts(*sides, declared))) == [ENGLISH, CHINESE]


def test_a_document_that_quotes_the_other_language_loses_nothing(bakery):
    sides = paragraphs([*bakery[0], *ENGLISH]), paragraphs([*bakery[1], *ENGLISH])
    assert wanted_parts(*sides, (None, None)) == sides


def test_two_documents_that_quote_a_third_language_lose_nothing():
    sides = paragraphs([*ENGLISH, *CHINESE]), paragraphs([*GERMAN, *CHINESE])
    assert wanted_parts(*sides, (None, None)) == wanted_parts(*sides, ("en", "de")) == sides


def test_the_command_aligns_one_file_or_a_folder_of_them(run, bakery):
    pairs = list(zip(*bakery, strict=True))[:4]
    Path("in").mkdir()
    Path("in/both.txt").write_text(LAYOUTS["text"](pairs), "utf-8")
    for name, texts in (("en", bakery[0]), ("zh", bakery[1])):
        Path(name).mkdir()
        Path(name, "both.txt").write_text("\n\n".join(texts[:4]), "utf-8")
    for given in ("in/both.txt", "in", "en in", "en zh"):
        run(f"align {given} -o out.tsv")
        with read_corpus("out.tsv") as corpus:
            assert [(record.pair.source, record.pair.target) for record in corpus] == pairs


def test_an_original_is_set_aside_only_where_it_displaces_its_translation():
    source = Document.of("source", "\n\n".join(ENGLISH[n] for n in (0, 2, 3)), "en")
    target = Document.of("target", "\n\n".join([ENGLISH[0], CHINESE[0], CHINESE[2], ENGLISH[3]]), "zh")
    rest = [Link((1,), (2,)), Link((2,), (3,))]
    for first in ([Link((0,), (0,)), alone(1, 1)], [Link((0,), (0, 1))]):
        assert kept_originals([source, target], first + rest) == [alone(0, 1)]
