"""What a Word document's styles and list definitions say of a paragraph or a run."""

import re
from collections import defaultdict
from dataclasses import replace

from aligner.formats.documents.office.document import attribute, value
from aligner.formats.documents.office.numbering import Level, ListCounter
from aligner.formats.streams.xml import Element, local_name

Properties = dict[str, Element]

_FIRST_NUMERALS = {
    "none": "", "bullet": "", "decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i",
    "upperRoman": "I", "ideographTraditional": "甲", "decimalEnclosedCircle": "①",
    "decimalEnclosedCircleChinese": "①",
}  # fmt: skip
_CHINESE_COUNTING = re.compile("(chinese|japanese|taiwanese)(Counting|Legal)|ideograph(Digital|Legal)")


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall("{*}style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._inherited: dict[tuple[str | None, str], Properties] = {}

    def name(self, style_id: str | None) -> str:
        """Word keeps the names of its own styles in English, whatever its language."""
        style = self._by_id.get(style_id)
        return ((None if style is None else value(style.find("{*}name"))) or style_id or "").lower()

    def properties(self, style_id: str | None, group: str) -> Properties:
        """The style's `rPr` or `pPr`, with what it inherits."""
        if (style_id, group) not in self._inherited:
            lineage: dict[Element, None] = {}
            style = self._by_id.get(style_id)
            while style is not None and style not in lineage:
                lineage[style] = None
                style = self._by_id.get(value(style.find("{*}basedOn")))
            self._inherited[style_id, group] = {
                name: each
                for style in reversed(lineage)
                for name, each in own_properties(style, group).items()
            }
        return self._inherited[style_id, group]


def own_properties(element: Element, group: str) -> Properties:
    found = {local_name(each): each for each in element.iterfind(f"{{*}}{group}/*")}
    if "numPr" in found:  # a list and a level in it are inherited apart
        found |= {local_name(each): each for each in found["numPr"]}
    return found


def is_on(switch: Element | None) -> bool:
    return switch is not None and value(switch) not in ("0", "false", "off")


class Lists:
    """Lists of one definition count on from each other, unless one of them starts anew."""

    def __init__(self, root: Element | None) -> None:
        definitions = [] if root is None else root.findall("{*}abstractNum")
        by_id = {attribute(each, "abstractNumId"): each for each in definitions}
        by_style = {value(link): each for each in definitions for link in each.iterfind("{*}styleLink")}
        counters: defaultdict[Element, ListCounter] = defaultdict(ListCounter)
        self._lists: dict[str | None, tuple[ListCounter, dict[int, Level]]] = {}
        self._new_starts: dict[tuple[str | None, int], int] = {}
        self._style_levels: dict[tuple[str | None, str | None], int] = {}
        for element in () if root is None else root.iterfind("{*}num"):
            if (definition := by_id.get(value(element.find("{*}abstractNumId")))) is not None:
                definition = by_style.get(value(definition.find("{*}numStyleLink")), definition)
                list_id = attribute(element, "numId")
                self._lists[list_id] = counters[definition], self._levels(list_id, definition, element)

    def _levels(self, list_id: str | None, definition: Element, overrides: Element) -> dict[int, Level]:
        levels = {}
        for element in (*definition.iter("{*}lvl"), *overrides.iter("{*}lvl")):
            levels[_depth(element)] = _level(element)
            for style in element.iterfind("{*}pStyle"):
                self._style_levels[list_id, value(style)] = _depth(element)
        for override in overrides.iterfind("{*}lvlOverride"):
            depth, start = _depth(override), value(override.find("{*}startOverride"))
            if start and depth in levels:
                levels[depth] = replace(levels[depth], start=int(start))
                self._new_starts[list_id, depth] = int(start)
        return levels

    def next_item(self, properties: Properties, style_id: str | None) -> tuple[int, str]:
        """The paragraph's level and label. The level is 0 outside a list."""
        list_id, stated = value(properties.get("numId")), value(properties.get("ilvl"))
        if list_id not in self._lists:
            return 0, ""
        counter, levels = self._lists[list_id]
        depth = min(int(stated) + 1, 9) if stated else self._style_levels.get((list_id, style_id), 1)
        if (start := self._new_starts.pop((list_id, depth), None)) is not None:
            counter.restart(depth, start)
        return depth, counter.next_label(depth, levels)


def _depth(element: Element) -> int:
    return int(attribute(element, "ilvl") or 0) + 1


def _level(element: Element) -> Level:
    numerals = value(element.find(".//{*}numFmt")) or ""
    return Level(
        template="" if numerals == "bullet" else value(element.find("{*}lvlText")) or "",
        first_numeral="一" if _CHINESE_COUNTING.match(numerals) else _FIRST_NUMERALS.get(numerals, "1"),
        start=int(value(element.find("{*}start")) or 0),
        is_legal=is_on(element.find("{*}isLgl")),
        restarts=value(element.find("{*}lvlRestart")) != "0",
    )
