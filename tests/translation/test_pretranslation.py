"""XLIFF and PO, read back with translate-toolkit. The model here writes its source in capitals."""

import re

import pytest
from translate.storage import po, xliff, xliff2

from aligner.errors import InputError
from aligner.formats import read_corpus
from aligner.memory import import_corpus, import_pairs
from aligner.translation.pretranslation import pretranslate
from aligner.translation.protection.forcing import Decoded
from aligner.translation.routes import Step

MEMORY = {"Stop.": "Halt.", "Wait 3 days.": "3 Tage warten.", "Open the door.": "Tür öffnen."}


@pytest.fixture
def filled(tmp_path, monkeypatch):
    def shout(sentences):
        return {each: Decoded((each[0].upper().replace("%D", "%d"),), False) for each in sentences}

    def filled(name, text, **options):
        (tmp_path / name).write_text(text)
        output = tmp_path / f"out.{name.replace('.pot', '.po')}"
        pretranslate(tmp_path / name, output, **options)
        return output

    monkeypatch.setattr(Step, "decoder", lambda *_: shout)
    import_pairs("main", MEMORY.items(), source_lang="en", target_lang="de")
    return filled


def version_1(units, languages='source-language="en" target-language="de"'):
    return f"""<?xml version='1.0' encoding='UTF-8'?>
<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="urn:sdl" version="1.2">
<file original="a" datatype="plaintext" {languages}><body>
{units}
</body></file></xliff>
"""


def test_empty_targets_are_filled_and_marked(filled):
    path = filled(
        "a.xlf",
        version_1("""<trans-unit id="1"><source>Stop.</source><note>Short</note></trans-unit>
<trans-unit id="2"><source>Wait 5 days.</source><target/></trans-unit>
<trans-unit id="3"><source>Go
    on.</source><target state="new"> </target></trans-unit>
<trans-unit id="4"><source>Go.</source><target state="needs-translation">Go.</target></trans-unit>"""),
    )
    units = xliff.xlifffile.parsefile(str(path)).units
    assert [(unit.target, unit.isreview()) for unit in units] == [
        ("Halt.", False),
        ("5 Tage warten.", True),
        ("GO ON.", True),
        ("GO.", True),
    ]
    assert "Halt.</target><note>" in path.read_text()


def test_what_is_done_or_locked_is_left_byte_for_byte(filled):
    text = version_1("""  <!-- a remark -->
  <trans-unit id="1"><source>Stop.</source><target state="new">Stopp!</target></trans-unit>
  <trans-unit id="2" translate="no"><source>Stop.</source></trans-unit>
  <group translate="no"><trans-unit id="3"><source>Stop.</source><target/></trans-unit></group>
  <trans-unit id="4"><source>Stop.</source><target state="final"/></trans-unit>
  <trans-unit id="5"><source><x id="1"/></source><target><x id="2"/></target></trans-unit>""")
    text = text.replace('"de"', '"it"')  # no model has it, and none is needed
    assert filled("a.xlf", text).read_text() == text


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('Shut <g id="1">red <x id="2"/> doors</g> now.', 'SHUT <g id="1">RED <x id="2"/> DOORS</g> NOW.'),
        (
            'A <bpt id="1">&lt;b&gt;</bpt>b &amp; c<ept id="1">&lt;/b&gt;</ept> d.',
            'A <bpt id="1">&lt;b&gt;</bpt>B &amp; C<ept id="1">&lt;/b&gt;</ept> D.',
        ),
        ('Run <mrk mtype="protected">make</mrk> now.', 'RUN <mrk mtype="protected">make</mrk> NOW.'),
        ('<g id="1">Open the door</g>.', '<g id="1">Tür öffnen</g>.'),
    ],
)
def test_codes_go_into_the_target(filled, source, target):
    path = filled("a.xlf", version_1(f'<trans-unit id="1"><source>{source}</source></trans-unit>'))
    assert f">{target}</target>" in path.read_text()
    assert xliff.xlifffile.parsefile(str(path)).units[0].isreview()


@pytest.mark.parametrize("first", [None, "", "Stopp!"])
def test_trados_segments_are_filled_one_by_one(filled, first):
    marks = '<g id="9">' + " ".join(f'<mrk mtype="seg" mid="{n}">{{}}</mrk>' for n in (1, 2, 3)) + "</g>"
    target = "" if first is None else f"<target>{marks.format(first, '', '')}</target>"
    unit = f"""<trans-unit id="1"><source>Stop. Go. Wait.</source>
<seg-source>{marks.format("Stop.", "Go.", "Wait.")}</seg-source>{target}
<sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2"/><sdl:seg id="3" locked="true"/></sdl:seg-defs></trans-unit>"""
    path = filled("a.sdlxliff", version_1(unit))
    with read_corpus(path) as corpus:
        assert [pair.target for pair in corpus.pairs()] == [first or "Halt.", "GO.", ""]
    assert '<sdl:seg id="2" conf="Draft" origin="mt"/>' in path.read_text()
    assert ('id="1" conf="Translated" origin="tm" percent="100"' in path.read_text()) == (not first)


def test_version_2(filled):
    text = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"><file id="f">
