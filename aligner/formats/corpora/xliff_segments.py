"""The segments of an XLIFF unit, and splitting a unit when some of them are kept and some rejected."""

from copy import deepcopy
from dataclasses import dataclass

from lxml import etree

from aligner.formats.corpora.segment_text import is_deletion, plain_text, remove_element, replace_text
from aligner.formats.streams import xml

# The states of XLIFF 1.2, XLIFF 2 and memoQ in which a target may be a mere copy of its source.
_UNTRANSLATED = {"new", "needs-translation", "initial", "NotStarted"}


@dataclass(frozen=True, slots=True)
class Segment:
    id: str
    source: str
    target: str  # empty where it is not translated yet
    elements: list[xml.Element]  # all that leaves the unit with it
    sources: list[xml.Element]  # those that hold its source's text
    targets: list[xml.Element]


def find_segments(unit: xml.Element) -> list[Segment]:
    """The <segment>s of XLIFF 2, the <mrk mtype="seg">s of 1.2, or else the whole unit."""
    if parts := unit.findall("{*}segment"):
        return [_whole(part, part.get("id", str(place))) for place, part in enumerate(parts, 1)]
    return _marked_segments(unit) or [_whole(unit, "1")]


def _whole(part: xml.Element, segment_id: str) -> Segment:
    sides = part.findall("{*}source")[:1], part.findall("{*}target")[:1]
    source, target = map(_text, sides)
    is_copy = source == target and _is_untranslated(part)
    return Segment(segment_id, source, "" if is_copy else target, [part], *sides)


def _is_untranslated(part: xml.Element) -> bool:
    holders = (part, *part.iterfind("{*}target"))
    return any(
        holder.get(name) in _UNTRANSLATED for holder in holders for name in ("state", "{MQXliff}status")
    )


def _marked_segments(unit: xml.Element) -> list[Segment]:
    sources = segment_marks(unit.find("{*}seg-source")) or segment_marks(unit.find("{*}source"))
    targets = segment_marks(unit.find("{*}target"))
    if not sources or (not targets and plain_text(unit.find("{*}target")).strip()):
        return []  # only one side is segmented, so the pair is the whole unit
    details: dict[str, list[xml.Element]] = {}
    for detail in (*unit.iterfind("{*}seg-defs/{*}seg"), *unit.iterfind("{*}alt-trans[@mid]")):
        # Trados calls the halves of a split segment `1 a` here, and `1_x0020_a` in the text.
        mid = detail.get("mid") or detail.get("id", "").replace(" ", "_x0020_")
        details.setdefault(mid, []).append(detail)
    is_untranslated, segments = _is_untranslated(unit), []
    for mid in sources | targets:
        sides = sources.get(mid, []), targets.get(mid, [])
        shown = [
            [mark for mark in marks if not any(map(is_deletion, mark.iterancestors()))] for marks in sides
        ]
        source, target = map(_text, shown)
        about = details.get(mid, [])
        is_copy = source == target and (is_untranslated or any(map(_is_draft, about)))
        segments.append(
            Segment(mid, source, "" if is_copy else target, [*sides[0], *sides[1], *about], *shown)
        )
    return segments


def segment_marks(side: xml.Element | None) -> dict[str, list[xml.Element]]:
    marks: dict[str, list[xml.Element]] = {}
    for place, mark in enumerate(() if side is None else side.iterfind(".//{*}mrk[@mtype='seg']"), 1):
        marks.setdefault(mark.get("mid", str(place)), []).append(mark)
    return marks


def _text(holders: list[xml.Element]) -> str:
    return "".join(map(plain_text, holders))


def _is_draft(detail: xml.Element) -> bool:
    return xml.local_name(detail) == "seg" and detail.get("conf", "Draft") in ("Draft", "Unspecified")


def change_texts(unit: xml.Element, segment: Segment, changes: dict[str, str]) -> None:
    """Each of the segment's two texts becomes what `changes` maps it to."""
    for text, holders in (segment.source, segment.sources), (segment.target, segment.targets):
        if text and changes[text] != text:
            replace_text(holders, changes[text])
    if segment.sources and xml.local_name(segment.sources[0]) == "mrk":
        _follow_segmented_source(unit)


def drop_segments(unit: xml.Element, dropped: list[Segment]) -> None:
    """Take segments out of a unit, and keep it valid."""
    elements = [element for segment in dropped for element in segment.elements]
    (_drop_marks if xml.local_name(unit) == "trans-unit" else _drop_parts)(unit, elements)


def _drop_marks(unit: xml.Element, dropped: list[xml.Element]) -> None:
    for element in dropped:
        remove_element(element)
    _follow_segmented_source(unit)


def _follow_segmented_source(unit: xml.Element) -> None:
    """In XLIFF 1.2, <source> must go on saying what <seg-source> says."""
    source, segmented = unit.find("{*}source"), unit.find("{*}seg-source")
    if source is None or segmented is None:
        return
    plain = deepcopy(segmented)
    for mark in plain.findall(".//{*}mrk[@mtype='seg']"):
        mark.tag = "unwrapped"
    etree.strip_tags(plain, "unwrapped")
    source[:], source.text = list(plain), plain.text


def _drop_parts(unit: xml.Element, dropped: list[xml.Element]) -> None:
    """In XLIFF 2, the order of the targets and the spans across segments must be mended."""
    parts = list(unit.iterchildren("{*}segment", "{*}ignorable"))
    order = {}
    for place, part in enumerate(parts, 1):
        target = part.find("{*}target")
        given = "" if target is None else target.get("order", "")
        order[part] = int(given) if given.isdecimal() else place
    for segment in dropped:
        unit.remove(segment)
        del order[segment]
    ranks = {part: rank for rank, part in enumerate(sorted(order, key=order.__getitem__), 1)}
    for place, part in enumerate(order, 1):
        if (target := part.find("{*}target")) is not None and (ranks[part] != place or target.get("order")):
            target.set("order", str(ranks[part]))
    for side in ("{*}source", "{*}target"):
        marks = [
            mark
            for part in order
            for text in part.iterfind(side)
            for mark in text.iter("{*}sc", "{*}ec", "{*}sm", "{*}em")
        ]
        starts = {mark.get("id") for mark in marks if not mark.get("startRef")}
        whole = starts & {mark.get("startRef") for mark in marks}
        for mark in marks:
            if (mark.get("startRef") or mark.get("id")) in whole:
                continue
            if xml.local_name(mark) in ("sm", "em"):
                remove_element(mark)
                continue
            mark.set("isolated", "yes")
            if start := mark.get("startRef"):
                del mark.attrib["startRef"]
                mark.set("id", start)
