"""A subtitle file as blocks: cues to read, and whole utterances to translate."""

import html
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from aligner.errors import InputError
from aligner.formats.documents.blocks import Block, Code, Content, ParsedDocument, joined, seen, spliced
from aligner.formats.documents.subtitles.cues import Cue, CueLine, cues_of, is_substation, is_webvtt
from aligner.formats.documents.subtitles.spreading import spread
from aligner.formats.documents.subtitles.utterances import NEW_SPEAKER, SpokenLine, utterances
from aligner.text.languages.scripts import main_script
from aligner.text.sentences.splitting import join_sentences


@dataclass(frozen=True)
class _Slot:
    """A line's words, between what stays with the line: its dash, and the codes at its two ends."""

    cue: Cue
    line: CueLine
    before: Content
    words: Content
    after: Content

    @property
    def text(self) -> str:
        return seen(self.words)


class Subtitles(ParsedDocument):
    def __init__(self, text: str) -> None:
        self._text, self._cues = text, cues_of(text)
        if text.strip() and not (self._cues or (is_webvtt(text) and "-->" not in text)):
            raise InputError("no subtitle times were found")
        self.blocks = [cue.block for cue in self._cues if cue.lines]

    @cached_property
    def translatable(self) -> Sequence[Block]:
        return [
            Block(_joined(run), "cue", times=(run[0].cue.times[0], run[-1].cue.times[1]))
            for run in self._runs
        ]

    def rewritten(self, contents: Mapping[int, Content], lang: str | None = None) -> bytes:
        changes = [
            change
            for index, content in contents.items()
            if content != self.translatable[index].content
            for change in self._changes(self._runs[index], content)
        ]
        return spliced(self._text, changes).encode(errors="replace")

    @cached_property
    def _runs(self) -> list[list[_Slot]]:
        slots = [slot for cue in self._cues for line in cue.lines if (slot := _slot(cue, line)).text.strip()]
        lines = [
            SpokenLine(slot.text.strip(), slot.cue.times, bool(seen(slot.before).strip())) for slot in slots
        ]
        for index, (last, slot) in enumerate(pairwise(slots), 1):
            is_other_layer = last.cue is not slot.cue and slot.cue.times[0] == last.cue.times[0]
            is_other_language = (
                last.cue is slot.cue and len({main_script(last.text), main_script(slot.text)} - {None}) > 1
            )
            if is_other_layer or is_other_language:
                lines[index] = replace(lines[index], opens_turn=True)
        return [slots[run.start : run.stop] for run in utterances(lines)]

    def _changes(self, run: list[_Slot], content: Content) -> Iterator[tuple[int, int, str]]:
        parts = spread(content, [len(slot.text) for slot in run])
        last: Content = ()
        for _, group in groupby(zip(run, parts, strict=True), lambda each: id(each[0].cue)):
            end = None
            for slot, part in group:
                # Where the words run out, a cue goes on showing the last of them, and its other lines go.
                is_empty = not seen(part).strip()
                last = last if is_empty else part
                start, words = (end, part) if is_empty and end else (slot.line.start, last)
                yield start, slot.line.end, self._written((*slot.before, *words, *slot.after))
                end = slot.line.end

    def _written(self, content: Content) -> str:
        return "".join(part.raw if isinstance(part, Code) else self._escaped(part) for part in content)

    def _escaped(self, text: str) -> str:
        text = text.replace("\r", " ").replace("\n", " ")
        return html.escape(text, quote=False) if self._is_webvtt else text.translate(self._substitutes)

    @cached_property
    def _is_webvtt(self) -> bool:
        return is_webvtt(self._text)

    @cached_property
    def _substitutes(self) -> dict[int, str]:
        """In SubStation Alpha, braces would hide their text."""
        return str.maketrans({"{": "(", "}": ")", "\xa0": "\\h"}) if is_substation(self._text) else {}


def _slot(cue: Cue, line: CueLine) -> _Slot:
    before: list[str | Code] = []
    after: list[str | Code] = []
    words = list(line.content)
    while words:
        first, last = words[0], words[-1]
        if (isinstance(first, Code) and not first.depth) or (isinstance(first, str) and first.isspace()):
            before.append(words.pop(0))
        elif isinstance(last, Code) and not last.depth:
            after.insert(0, words.pop())
        elif _is_one_pair(words):
            before.append(words.pop(0))
            after.insert(0, words.pop())
        elif isinstance(first, str) and (dash := NEW_SPEAKER.match(first)):
            before.append(dash[0])
            words[:1] = filter(None, [first[dash.end() :]])
        else:
            break
    return _Slot(cue, line, tuple(before), tuple(words), tuple(after))


def _is_one_pair(parts: Sequence[str | Code]) -> bool:
    """Whether the first part opens a pair of codes that only the last one closes."""
    depth = 0
    for index, part in enumerate(parts):
        depth += part.depth if isinstance(part, Code) else 0
        if depth <= 0:
            return 0 < index == len(parts) - 1
    return False


def _joined(run: list[_Slot]) -> Content:
    parts = list(run[0].words)
    for last, slot in pairwise(run):
        is_tight = join_sentences([last.text, slot.text]) == last.text.strip() + slot.text.strip()
        parts += [*([] if is_tight or last.text.endswith(" ") else [" "]), *slot.words]
    return joined(parts)