<unit id="1"><segment><source>Stop.</source></segment><ignorable><source> </source></ignorable><segment>
<source>Use <pc id="1">the</pc> tool <sm id="m" translate="no"/>git add<em startRef="m"/> now.</source>
</segment></unit></file></xliff>"""
    path = filled("a.xlf", text, target_lang="de")
    written = path.read_text()
    assert xliff2.Xliff2File.parsefile(str(path)).units[0].target == "Halt."
    assert 'USE <pc id="1">THE</pc> TOOL <sm id="m" translate="no"/>git add<em startRef="m"/> NOW.' in written
    assert 'trgLang="de"' in written
    assert written.index('state="translated"') < written.index("needs-review")


def test_a_file_for_another_language_is_refused(filled):
    with pytest.raises(InputError, match="is for en to de"):
        filled("a.xlf", version_1('<trans-unit id="1"><source>Go.</source></trans-unit>'), target_lang="fr")


DONE = """# Kept as it is.
#: a.c:1   b.c:2
#, fuzzy
msgid "Open the door."
msgstr "Tür "
"auf"

#~ msgid "Old"
#~ msgstr ""
"""
CATALOG = f"""msgid ""
msgstr ""
"Language: {{}}\\n"
"Plural-Forms: {{}}\\n"

msgid "Stop.\\n"
msgstr ""

#, c-format
msgctxt "album"
msgid "%d photo"
msgid_plural "%d photos"
msgstr[0] ""
msgstr[1] ""

{DONE}"""


def test_a_catalog_is_filled_and_flagged(filled):
    path = filled("de.po", CATALOG.format("de", "nplurals=2; plural=n != 1;"), source_lang="en")
    _, exact, plural, *_ = po.pofile.parsefile(str(path)).units
    assert (exact.target, exact.isfuzzy()) == ("Halt.\n", False)
    assert (plural.target.strings, plural.isfuzzy()) == (["%d PHOTO", "%d PHOTOS"], True)
    assert path.read_text().endswith(DONE)


@pytest.mark.parametrize(
    ("lang", "forms"), [("zh", ["%d PHOTOS"]), ("ru", ["%d PHOTO", "%d PHOTOS", "%d PHOTOS"])]
)
def test_a_template_gets_its_languages_plural_forms(filled, lang, forms):
    template = CATALOG.format("", "nplurals=INTEGER; plural=EXPRESSION;")
    catalog = po.pofile.parsefile(str(filled("a.pot", template, source_lang="en", target_lang=lang)))
    assert catalog.units[2].target.strings == forms
    assert (catalog.gettargetlanguage(), catalog.getheaderplural()[0]) == (lang, str(len(forms)))


@pytest.mark.parametrize(
    ("lang", "source", "target", "is_fuzzy"),
    [
        ("de", "E&xit", "E&XIT", True),
        ("de", "_Stop.", "_Halt.", True),
        ("de", "R&D at a_b", "R&D AT A_B", True),
        ("zh", "_Open...", "打开(_O)…", True),
        ("zh", "&Save", "保存(&S)", False),
    ],
)
def test_an_access_key_is_kept(filled, lang, source, target, is_fuzzy):
    import_pairs("main", [("Open", "打开"), ("&Save", "保存(&S)")], source_lang="en", target_lang="zh")
    path = filled("a.po", f'msgid "{source}"\nmsgstr ""\n', source_lang="en", target_lang=lang)
    unit = po.pofile.parsefile(str(path)).units[1]
    assert (unit.target, unit.isfuzzy()) == (target, is_fuzzy)


def test_what_nothing_can_translate_stays_empty(filled):
    import_pairs("main", [("Stop.", "Alt.")], source_lang="en", target_lang="it")
    path = filled("it.po", CATALOG.format("it", "nplurals=2; plural=n != 1;"), source_lang="en")
    _, exact, plural, *_ = po.pofile.parsefile(str(path)).units
    assert (exact.target, plural.target.strings, plural.isfuzzy()) == ("Alt.\n", ["", ""], False)


def test_only_exact_matches_of_a_filled_file_enter_a_memory(filled):
    sources = enumerate(["Stop.", "Wait 5 days.", "Go on."])
    units = "".join(
        f'<unit id="u{n}"><segment><source>{text}</source></segment></unit>' for n, text in sources
    )
    second = f'<xliff version="2.0" srcLang="en" trgLang="de"><file id="f">{units}</file></xliff>'
    first = version_1(re.sub("</?segment>", "", units).replace("unit", "trans-unit"))
    for name, text in ("first", first), ("second", second):
        imported = import_corpus(name, filled("a.xlf", text))
        assert (imported.added, imported.rejected) == (1, 2)


@pytest.mark.parametrize(
    ("source", "stored", "is_fuzzy"),
    [
        ("Open %s", "Öffnen", True),
        ("%s has %d", "%d hat %s", True),
        ("50%% done", "50 % fertig", True),
        ("%(a)s has %(b)r", "%(b)r hat %(a)s", False),
    ],
)
def test_an_exact_match_that_gettext_would_refuse_is_fuzzy(filled, source, stored, is_fuzzy):
    import_pairs("main", [(source, stored)], source_lang="en", target_lang="de")
    text = f'#, python-format\nmsgid "{source}"\nmsgstr ""\n'
    unit = po.pofile.parsefile(str(filled("a.po", text, source_lang="en", target_lang="de"))).units[-1]
    assert (unit.target, unit.isfuzzy()) == (stored, is_fuzzy)
