"""The files of a converted encoder."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from tokenizers import Tokenizer, models, normalizers

from aligner.arrays import Floats
from aligner.embedding.backends import Int8Backend
from aligner.embedding.encoder import Frame

# Raise the number when these files, or the reference sentences, change.
CACHE_KIND = "encoders-v2"

_WORDPIECE_OPTIONS = ("unk_token", "continuing_subword_prefix", "max_input_chars_per_word")


@dataclass(frozen=True)
class Manifest:
    revision: str
    frame: Frame
    pooling: str | None = None  # cls, mean, or own (the mean without special tokens); None if unconverted
    squashed: list[bool] = field(default_factory=list)  # for each dense layer: does it end in tanh?

    def save(self, folder: Path, arrays: Mapping[str, Floats]) -> None:
        (folder / "encoder.json").write_text(json.dumps(asdict(self)))
        np.savez(folder / "arrays.npz", allow_pickle=False, **arrays)

    @classmethod
    def read(cls, folder: Path) -> tuple[Self, dict[str, Floats]]:
        fields = json.loads((folder / "encoder.json").read_text())
        with np.load(folder / "arrays.npz") as arrays:
            return cls(**fields | {"frame": Frame(**fields["frame"])}), dict(arrays)


def write_tokenizer(tokenizer: Tokenizer, folder: Path) -> None:
    """A WordPiece vocabulary goes into a file of its own, which loads in half the time and memory."""
    fields = json.loads(tokenizer.to_str())
    if isinstance(tokenizer.model, models.WordPiece):
        # Reading trims each line, so a token with a space would shadow another. No word matches one.
        tokens = {
            index: token for token, index in fields["model"]["vocab"].items() if token.split() == [token]
        }
        lines = (tokens.get(index, f"unused {index}") for index in range(max(tokens) + 1))
        (folder / "vocab.txt").write_bytes("\n".join(lines).encode())
        fields["model"]["vocab"] = {token["content"]: token["id"] for token in fields["added_tokens"]}
    (folder / "tokenizer.json").write_text(json.dumps(fields))


def read_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    if isinstance(tokenizer.model, models.WordPiece):
        options = {name: getattr(tokenizer.model, name) for name in _WORDPIECE_OPTIONS}
        tokenizer.model = models.WordPiece(str(folder / "vocab.txt"), **options)
        if tokenizer.model.token_to_id(options["unk_token"]) is None:
            raise ValueError(f"vocab.txt lacks {options['unk_token']}")
    # An accent saved as a mark of its own, as macOS does, would make another word.
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFC(), *filter(None, [tokenizer.normalizer])])
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's sentence is text
    return tokenizer


def int8_backend(folder: Path, manifest: Manifest, arrays: Mapping[str, Floats]) -> Int8Backend:
    own = slice(len(manifest.frame.before), -len(manifest.frame.after) or None)
    pooled = {"cls": slice(1), "mean": slice(None), "own": own}[str(manifest.pooling)]
    dense = [(arrays[f"weight{n}"], arrays[f"bias{n}"], tanh) for n, tanh in enumerate(manifest.squashed)]
    return Int8Backend(folder / "int8", pooled, dense)
