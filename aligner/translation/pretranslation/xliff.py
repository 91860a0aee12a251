"""Pre-translating XLIFF 1.2, with Trados's and memoQ's marks, and XLIFF 2. The rest of the file is kept."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Unpack

from lxml import etree

from aligner.formats.corpora.xliff import declared_in, unit_reader
from aligner.formats.corpora.xliff_segments import Segment, find_segments, segment_marks
from aligner.formats.corpora.xliff_states import NEEDS_REVIEW
from aligner.formats.documents.blocks import Content
from aligner.formats.streams import xml
from aligner.formats.streams.reading import open_bytes
from aligner.runtime.paths import StrPath, display_name
from aligner.translation.documents.content import TranslateOptions, translate_contents
from aligner.translation.pretranslation.bilingual import BilingualFile, Languages, nothing_to_do, origins
from aligner.translation.pretranslation.inline_codes import Source, append_empty_copy
from aligner.translation.results import Origin, Translation

_QUALIFIERS = {"memory": "exact-match", "near_match": "fuzzy-match", "model": "mt-suggestion"}
_TRADOS_ORIGINS = {"memory": "tm", "near_match": "tm", "model": "mt", "untranslated": "source"}
_LOCKS = ("locked", "{MQXliff}locked", "approved")


@dataclass(frozen=True)
class _Gap:
    unit: xml.Element
    segment: Segment
    source: Source


class XliffFile(BilingualFile):
    def __init__(self, path: StrPath, encoding: str | None) -> None:
        reader = unit_reader(display_name(path), keeps_tree=True)
        self._units: defaultdict[Languages, list[xml.Element]] = defaultdict(list)
        with open_bytes(path) as (stream, _):
            for element, unit in reader.read(stream, encoding):
                self._units[declared_in(unit.container)].append(element)
        assert reader.root is not None
        self._root = reader.root
        self.languages = list(self._units) or [declared_in(list(reader.first_containers.values())[-1])]

    def fill(self, declared: list[Languages], **options: Unpack[TranslateOptions]) -> Translation:
        gaps = [gap for languages in declared for unit in self._units[languages] for gap in _gaps(unit)]
        if not gaps:
            return nothing_to_do(options)
        contents, result = translate_contents([gap.source.content for gap in gaps], **options)
        for gap, content, origin in zip(gaps, contents, origins(result), strict=True):
            if origin:
                _name_language(gap.unit, xml.language_tag(options["target_lang"]))
                _fill(gap, content, origin)
        return result

    def serialize(self) -> bytes:
        return etree.tostring(self._root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


def _gaps(unit: xml.Element) -> Iterator[_Gap]:
    kept: set[str] = set()
    for segment in find_segments(unit):
        if segment.sources:
            source = Source(segment.sources, kept)
            if source.content and _is_open(unit, segment):
                yield _Gap(unit, segment, source)


def _is_open(unit: xml.Element, segment: Segment) -> bool:
    """A target of codes alone is somebody's work too, and so is one that was approved as empty."""
    has_target = segment.target.strip() or (not segment.source.strip() and any(map(len, segment.targets)))
    return not has_target and not any(
        each.get("state") in ("final", "signed-off")
        or each.get("translate") == "no"
        or any(each.get(lock) in ("true", "locked", "yes") for lock in _LOCKS)
        for each in (unit, *segment.elements, *segment.targets)
    )


def _name_language(unit: xml.Element, tag: str) -> None:
    for outer in unit.iterancestors():
        for source, target in (("srcLang", "trgLang"), ("source-language", "target-language")):
            if outer.get(source) and outer.get(target, "") in ("", "und", outer.get(source)):
                outer.set(target, tag)


def _fill(gap: _Gap, content: Content, origin: Origin) -> None:
    first, *others = _targets(gap)
    gap.source.write(content, first)
    for other in others:
        gap.source.write((), other)
    # A memory holds no codes, so where they go in its translation is a guess.
    is_exact = origin == "memory" and all(isinstance(part, str) for part in content)
    trados = [each for each in gap.segment.elements if xml.local_name(each) == "seg"]
    if xml.local_name(gap.unit) == "unit":
        _mark_version_2(gap.segment.elements[0], is_exact)
    elif trados:
        _mark_trados(trados[0], origin, is_exact)
    else:
        _mark_version_1(gap.unit, origin, is_exact)


def _targets(gap: _Gap) -> list[xml.Element]:
    """The elements for the segment's translation. Those that are missing are made."""
    source = gap.segment.sources[0]
    if xml.local_name(source) == "source":
        return gap.segment.targets or [_new_target(source)]
    [segmented] = source.iterancestors("{*}seg-source", "{*}source")
    target = gap.unit.find("{*}target")
    if target is None:
        target = _new_target(segmented)
    if not segment_marks(target):
        frame = deepcopy(segmented)  # the spaces and codes between the segments
        for marks in segment_marks(frame).values():
            for mark in marks:
                mark[:], mark.text = [], None
        target[:], target.text = list(frame), frame.text
    return segment_marks(target).get(gap.segment.id) or [append_empty_copy(target, source)]


def _new_target(source: xml.Element) -> xml.Element:
    """It follows the source and any <seg-source>, and is indented as they are."""
    parent = source.getparent()
    assert parent is not None
    *_, last = parent.iterchildren("{*}source", "{*}seg-source")
    spacing = {str(name): str(value) for name, value in source.items() if str(name).endswith("}space")}
    target = etree.SubElement(parent, xml.sibling_tag(source, "target"), spacing)
    parent.insert(parent.index(last) + 1, target)
    target.tail, last.tail = last.tail, parent.text
    return target


def _mark_version_1(unit: xml.Element, origin: Origin, is_exact: bool) -> None:
    """The unit's segments share a state, in which the least sure of them shows."""
    target = next(unit.iterfind("{*}target"))
    is_whole = all(segment.target for segment in find_segments(unit))
    if not is_exact or (is_whole and not target.get("state", "").startswith("needs-review")):
        target.set("state", "translated" if is_exact else NEEDS_REVIEW)
        if origin in _QUALIFIERS:
            target.set("state-qualifier", _QUALIFIERS[origin])
    if unit.get("{MQXliff}status"):
        unit.set("{MQXliff}status", "PreTranslated")


def _mark_version_2(segment: xml.Element, is_exact: bool) -> None:
    """XLIFF 2 has no state for a draft but the first, which a sub-state explains."""
    segment.set("state", "translated" if is_exact else "initial")
    segment.set("subState", f"aligner:{'exact-match' if is_exact else NEEDS_REVIEW}")


def _mark_trados(detail: xml.Element, origin: Origin, is_exact: bool) -> None:
    detail.set("conf", "Translated" if is_exact else "Draft")
    detail.set("origin", _TRADOS_ORIGINS[origin])
    if _TRADOS_ORIGINS[origin] == "tm":
        detail.set("percent", "100" if is_exact else "99")
    else:
        detail.attrib.pop("percent", "")
