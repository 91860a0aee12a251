"""A model's tokenizers, and new ones for a language that they cannot spell."""

import io
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from aligner.errors import InputError
from aligner.pair import Pair
from aligner.text.measures import text_length
from aligner.translation.models.conversion import TARGET_TOKENS
from aligner.translation.models.families import SOURCE_TOKENIZER, T5_TOKENIZER, TARGET_TOKENIZER
from aligner.translation.models.tokenizer import END, PAD, Tokenizer

_TOKEN_IDS = "vocab.json"

_MOST_UNSPELLABLE = 0.05  # of a side's sentences
_FEWEST_USES = 5  # of a letter, to learn it from
_SENTENCES_TO_LEARN_FROM = 200_000
_LETTERS_A_NEW_PIECE, _MOST_NEW_PIECES = 400, 8000
_PLACEHOLDER_CHARACTERS = "X0123456789"


@dataclass(frozen=True)
class Vocabulary:
    tokens: tuple[str, ...]  # in the order of the embedding's rows
    source_model: bytes
    target_model: bytes
    target_tokens: tuple[str, ...] = ()  # where given, the model writes no others

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    @cached_property
    def source(self) -> Tokenizer:
        return Tokenizer(self.source_model, self.tokens)

    @cached_property
    def target(self) -> Tokenizer:
        return Tokenizer(self.target_model, self.writable)

    @property
    def writable(self) -> tuple[str, ...]:
        return self.target_tokens or self.tokens

    def save(self, folder: Path) -> None:
        """In OPUS-MT's layout, whatever the family."""
        (folder / SOURCE_TOKENIZER).write_bytes(self.source_model)
        (folder / TARGET_TOKENIZER).write_bytes(self.target_model)
        (folder / _TOKEN_IDS).write_text(json.dumps(self.ids))
        if self.target_tokens:
            write_target_tokens(folder, {"": self.target_tokens})


def write_target_tokens(folder: Path, allowed: Mapping[str, Sequence[str]]) -> None:
    """CTranslate2's vocabulary map: a source token, or none for any, and the target tokens that it allows."""
    lines = (f"{source}\t{' '.join(targets)}\n" for source, targets in allowed.items() if targets)
    (folder / TARGET_TOKENS).write_bytes("".join(lines).encode())


def read_vocabulary(folder: Path, rows: int) -> Vocabulary:
    if all((folder / name).exists() for name in (SOURCE_TOKENIZER, TARGET_TOKENIZER, _TOKEN_IDS)):
        ids = json.loads((folder / _TOKEN_IDS).read_bytes())
        tokens = sorted(ids, key=ids.get)
        source, target = (folder / SOURCE_TOKENIZER).read_bytes(), (folder / TARGET_TOKENIZER).read_bytes()
    elif (folder / T5_TOKENIZER).exists():
        source = target = (folder / T5_TOKENIZER).read_bytes()
        tokens = pieces_of(source)
    else:
        raise InputError(
            f"The base model's tokenizer is missing: it needs {T5_TOKENIZER}, "
            f"or {SOURCE_TOKENIZER}, {TARGET_TOKENIZER} and {_TOKEN_IDS}"
        )
    tokens += [f"<unused {row}>" for row in range(len(tokens), rows)]
    listed = folder / TARGET_TOKENS
    target_tokens = listed.read_bytes().decode()[1:-1].split(" ") if listed.exists() else []
    return Vocabulary(tuple(tokens[:rows]), source, target, tuple(target_tokens))


def extended(
    vocabulary: Vocabulary, pairs: Sequence[Pair], *, knows_source: bool, knows_target: bool
) -> Vocabulary:
    """With what the corpus needs and the parent cannot spell.

    A new language gets a tokenizer of its own. A known one keeps the parent's, and gains missing letters.
    """
    sources, targets = [pair.source for pair in pairs], [pair.target for pair in pairs]
    source_model, target_model = vocabulary.source_model, vocabulary.target_model
    read, share = _missing_letters(vocabulary.source, sources, targets)
    if share > _MOST_UNSPELLABLE and not knows_source:
        source_model = _learn(sources, normalization="nmt_nfkc")
        read = pieces_of(source_model)
    written, share = _missing_letters(vocabulary.target, targets, sources)
    target_tokens = vocabulary.target_tokens and (*vocabulary.target_tokens, *written)
    if share > _MOST_UNSPELLABLE and not knows_target:
        target_model = _learn(targets, normalization="identity")
        written = pieces_of(target_model)
        target_tokens = (END, *written)

    tokens = vocabulary.tokens
    new = [token for token in dict.fromkeys([*read, *written]) if token not in vocabulary.ids]
    # Marian's <pad> must stay last: CTranslate2's converter drops that row.
    at = len(tokens) - (tokens[-1] == PAD)
    return Vocabulary((*tokens[:at], *new, *tokens[at:]), source_model, target_model, target_tokens)


def _missing_letters(
    tokenizer: Tokenizer, texts: Sequence[str], others: Sequence[str]
) -> tuple[list[str], float]:
    """The common ones, and the share of texts that have any. Those on both sides are just copied."""
    counts: Counter[str] = Counter()
    failures = 0
    for text, other in zip(texts, others, strict=True):
        letters = [token for token in tokenizer.unknown_in(text) if token.isalpha() and token not in other]
        counts.update(letters)
        failures += bool(letters)
    return [letter for letter, count in counts.items() if count >= _FEWEST_USES], failures / len(texts)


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


def pieces_of(model: bytes) -> list[str]:
    processor = SentencePieceProcessor(model_proto=model)
    return [processor.id_to_piece(index) for index in range(len(processor))]
