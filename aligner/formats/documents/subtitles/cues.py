"""Where a subtitle file's text stands. pysubs2 keeps no positions, and would lose notes and settings."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from pysubs2.time import timestamp_to_ms

from aligner.formats.documents.blocks import Block, Code, Content, as_lines

_STAMP = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"(?<![^\r\n])[ \t]*({_STAMP})[ \t]*(?:-+ ?>|[–—]>|→)[ \t]*({_STAMP})[^\r\n]*")
_STAMP_PARTS = re.compile(r"(?:(\d+):)?(\d+):(\d+)(?:[.,:](\d{1,3})\d*)?")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BLANK_LINE = re.compile(r"\n\r*\n|\r\r(?!\r*\n)")
_WEBVTT = re.compile(r"\s*WEBVTT")
_SUBSTATION = re.compile(r"(?im)^\s{0,9}\[(?:Script Info|Events)\]")
_EVENT = re.compile(r"(?<![^\r\n])[ \t]*(Format|Dialogue):([^\r\n]*)")
_USUAL_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_EVENT_LINE = re.compile(r"(.*?)(?:\\[Nn]|$)")
_DRAWING = re.compile(r"\\p[1-9]")
# Only tags that players know, since the text may say "a < b and c > d", or List<String>.
_TAG = re.compile(
    r"(?i)(<rt>[^<]*</rt>|< ?/? ?(?:[bisu]|br|em|strong|ruby|rt)(?:\.[\w.-]+)? ?/?>"
    r"|</?(?:c|v|lang|span)(?:[. ][^<>]*)?>|< ?/? ?font\b[^<>]*>"
    r"|<\d[\d:.]+>|\{(?:\\|[a-z]:)[^{}]*\})"  # a word's time, or a style in braces
)
_OVERRIDE = re.compile(r"(\{[^{}]*\})")
_ENTITY = re.compile(r"&#?\w+;")
_TAG_PARTS = re.compile(r"< ?(?P<end>/?) ?(?P<tag>\w+)|\{\\(?P<style>[ibus])(?P<on>[01])\}")


@dataclass(frozen=True, slots=True)
class CueLine:
    start: int  # in the file's text
    end: int
    content: Content


@dataclass(frozen=True, slots=True)
class Cue:
    times: tuple[int, int]
    lines: list[CueLine]

    @property
    def block(self) -> Block:
        return Block(as_lines(line.content for line in self.lines), "cue", times=self.times)


def is_webvtt(text: str) -> bool:
    return bool(_WEBVTT.match(text))


def is_substation(text: str) -> bool:
    return bool(_SUBSTATION.search(text))


def cues_of(text: str) -> list[Cue]:
    if is_substation(text):
        return sorted(_events(text), key=lambda cue: cue.times[0])  # they may be listed in any order
    return list(_timed_cues(text))


def _timed_cues(text: str) -> Iterator[Cue]:
    timings = list(_TIMING.finditer(text))
    is_numbered = bool(timings) and text[: timings[0].start()].rstrip()[-1:].isdecimal()
    ends_at_blank = is_webvtt(text)
    for timing, following in pairwise([*timings, None]):
        assert timing
        end = following.start() if following else len(text)
        blank = _BLANK_LINE.search(text, timing.end(), end) if ends_at_blank else None
        lines = list(_LINE.finditer(text, timing.end(), blank.start() if blank else end))
        # A number that stands right above the next cue's times is that cue's.
        is_next_number = following and lines and not blank and lines[-1][0].lstrip("\ufeff").isdecimal()
        if is_next_number and (is_numbered or not _BLANK_LINE.search(text, lines[-1].end(), end)):
            lines.pop()
        yield Cue(
            (_milliseconds(timing[1]), _milliseconds(timing[2])),
            [CueLine(*line.span(), _content(line[0], _TAG)) for line in lines],
        )


def _events(text: str) -> Iterator[Cue]:
    names = _USUAL_FIELDS
    for event in _EVENT.finditer(text):
        if event[1] == "Format":
            listed = event[2].lower().replace(" ", "").split(",")
            names = listed if "text" in listed else names
            continue
        fields = dict(zip(names, event[2].split(",", len(names) - 1), strict=True))
        if not _DRAWING.search(fields["text"]):
            lines = _EVENT_LINE.finditer(text, event.end() - len(fields["text"]), event.end())
            yield Cue(
                (_milliseconds(fields["start"]), _milliseconds(fields["end"])),
                [
                    CueLine(*line.span(1), _content(line[1].replace("\\h", "\xa0"), _OVERRIDE))
                    for line in lines
                    if line[1]
                ],
            )


def _milliseconds(stamp: str) -> int:
    if not (parts := _STAMP_PARTS.search(stamp)):
        raise ValueError("a cue's time cannot be read")
    return timestamp_to_ms(parts.groups("0"))


def _content(line: str, tags: re.Pattern[str]) -> Content:
    """A tag is half of a pair only if the other half is on its line."""
    parts: list[str | Code] = []
    opened: list[tuple[str, int, Code]] = []
    for index, text in enumerate(tags.split(line)):
        if index % 2 == 0:
            parts += [_ENTITY.sub(lambda found: html.unescape(found[0]), text)] if text else []
            continue
        code = Code(text, text="\n" if text.lower().startswith("<br") else "")
        if (tag := _TAG_PARTS.match(text)) and not text.startswith("<rt>"):
            name = (tag["tag"] or tag["style"]).lower()
            if not (tag["end"] or tag["on"] == "0"):
                opened.append((name, len(parts), code))
            elif opened and opened[-1][0] == name:
                _, place, opening = opened.pop()
                parts[place], code = replace(opening, depth=1), replace(code, depth=-1)
        parts.append(code)
    return tuple(parts)
