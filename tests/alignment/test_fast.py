"""Aligning and mining from word vectors, with the real default encoder."""

from dataclasses import replace

import pytest

from aligner import align, mine
from aligner.alignment.learned.method import NETWORK_NAMES
from aligner.alignment.learned.weak_passages import firm_links
from aligner.alignment.methods import learned_method
from aligner.alignment.pairs import Found
from aligner.embedding.encoder import Encoder
from aligner.links import Link, alone


def links(alignment):
    return [(pair.source_ids, pair.target_ids) for pair in alignment.pairs]


def chain(count, start=0, confidence=0.99, cosine=0.6):
    return [Found(Link((n,), (n,)), confidence, cosine) for n in range(start, start + count)]


@pytest.fixture
def embedded(monkeypatch):
    """The texts that an encoder reads whole."""
    texts, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda encoder, new: texts.extend(new) or embed(encoder, new))
    return texts


def test_a_plain_translation_needs_only_its_words(bakery, comet, embedded, tmp_path):
    english, chinese = bakery[0] + comet[0], comet[1] + bakery[1]
    english[1:3] = [" ".join(english[1:3])]
    del chinese[4]
    result = align(english, chinese, fast=True)
    assert not embedded
    assert links(result) == links(align(english, chinese))
    assert ([1], [10, 11]) in links(result)
    assert "method:learned-fast@" in result.signature
    assert all(pair.estimated == all(pair.link) for pair in result.pairs)
    result.save(tmp_path / "pairs.tsv")
    assert "\testimated\t" in (tmp_path / "pairs.tsv").read_text("utf-8").splitlines()[0]


def test_only_a_weak_passage_is_read_whole_and_anchors_stay(bakery, embedded, monkeypatch):
    monkeypatch.setattr("aligner.alignment.align.firm_links", lambda found: found[:3] + found[7:])
    result = align(*bakery, fast=True, anchors=[([0, 1], [0, 1])])
    assert links(result) == [([0, 1], [0, 1]), *(([n], [n]) for n in range(2, 12))]
    assert sorted(embedded) == sorted(bakery[0][5:9] + bakery[1][5:9])
    assert result.pairs[0].confidence == 1


def test_where_words_find_nothing_the_full_method_decides(bakery, comet):
    fast, full = (align(bakery[0], comet[1], fast=fast) for fast in (True, False))
    assert [(pair.link, pair.confidence) for pair in fast.pairs] == [
        (pair.link, pair.confidence) for pair in full.pairs
    ]


@pytest.mark.parametrize(
    "passage",
    [
        chain(12, 40, confidence=0.5),
        chain(12, 40, cosine=0.1),
        [Found(alone(n, side), 0.99) for side in (1, 0) for n in range(40, 46)],
    ],
    ids=["doubtful", "few shared words", "unlinked on both sides"],
)
def test_a_weak_passage_is_handed_over_with_its_edges(passage):
    found = [*chain(40), *passage, *chain(40, 52)]
    firm = firm_links(found)
    assert not {*found[39:53]} & {*firm}
    assert {*found[:30], *found[-30:]} <= {*firm}


def test_an_untranslated_passage_is_not_weak():
    found = [*chain(20), *(Found(alone(n, 0), 0.99) for n in range(20, 200))]
    assert firm_links(found) == found


def test_a_language_whose_words_say_little_is_handed_over_however_sure_the_links():
    assert firm_links(chain(50, cosine=0.3)) == []
    assert firm_links([]) == []


def test_fusion_and_weights_without_word_networks_keep_their_links(bakery, tmp_path):
    shipped = learned_method().fitted
    older = replace(shipped, networks={name: shipped.networks[name] for name in NETWORK_NAMES})
    (tmp_path / "older.npz").write_bytes(older.to_bytes())
    texts = [side[:3] for side in bakery]
    for options in {"fitted": tmp_path / "older.npz"}, {"method": "fusion"}:
        fast, full = (align(*texts, fast=fast, **options) for fast in (True, False))
        assert [pair.confidence for pair in fast.pairs] == [pair.confidence for pair in full.pairs]
        assert fast.signature.rpartition("|")[2] == full.signature.rpartition("|")[2]


def test_mining_by_words(bakery, comet, embedded):
    result = mine(bakery[0][:8] + comet[0][:5], comet[1][5:] + bakery[1][::-1], fast=True)
    assert links(result) == [([n], [16 - n]) for n in range(8)]
    assert bakery[0][1] in embedded and not result.pairs[1].estimated  # It is short.
    assert bakery[0][3] not in embedded and result.pairs[3].estimated


def test_mining_reads_whole_sentences_where_words_say_little(bakery, monkeypatch):
    monkeypatch.setattr("aligner.alignment.mining.candidates._MIN_USUAL_WORD_COSINE", 1)
    assert mine(*bakery, fast=True).pairs == mine(*bakery).pairs != []
    assert mine([], bakery[1], fast=True).pairs == []
