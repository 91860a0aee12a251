"""PO and TBX, checked with translate-toolkit's readers too."""

import pytest
from translate.storage import po, tbx

from aligner.errors import InputError
from aligner.formats import read_corpus, write_corpus
from aligner.formats.corpus_input import CorpusInput
from aligner.pair import Pair
from aligner.translation.glossary import Term, read_glossary

HEADER = """# The project's own note.
msgid ""
msgstr ""
"Language: {}\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: {}\\n"

"""
GERMAN = (
    HEADER.format("de", "nplurals=2; plural=(n != 1);")
    + """#. On a button.
#: ui.c:10
msgctxt "verb"
msgid "Open"
msgstr "Öffnen"

#, fuzzy
msgid "Close the door"
msgstr "Tür öffnen"

#, c-format
msgid "%d photo"
msgid_plural "%d photos"
msgstr[0] "%d Foto"
msgstr[1] "%d Fotos"

msgid ""
"Say \\"yes\\" "
"now.\\n"
msgstr "Sag\u2028„ja“.\\n"

#~ msgid "Old"
#~ msgstr "Alt"

"""
)
PAIRS = [
    ("Open", "Öffnen"),
    ("Close the door", ""),
    ("%d photo", "%d Foto"),
    ("%d photos", "%d Fotos"),
    ('Say "yes" now.\n', "Sag\u2028„ja“.\n"),
]


def test_a_catalog_gives_its_translations_and_is_copied_unchanged(save, texts, records, copy, tmp_path):
    path = save("de.po", GERMAN)
    assert texts(path) == PAIRS
    assert texts(path, source_lang="de", target_lang="en") == [pair[::-1] for pair in PAIRS]
    assert records(path)[0].field("context") == "verb"
    assert copy(path, tmp_path / "copy.po").read_text() == GERMAN


@pytest.mark.parametrize(
    ("encoding", "declared"), [("cp1252", "CP1252"), ("utf-16", "UTF-8"), ("utf-8-sig", "CHARSET")]
)
def test_a_catalog_saved_on_windows(save, texts, copy, tmp_path, encoding, declared):
    text = GERMAN.replace("\u2028", " ").replace("UTF-8", declared).replace("# The", "#The")
    path = save("de.po", text.replace("\n", "\r\n"), encoding)
    assert texts(path)[:4] == texts(copy(path, tmp_path / "copy.po"))[:4] == PAIRS[:4]


@pytest.mark.parametrize(
    ("rule", "singular", "sources"),
    [
        ("nplurals=1; plural=0;", "%d day", ["%d day", "%d days"]),
        ("nplurals=1; plural=0;", "One day", ["%d days"]),
        ("nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;", "%d day", ["%d days", "%d day", "%d days"]),
    ],
)
def test_plural_forms_follow_the_files_rule(save, texts, rule, singular, sources):
    forms = "".join(f'msgstr[{form}] "form {form}"\n' for form in range(int(rule[9])))
    path = save("a.po", f'{HEADER.format("lv", rule)}msgid "{singular}"\nmsgid_plural "%d days"\n{forms}')
    assert [source for source, _ in texts(path)] == sources


def test_a_plural_form_keeps_its_own_verdict(save, records, copy, tmp_path):
    path = copy(save("de.po", GERMAN), tmp_path / "out.po", {"reasons": ["copy"]}, keep={0, 3})
    assert [(each.pair.target, each.pair.accepted) for each in records(path)] == [
        ("Öffnen", False),
        ("%d Fotos", False),
    ]
    assert po.pofile.parsefile(str(path)).units[1].getnotes("developer") == "On a button."


def test_a_repeated_source_gets_a_context(tmp_path):
    with write_corpus(tmp_path / "a.po", source_lang="en", target_lang="pt-BR") as writer:
        writer.write(Pair("Open", "Abrir"))
        writer.write(Pair("Open", "Aberto"))
    catalog = po.pofile.parsefile(str(tmp_path / "a.po"))
    assert len({unit.getid() for unit in catalog.units[1:]}) == 2
    with read_corpus(tmp_path / "a.po") as corpus:
        assert (corpus.source_lang, corpus.target_lang) == ("en", "pt_BR")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "Open"\nmsgstr "Öffn', "line 2: a string has no closing"),
        ("Open\tÖffnen\n", "line 1: malformed"),
    ],
)
def test_a_damaged_catalog_is_refused(save, texts, text, message):
    with pytest.raises(InputError, match=message):
        texts(save("a.po", text))


def test_a_catalog_that_holds_a_path_does_not_open_it(save, texts):
    with pytest.raises(InputError, match="malformed"):
        texts(save("a.po", str(save("other.po", GERMAN))))


TBX_2 = """<martif type="TBX" xml:lang="en"><text><body><termEntry>
<langSet xml:lang="de">
<ntig><termGrp><term>Überdruckhahn</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>
</termGrp></ntig><tig><term>Überdruckventil</term></tig></langSet>
<langSet xml:lang="fr"><tig><term>soupape</term></tig></langSet>
<langSet xml:lang="en-US"><tig><term>relief valve</term></tig><tig><term>PRV</term></tig></langSet>
</termEntry></body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="urn:min" xml:lang="en"><text><body>
<conceptEntry><langSec xml:lang="en"><termSec><term>relief valve</term></termSec>
<termSec><term>PRV</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Ablassventil</term></termSec><termSec><term>Überdruckventil</term>
<min:administrativeStatus>preferredTerm-admn-sts</min:administrativeStatus></termSec></langSec>
</conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize("text", [TBX_2, TBX_3])
def test_a_term_base_gives_each_synonym_the_best_translation(save, text):
    terms = read_glossary(save("terms.tbx", text), "en", "de")
    assert terms == [Term("relief valve", "Überdruckventil"), Term("PRV", "Überdruckventil")]


def test_another_program_reads_our_term_base(tmp_path):
    with write_corpus(tmp_path / "a.tbx", source_lang="en", target_lang="zh", fields=["count"]) as writer:
        writer.write(Pair("R&D", "研发"), {"count": 3})
    [unit] = tbx.tbxfile.parsefile(str(tmp_path / "a.tbx")).units
    assert (unit.source, unit.target) == ("R&D", "研发")


def test_catalogs_in_two_languages_are_not_joined(save):
    paths = [save("de.po", GERMAN), save("fr.po", GERMAN.replace("Language: de", "Language: fr"))]
    with pytest.raises(InputError, match="languages"), CorpusInput(paths).open() as corpus:
        list(corpus)
