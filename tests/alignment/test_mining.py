from dataclasses import replace

from pytest import approx

from aligner import mine
from aligner.alignment.lexicon import lexicon
from aligner.alignment.mining.candidates import BY_SENTENCES, Candidates, likely_pairs
from aligner.alignment.pairs import AlignedPair


def found(result):
    return [(*pair.source_ids, *pair.target_ids) for pair in result.pairs]


def test_pairs_are_found_in_any_order_among_unrelated_sentences(bakery, comet):
    result = mine(bakery[0][:8] + comet[0][:5], comet[1][5:] + bakery[1][::-1])
    assert found(result) == [(n, 16 - n) for n in range(8)]
    assert all(pair.accepted and pair.confidence >= 0.5 for pair in result.pairs)
    assert (result.stats.source_only, result.stats.target_only) == (5, 9)


def test_long_texts_give_the_same_pairs_from_a_second_pass(bakery, comet, monkeypatch):
    texts = bakery[0] + comet[0][:5], comet[1][5:] + bakery[1]
    short = mine(*texts)
    monkeypatch.setattr("aligner.alignment.align._SHORT_TEXT_BYTES", 0)
    long = mine(*texts)
    assert found(long) == found(short) != []
    assert [pair.score for pair in long.pairs] == approx([pair.score for pair in short.pairs], abs=0.01)


def test_neither_a_changed_number_nor_a_copy_displaces_the_translation():
    source = [f"Take {dose} mg of the medicine every morning." for dose in (20, 50, 75, 90, 120)]
    target = [f"每天早上服用{dose}毫克这种药。" for dose in (120, 90, 75, 50, 20)]
    assert found(mine(source, [*target, source[0]], target_lang="zh")) == [(n, 4 - n) for n in range(5)]


def test_fewer_sentences_than_neighbours(bakery, comet):
    assert found(mine(bakery[0][:1], ["", bakery[1][0]])) == [(0, 1)]
    assert found(mine(bakery[0][:1], comet[1][:1])) == []
    assert found(mine([], comet[1])) == []


def test_repeated_sentences_stay_one_to_one(bakery):
    assert found(mine(bakery[0][:1] * 3, bakery[1][:1] * 2)) == [(0, 0), (1, 1)]


def test_a_small_share_is_found_where_all_sentences_are_alike():
    """Such text, as captions are, has small margins and many near-misses."""
    pair = AlignedPair("a", "b", [0], [0], 1.5, 1.0, 0.87, 0.8, 0.0, True, [])
    true = [(1.14 + 0.002 * n, replace(pair, source_ids=[n])) for n in range(100)]
    near = [(1.03, replace(pair, source_ids=[n], cosine=0.7, bleu=0.85)) for n in range(100, 500)]
    candidates = Candidates([], {each.link: margin for margin, each in true + near}, BY_SENTENCES)
    kept = likely_pairs([each for _, each in true + near], candidates, 1000, is_gloss=True)
    assert len(kept) >= 60 and all(each.source_ids[0] < 100 for each in kept)


def test_the_lexicon_holds_whole_words(comet):
    entries = lexicon(
        [*zip(*comet, strict=True), ("The telescope is new.", "望远镜是新的。"), ("", "空")]
    ).entries
    assert entries[0] == ("telescope", "望远镜", 2)
    words = {entry[:2] for entry in entries}
    assert {("Astronomers", "天文学家"), ("comet", "彗星"), ("Engineers", "工程师")} <= words
    assert all(len(chinese) > 1 for _, chinese in words)
