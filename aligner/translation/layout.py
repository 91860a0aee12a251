"""Cutting text to a size that a model can take, and putting translations back in the source's layout."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import regex

from aligner.text.sentences.splitting import Sentence, join_sentences, split_sentences

# Best first. The last is anywhere outside a word or a placeholder.
_CUTS = [regex.compile(cut) for cut in (r"[;:]\s|[；：]", r",\s|[，、]", r"\s", r"[^A-Za-z0-9]")]
_LINE = regex.compile(r"[^\r\n]+")
_SPACE = regex.compile(r"\s+")
_WRAPPING_POINT = regex.compile(r" +|(?<=[\p{Han}，。；：？！、])(?=\p{Han})")


def split_to_fit(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve the text at the strongest mark near its middle, until each piece fits."""
    if len(text) < 4 or fits(text):
        return [text]
    middle, margin = len(text) // 2, len(text) // 4
    for pattern in _CUTS:
        if cuts := [found.end() for found in pattern.finditer(text, margin, len(text) - margin)]:
            break
    cut = min(cuts, key=lambda cut: abs(cut - middle), default=middle)
    return split_to_fit(text[:cut].strip(), fits) + split_to_fit(text[cut:].strip(), fits)


def split_line_by_line(text: str, lang: str) -> list[Sentence]:
    """For a change of script, after which every line must break where it did."""
    return [
        replace(each, start=line.start() + each.start, end=line.start() + each.end)
        for line in _LINE.finditer(text)
        for each in split_sentences(line[0], lang)
    ]


def lay_out(
    text: str, sentences: Sequence[Sentence], translations: Mapping[str, str], respaces: bool = True
) -> str:
    """The text with each sentence replaced, and with its line breaks and indents as they were."""
    parts: list[str] = []
    end = 0
    for sentence in sentences:
        gap, translation = text[end : sentence.start], translations[sentence.text]
        if (
            respaces and parts and gap in ("", " ")
        ):  # whether sentences are spaced is up to the target language
            is_spaced = len(join_sentences([parts[-1], translation])) > len(parts[-1].strip() + translation)
            gap = " " * is_spaced
        span = text[sentence.start : sentence.end]
        parts += [gap, translation if span == sentence.text else _wrap_like(span, translation)]
        end = sentence.end
    return "".join([*parts, text[end:]])


def _wrap_like(source: str, translation: str) -> str:
    """A sentence that runs over several lines is translated whole, and broken at about the same places."""
    breaks = [space for space in _SPACE.finditer(source) if space[0].splitlines() != [space[0]]]
    if not breaks:
        return translation
    points = [point.span() for point in _WRAPPING_POINT.finditer(translation)]
    parts: list[str] = []
    start = index = 0
    for line_break in breaks:
        wanted = len(translation) * line_break.start() // len(source)
        index = max(index, min(bisect_left(points, (wanted, 0)), len(points) - 1))
        end, resume = points[index] if index < len(points) else (len(translation), len(translation))
        parts += [translation[start:end], line_break[0]]
        start, index = resume, index + 1
    return "".join([*parts, translation[start:]])
