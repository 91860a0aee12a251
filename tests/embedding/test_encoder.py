import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from aligner import ModelUnavailableError, align, filter_pairs
from aligner.embedding.backends import Int8Backend, LibraryBackend
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.runtime.model_cache import build_once

TEXTS = [
    "The committee will meet again on Thursday.",
    "委员会将在星期四再次开会。",
    "Der Zug hatte zwanzig Minuten Verspätung.",
    "Ok",
    "ฝนตกหนักตั้งแต่เมื่อคืน",
    "Nobody remembered who had left the gate open, but by morning the goats had eaten all the cabbages.",
]


def embed(encoder, texts):
    return [embedding for _, embedding in sorted(encoder.embed(texts), key=lambda item: item[0])]


def cosines_with_the_library(encoder):
    from sentence_transformers import SentenceTransformer

    theirs = SentenceTransformer(encoder.name, device="cpu").encode(TEXTS, normalize_embeddings=True)
    return np.array(
        [ours.vector @ vector for ours, vector in zip(embed(encoder, TEXTS), theirs, strict=True)]
    )


def test_labse_in_int8_agrees_with_sentence_transformers():
    assert isinstance(load_encoder().backend, Int8Backend)
    assert cosines_with_the_library(load_encoder()).mean() >= 0.995


def test_all_of_a_long_text_counts():
    opening = "The harbour was quiet that evening. " * 40
    first, second = embed(
        load_encoder(), [opening + "A volcano erupted. " * 30, opening + "Taxes went up. " * 30]
    )
    assert len(first.tokens) == len(first.ids) > 400
    assert first.vector @ second.vector < 0.99


def test_long_unspaced_runs_and_special_marks_are_text():
    encoder = load_encoder()
    thai, marked = encoder.tokenize(["ฝนตกหนักตั้งแต่เมื่อคืน" * 8, "a [SEP] b \ud800"])
    assert "[UNK]" not in thai.tokens and "[SEP]" not in marked.tokens


def test_decomposed_accents_make_the_same_words():
    composed, decomposed = load_encoder().tokenize(["un \u00e9t\u00e9", "un e\u0301te\u0301"])
    assert composed.ids == decomposed.ids


def test_repeated_text_is_embedded_once(use_tiny_encoder, monkeypatch):
    backend, rows = load_encoder().backend, []
    run = backend.run
    monkeypatch.setattr(backend, "run", lambda batch: rows.extend(batch) or run(batch))
    filter_pairs([("a b", "c d"), ("a b", "e f"), ("e f", "c d")], rules=False)
    assert len(rows) == 3


def test_token_vectors_survive_the_move_to_disk(use_tiny_encoder, monkeypatch):
    monkeypatch.setattr("aligner.embedding.store._BYTES_IN_MEMORY", 100)
    with EmbeddingStore(load_encoder()) as store:
        for text in TEXTS:
            store.add([text])
            assert store[TEXTS[0]].tokens.shape == (36, 32)
        for text, expected in zip(TEXTS, embed(store.encoder, TEXTS), strict=True):
            assert store[text].tokens == pytest.approx(expected.tokens, abs=0.01)


@pytest.mark.parametrize("kind", ["max pooling", "static"])
def test_a_model_that_cannot_be_converted_runs_through_the_library(
    kind, use_tiny_encoder, tiny_encoder, tmp_path, monkeypatch
):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, StaticEmbedding

    tiny = SentenceTransformer(str(tiny_encoder), device="cpu")
    modules = (
        [StaticEmbedding(tiny.tokenizer, embedding_dim=16)]
        if kind == "static"
        else [tiny[0], Pooling(32, "max")]
    )
    SentenceTransformer(modules=modules, device="cpu").save(str(tmp_path / "model"), create_model_card=False)
    monkeypatch.setenv("ALIGNER_ENCODER", str(tmp_path / "model"))
    assert isinstance(load_encoder().backend, LibraryBackend)
    assert cosines_with_the_library(load_encoder()).min() > 0.9999
    assert filter_pairs([("same", "same")], rules=False).pairs[0].score == pytest.approx(1.7)


def test_an_encoder_that_cannot_be_had_is_named(use_tiny_encoder, tmp_path):
    with pytest.raises(ModelUnavailableError, match=f"{tmp_path.name}.*ALIGNER_ENCODER"):
        load_encoder(str(tmp_path))


def test_once_converted_neither_torch_nor_the_hub_is_needed():
    align("Good morning.", "早上好。")
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None, huggingface_hub=None)\n"
        "from fastapi.testclient import TestClient; from aligner.app.server import create_app\n"
        "body = {'source': 'Good morning.', 'target': '早上好。'}\n"
        "print(TestClient(create_app()).post('/align', json=body).json()['stats']['accepted'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1\n"


def test_a_killed_conversion_is_redone_and_two_at_once_make_one(tmp_path):
    folder = tmp_path / "model"
    script = (
        "import os, pathlib, sys; from aligner.runtime.model_cache import build_once\n"
        "build_once(pathlib.Path(sys.argv[1]), lambda to: ((to / 'half').touch(), os.kill(os.getpid(), 9)))"
    )
    assert subprocess.run([sys.executable, "-c", script, folder]).returncode == -9
    assert not folder.exists()
    builds = []
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(lambda _: build_once(folder, lambda to: builds.append((to / "whole").touch())), range(4))
        )
    assert len(builds) == 1 and [path.name for path in folder.iterdir()] == ["whole"]
