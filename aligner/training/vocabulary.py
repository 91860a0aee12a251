"""A model's tokenizers, and new ones for a language that they cannot spell."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from aligner.errors import InputError
from aligner.text.measures import text_length
from aligner.translation.conversion import SOURCE_TOKENIZER, TARGET_TOKENS
from aligner.translation.tokenizer import END, UNKNOWN, Tokenizer

_TARGET_TOKENIZER, _TOKEN_IDS, _T5_TOKENIZER = "target.spm", "vocab.json", "spiece.model"

_SENTENCES_TO_TELL, _MOST_UNSPELLABLE = 2000, 0.05
_SENTENCES_TO_LEARN_FROM = 200_000
_LETTERS_A_NEW_PIECE, _MOST_NEW_PIECES = 400, 8000
_PLACEHOLDER_CHARACTERS = "X0123456789"


@dataclass(frozen=True)
class Vocabulary:
    tokens: tuple[str, ...]  # in the order of the embedding's rows
    source_model: bytes
    target_model: bytes
    is_target_closed: bool = False  # the model writes only the target tokenizer's own pieces

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    @cached_property
    def source(self) -> Tokenizer:
        return Tokenizer(self.source_model, self.tokens)

    @cached_property
    def target(self) -> Tokenizer:
        return Tokenizer(self.target_model, self.writable)

    @cached_property
    def writable(self) -> Sequence[str]:
        if not self.is_target_closed:
            return self.tokens
        return list(dict.fromkeys([END, UNKNOWN, *_pieces(self.target_model)]))

    def save(self, folder: Path) -> None:
        """In OPUS-MT's layout, whatever the family."""
        (folder / SOURCE_TOKENIZER).write_bytes(self.source_model)
        (folder / _TARGET_TOKENIZER).write_bytes(self.target_model)
        (folder / _TOKEN_IDS).write_text(json.dumps(self.ids))
        if self.is_target_closed:
            (folder / TARGET_TOKENS).write_bytes(f"\t{' '.join(self.writable)}\n".encode())


def read_vocabulary(folder: Path, rows: int) -> Vocabulary:
    if all((folder / name).exists() for name in (SOURCE_TOKENIZER, _TARGET_TOKENIZER, _TOKEN_IDS)):
        ids = json.loads((folder / _TOKEN_IDS).read_bytes())
        tokens = sorted(ids, key=ids.get)
        source, target = (folder / SOURCE_TOKENIZER).read_bytes(), (folder / _TARGET_TOKENIZER).read_bytes()
    elif (folder / _T5_TOKENIZER).exists():
        source = target = (folder / _T5_TOKENIZER).read_bytes()
        tokens = _pieces(source)
    else:
        raise InputError(
            f"The base model needs {_T5_TOKENIZER}, or {SOURCE_TOKENIZER}, {_TARGET_TOKENIZER} and {_TOKEN_IDS}"
        )
    tokens += [f"<unused {row}>" for row in range(len(tokens), rows)]
    return Vocabulary(tuple(tokens[:rows]), source, target, (folder / TARGET_TOKENS).exists())


def extended(vocabulary: Vocabulary, sources: Sequence[str], targets: Sequence[str]) -> Vocabulary:
    """A side that the parent cannot spell gets a tokenizer of its own, whose pieces join the vocabulary."""
    pieces: list[str] = []
    result = vocabulary
    if _cannot_spell(vocabulary.source, sources):
        result = replace(result, source_model=_learn(sources, normalization="nmt_nfkc"))
        pieces += _pieces(result.source_model)
    if _cannot_spell(vocabulary.target, targets):
        result = replace(
            result, target_model=_learn(targets, normalization="identity"), is_target_closed=True
        )
        pieces += _pieces(result.target_model)
    new = [piece for piece in dict.fromkeys(pieces) if piece not in vocabulary.ids]
    # Marian's <pad> must stay last: CTranslate2's converter drops that row.
    at = len(vocabulary.tokens) - (vocabulary.tokens[-1] == "<pad>")
    return replace(result, tokens=(*vocabulary.tokens[:at], *new, *vocabulary.tokens[at:]))


def _cannot_spell(tokenizer: Tokenizer, texts: Sequence[str]) -> bool:
    sample = texts[:: len(texts) // _SENTENCES_TO_TELL + 1]
    failures = sum(any(map(str.isalpha, "".join(tokenizer.unknown_in(text)))) for text in sample)
    return failures > _MOST_UNSPELLABLE * len(sample)


def _learn(texts: Sequence[str], normalization: str) -> bytes:
    """Every character, and as many longer pieces as the text has examples for."""
    sample = [*texts[:: len(texts) // _SENTENCES_TO_LEARN_FROM + 1], _PLACEHOLDER_CHARACTERS]
    text = "".join(sample)
    proto = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(sample),
        model_writer=proto,
        model_type="bpe",
        vocab_size=len(set(text)) + 30 + min(_MOST_NEW_PIECES, text_length(text) // _LETTERS_A_NEW_PIECE),
        hard_vocab_limit=False,
        character_coverage=1.0,
        split_digits=True,
        normalization_rule_name=normalization,
        add_dummy_prefix=text.count(" ") > 0.05 * len(text),  # only where words are spaced
        bos_id=-1,
        eos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return proto.getvalue()


def _pieces(model: bytes) -> list[str]:
    processor = SentencePieceProcessor(model_proto=model)
    return [processor.id_to_piece(index) for index in range(len(processor))]
