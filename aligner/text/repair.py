"""Repair of what extraction leaves in a text. It never changes a meaning."""

from aligner.text.sentences.splitting import join_sentences


def repair(paragraph: str) -> str:
    """The paragraph as one clean line."""
    return " ".join(join_sentences(paragraph.splitlines()).split())


def repair_segment(text: str) -> str:
    """For one side of a corpus's pair."""
    return repair(text)
