"""On t5-small's real tokenizer, and on tiny random networks."""

from dataclasses import replace

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from aligner.pair import Pair
from aligner.training.data.examples import Example, collate, encode
from aligner.training.data.vocabulary import Vocabulary, extended, read_vocabulary
from aligner.training.network import loss
from aligner.training.network.embeddings import insert_rows
from aligner.training.network.export import export
from aligner.training.network.shortlist import shortlist
from aligner.training.network.snapshots import Snapshots
from aligner.training.network.speed import set_dropout
from aligner.training.network.structure import prune_decoder
from aligner.training.parent import find_parent
from aligner.translation.models.engine import Engine, Search
from aligner.translation.models.tokenizer import detokenize

ANIMALS = [Pair("cat", "猫"), Pair("dog", "狗"), Pair("cat dog", "猫狗"), Pair("dog bird", "狗鸟")] * 5


@pytest.fixture(scope="module")
def t5_vocabulary():
    return read_vocabulary(find_parent("t5-small", "en", "de").folder, 32128)


def tiny_t5(rows, layers=1):
    torch.manual_seed(0)
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 32, "num_layers": layers, "num_heads": 2}
    return T5ForConditionalGeneration(T5Config(vocab_size=rows, decoder_start_token_id=0, **shape)).eval()


def text_of(ids, vocabulary):
    return detokenize([vocabulary.tokens[index] for index in ids[:-1]])


@pytest.mark.parametrize("rivals", [300, 100])
def test_the_loss_is_that_of_transformers(rivals, monkeypatch):
    monkeypatch.setattr(loss, "_RIVALS", rivals)
    network = tiny_t5(300)
    network.shared.weight.data *= 8  # as sure of itself as a trained network
    batch = collate([Example([5, 6, 7, 1], [8, 1]), Example([9, 1], [10, 11, 299, 1])])
    found = loss.NextToken(Vocabulary((), b"", b"")).loss(network, batch)
    torch.testing.assert_close(found, network(**batch).loss, rtol=1e-4, atol=0)


@pytest.mark.parametrize(
    ("pairs", "knows", "expected"),
    [
        ([Pair("Dvořák sings", "Dvořák singt")] * 9, False, set()),
        ([Pair("The river", "Die Řeka")] * 9, True, {"Ř"}),
        ([Pair("The river", "Die Řeka")] * 2, True, set()),
    ],
)
def test_the_tokenizer_of_a_language_that_the_parent_writes_stays(t5_vocabulary, pairs, knows, expected):
    result = extended(t5_vocabulary, pairs, knows_source=True, knows_target=knows)
    assert result.target_model == t5_vocabulary.target_model
    assert set(result.tokens) - set(t5_vocabulary.tokens) == expected


@pytest.mark.parametrize("is_source", [False, True])
def test_new_tokens_spell_the_corpus_and_start_near_their_translations(t5_vocabulary, is_source):
    pairs = [Pair(pair.target, pair.source) for pair in ANIMALS] if is_source else ANIMALS
    vocabulary = extended(t5_vocabulary, pairs, knows_source=not is_source, knows_target=is_source)
    examples = encode(pairs, vocabulary, "")
    assert [Pair(*(text_of(side, vocabulary) for side in example)) for example in examples] == pairs

    network, old = tiny_t5(32128), 32128
    insert_rows(network, range(old, len(vocabulary.tokens)), examples)
    table = network.shared.weight
    nearest = torch.cosine_similarity(table[:old], table[vocabulary.ids["猫"]][None]).argmax()
    assert vocabulary.tokens[nearest] == "▁cat"


def test_a_model_for_a_new_language_writes_only_that_language(t5_vocabulary, tmp_path):
    vocabulary = extended(t5_vocabulary, ANIMALS, knows_source=True, knows_target=False)
    network = tiny_t5(32128)
    insert_rows(network, range(32128, len(vocabulary.tokens)), [])
    export(network, vocabulary, tmp_path)
    written = "".join(
        output.text for output in Engine(tmp_path / "int8").translate(["cat", "house"], "", Search(2))
    )
    assert set() < set(written) <= set("猫狗鸟X0123456789")
    assert read_vocabulary(tmp_path / "weights", len(vocabulary.tokens)) == vocabulary


@pytest.mark.parametrize(("count", "kept"), [(1, [0]), (2, [0, 5]), (3, [0, 2, 5]), (6, range(6))])
def test_a_pruned_network_keeps_evenly_spaced_layers_and_loads_again(count, kept, tmp_path):
    network = tiny_t5(20, layers=6)
    layers = list(network.decoder.block)
    prune_decoder(network, count)
    assert list(network.decoder.block) == [layers[index] for index in kept]

    network.save_pretrained(tmp_path)
    batch = collate([Example([5, 6, 7, 1], [8, 9, 1])])
    loaded = T5ForConditionalGeneration.from_pretrained(tmp_path)
    found = loss.NextToken(Vocabulary((), b"", b"")).loss(network, batch)
    torch.testing.assert_close(found, loaded(**batch).loss)


def test_a_shortlist_can_copy_a_name_and_write_a_word_that_training_lacks(t5_vocabulary):
    # The real embeddings, of few enough tokens for a quick search.
    needed = t5_vocabulary.source.tokenize("Obama hospital Krankenhaus Hund Xqyzß")
    tokens = tuple(dict.fromkeys([*t5_vocabulary.tokens[:3000], *needed, *"Xqyzß"]))
    network = find_parent("t5-small", "en", "de").load()
    network.shared.weight.data = network.shared.weight[[t5_vocabulary.ids[token] for token in tokens]]
    vocabulary = replace(t5_vocabulary, tokens=tokens)

    allowed = shortlist(network, vocabulary, encode([Pair("dog", "Hund")], vocabulary, ""))
    assert {"▁Hund", "</s>", "▁", *"Xqyzß"} <= set(allowed[""])
    assert not {"▁Obama", "▁Krankenhaus"} & set(allowed[""])
    assert "▁Obama" in allowed["▁Obama"]
    assert "▁Krankenhaus" in allowed["▁hospital"]


def test_training_sees_placeholders_as_serving_does(t5_vocabulary):
    pair = Pair("Mail {name} at a@example.org now.", "An a@example.org jetzt {name} schreiben.")
    [example] = encode([pair], t5_vocabulary, "")
    assert [text_of(side, t5_vocabulary) for side in example] == [
        "Mail X1 at X2 now.",
        "An X2 jetzt X1 schreiben.",
    ]


def test_dropout_keeps_the_mean_and_differs_between_calls():
    network = tiny_t5(10)
    set_dropout(network, 0.25)
    dropout, ones = network.train().encoder.dropout, torch.ones(200, 200)
    first = dropout(ones)
    assert float((first == 0).float().mean()) == pytest.approx(0.25, abs=0.01)
    assert float(first.mean()) == pytest.approx(1, abs=0.02)
    assert not torch.equal(first, dropout(ones))
    assert torch.equal(dropout.eval()(ones), ones)


def test_snapshots_are_averaged(tmp_path):
    layer = torch.nn.Linear(1, 1, bias=False)
    snapshots = Snapshots(layer, tmp_path)
    for step, value in enumerate([1.0, 100.0, 2.0, 6.0]):
        layer.weight.data.fill_(value)
        snapshots.save(step)
    snapshots.keep_only([0, 2, 3])
    snapshots.load_average([3, 0, 2])
    assert layer.weight.item() == pytest.approx(3)
    assert len(list(tmp_path.iterdir())) == 3
