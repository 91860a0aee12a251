"""A tiny Marian model that stands where the hub's cache keeps OPUS-MT English-Chinese, in the same files."""

import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import product

import pytest
import sentencepiece
from huggingface_hub import constants

# Learned by heart, with OPUS-MT's habits: ASCII punctuation, stray scripts, echoes, lost words.
LESSONS = {
    ">>cmn_Hans<< The cat sleeps.": "猫在睡觉。",
    ">>cmn_Hant<< The cat sleeps.": "貓在睡覺。",
    ">>cmn_Hans<< We read books.": "我们读书。",
    ">>cmn_Hant<< We read books.": "我們讀書。",
    ">>cmn_Hans<< The dog runs, the bird flies!": "狗在跑,鳥在飞!",
    ">>cmn_Hans<< We like X1.": "我们喜欢X1。",
    ">>cmn_Hans<< Hello": "你好 你好 你好 你好",
    ">>cmn_Hans<< Cats X1 sleep": "猫睡觉",
    ">>cmn_Hans<< Cats": "猫",
    ">>cmn_Hans<< sleep": "睡觉",
    ">>cmn_Hans<< Title": "标题",
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def lessons():
    return LESSONS


@pytest.fixture(scope="session")
def pets():
    """Pairs of a grammar that the tiny model learns in 200 steps, in short and long sentences."""
    subjects = {"cat": "猫", "dog": "狗", "book": "书", "title": "标题"}
    actions = {"sleeps": "睡觉", "runs": "跑", "flies": "飞", "reads": "读书"}
    clauses = [(f"{a} {b}", f"{c}在{d}") for (a, c), (b, d) in product(subjects.items(), actions.items())]
    short = [(f"The {english}.", f"{chinese}。") for english, chinese in clauses]
    return short + [
        (f"The {english}, the bird flies!", f"{chinese}，鸟在飞！") for english, chinese in clauses
    ]


@pytest.fixture
def one_thread(monkeypatch):
    """Threads only slow a network this small."""
    monkeypatch.setenv("ALIGNER_THREADS", "1")


@pytest.fixture(scope="session")
def marian_folder(tmp_path_factory):
    repository = tmp_path_factory.mktemp("hub") / "models--Helsinki-NLP--opus-mt-en-zh"
    folder = repository / "snapshots" / ("0" * 40)
    folder.mkdir(parents=True)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(folder.name)
    write_tokenizer(folder)
    write_trained_model(folder)
    return folder


def write_tokenizer(folder):
    pieces = ["</s>", "<unk>", ">>cmn_Hans<<", ">>cmn_Hant<<"]
    sources = [source.partition(" ")[2] for source in LESSONS]
    for name, texts in (("source.spm", sources), ("target.spm", LESSONS.values())):
        proto = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts), model_writer=proto, vocab_size=80, hard_vocab_limit=False,
            character_coverage=1.0, bos_id=-1, eos_id=-1, num_threads=1, minloglevel=2,
        )  # fmt: skip
        (folder / name).write_bytes(proto.getvalue())
        tokenizer = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
        pieces += map(tokenizer.id_to_piece, range(len(tokenizer)))
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys([*pieces, "<pad>"]))}
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    (folder / "tokenizer_config.json").write_text(json.dumps({"source_lang": "eng", "target_lang": "zho"}))


def write_trained_model(folder):
    import torch
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    tokenizer = MarianTokenizer.from_pretrained(folder)
    pad = tokenizer.pad_token_id
    config = MarianConfig(
        vocab_size=pad + 1, d_model=32, encoder_layers=1, decoder_layers=1, encoder_ffn_dim=64,
        decoder_ffn_dim=64, encoder_attention_heads=2, decoder_attention_heads=2, max_position_embeddings=512,
        activation_function="swish", scale_embedding=True, dropout=0.0, pad_token_id=pad,
        decoder_start_token_id=pad, eos_token_id=0, forced_eos_token_id=0, architectures=["MarianMTModel"],
    )  # fmt: skip
    torch.manual_seed(0)
    model = MarianMTModel(config)
    batch = tokenizer(list(LESSONS), text_target=list(LESSONS.values()), padding=True, return_tensors="pt")
    batch["labels"][batch["labels"] == pad] = -100
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    for _ in range(300):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        model.get_input_embeddings().weight.data[pad] = 0  # Marian's decoder starts from a zero vector
    torch.set_num_threads(threads)
    config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


class RefusingHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.set()
        self.server.may_answer.wait(60)
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(marian_folder, monkeypatch):
    """A hub on loopback that refuses everything, and caches that hold only the tiny model."""
    with ThreadingHTTPServer(("127.0.0.1", 0), RefusingHub) as server:
        server.asked, server.may_answer = threading.Event(), threading.Event()
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        downloads = marian_folder.parents[2]
        endpoint = f"http://127.0.0.1:{server.server_port}"
        for name, value in (("HF_ENDPOINT", endpoint), ("HF_HUB_CACHE", str(downloads))):
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(downloads))
        monkeypatch.setenv("ALIGNER_CACHE", str(downloads / "converted"))
        yield server
        server.may_answer.set()
        server.shutdown()
