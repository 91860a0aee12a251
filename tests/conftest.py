"""Fixtures for all tests."""

import string

import pytest

_CHARACTERS = string.ascii_lowercase + string.digits + string.punctuation + "。，！？我你他她的是了不在有人一"


def _build_tiny_encoder(folder):
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_CHARACTERS, *(f"##{c}" for c in _CHARACTERS)]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=128,
    )
    network = folder.with_name("network")
    BertModel(config).save_pretrained(network)
    vocabulary = {token: index for index, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary, model_max_length=128).save_pretrained(network)
    SentenceTransformer(str(network), device="cpu").save(str(folder), create_model_card=False)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a random two-layer BERT that reads character by character, with mean pooling."""
    folder = tmp_path_factory.mktemp("tiny") / "encoder"
    _build_tiny_encoder(folder)
    return folder


@pytest.fixture(scope="session")
def _tiny_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("tiny-cache")


@pytest.fixture
def use_tiny_encoder(tiny_encoder, _tiny_cache, tmp_path, monkeypatch):
    """Makes it the encoder of this process and its children. Its conversion is cached apart."""
    monkeypatch.setenv("ALIGNER_ENCODER", str(tiny_encoder))
    monkeypatch.setenv("ALIGNER_CACHE", str(_tiny_cache))
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
