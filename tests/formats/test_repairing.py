"""A repaired corpus is written with its repaired texts, and with all else that it held."""

import pytest

from aligner import CorpusInput, filter_corpus, filter_pairs
from aligner.formats import CORPUS_FORMATS, write_corpus
from aligner.pair import Pair

UNTIDY = [("Close  the   valve.", " Ventil  schließen."), ("Open the door.", "Tür öffnen.")]
TIDY = [("Close the valve.", "Ventil schließen."), ("Open the door.", "Tür öffnen.")]


def repaired_copy(source, destination, format=None):
    with (
        CorpusInput(source, format=format, repair=True).open() as corpus,
        write_corpus(destination, like=corpus, format=format) as writer,
    ):
        for record in corpus:
            writer.write(record)
    return destination


@pytest.mark.parametrize("format", CORPUS_FORMATS)
def test_every_format_is_written_repaired(tmp_path, records, format):
    with write_corpus(tmp_path / "in", format=format, fields=["origin"]) as writer:
        for pair in UNTIDY:
            writer.write(Pair(*pair), {"origin": "a  manual"})
    written = records(repaired_copy(tmp_path / "in", tmp_path / "out", format), format=format)
    assert [(each.pair.source, each.pair.target) for each in written] == TIDY
    assert written[0].field("origin") == "a  manual"


def test_the_repaired_text_is_what_is_judged(save, texts, tmp_path):
    files = [save("a.en", "Close  the valve.\n"), save("a.de", "Ventil  schließen.\n")]
    outputs = [tmp_path / "b.en", tmp_path / "b.de"]
    filter_corpus(CorpusInput(files, "en", "de"), outputs, rules_only=True, repair=True)
    assert texts(outputs) == TIDY[:1]


def test_pairs_come_back_repaired_and_repeats_are_seen(use_tiny_encoder):
    first, again = filter_pairs([UNTIDY[0], TIDY[0]], source_lang="en", target_lang="de", repair=True).pairs
    assert ((first.source, first.target), list(again.reasons)) == (TIDY[0], ["duplicate"])


def test_inline_codes_stay_between_their_words(save, tmp_path):
    unit = """<tmx><header/><body><tu><tuv xml:lang="en"><seg>{}</seg></tuv>
<tuv xml:lang="de"><seg>Ventil zu.</seg></tuv></tu></body></tmx>"""
    seg = 'Close{0}the <bpt i="1">&lt;b  &gt;</bpt>red{0}valve<ept i="1">&lt;/b&gt;</ept>{0}now.'
    written = repaired_copy(save("a.tmx", unit.format(seg.format("\t\t"))), tmp_path / "b.tmx")
    assert seg.format(" ") in written.read_text()


def test_each_segment_of_a_unit_is_repaired(save, texts, tmp_path):
    sources, targets = (
        "".join(f'<mrk mtype="seg" mid="{n}">{UNTIDY[0][side]}</mrk>' for n in (1, 2)) for side in (0, 1)
    )
    text = f"""<xliff version="1.2"><file source-language="en"><body>
<trans-unit id="1"><source>as  read</source>
<seg-source>{sources}</seg-source><target>{targets}</target></trans-unit></body></file></xliff>"""
    written = repaired_copy(save("a.xlf", text), tmp_path / "b.xlf")
    assert texts(written) == TIDY[:1] * 2
    assert "<source>Close the valve.Close the valve.</source>" in written.read_text()
