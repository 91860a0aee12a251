"""Text to a model's tokens and back, the same in training and in serving."""

from collections.abc import Iterable

from sentencepiece import SentencePieceProcessor

END, PAD, UNKNOWN = "</s>", "<pad>", "<unk>"


class Tokenizer:
    def __init__(self, model: bytes, vocabulary: Iterable[str]) -> None:
        self._processor = SentencePieceProcessor(model_proto=model)
        self._vocabulary = frozenset(vocabulary)

    def tokenize(self, text: str) -> list[str]:
        # OPUS-MT's vocabulary lacks the rarest pieces of its own tokenizer, so those are spelled out.
        pieces = self._processor.encode(text, out_type=str)
        return [token for piece in pieces for token in ([piece] if piece in self._vocabulary else piece)]

    def tokenize_prompt(self, prompt: str) -> list[str]:
        """A language tag such as `>>cmn_Hans<<` is one token."""
        return [prompt] if prompt in self._vocabulary else self.tokenize(prompt)

    def unknown_in(self, text: str) -> list[str]:
        return [token for token in self.tokenize(text) if token not in self._vocabulary]

    def can_read(self, text: str) -> bool:
        return not self.unknown_in(text)


def detokenize(tokens: list[str]) -> str:
    return " ".join("".join(tokens).replace("▁", " ").split())
