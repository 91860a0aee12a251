"""What an OpenDocument text's styles say of a span, and how its lists and headings are numbered."""

import re

from aligner.formats.documents.office.document import attribute
from aligner.formats.documents.office.numbering import Level
from aligner.formats.streams.xml import Element, local_name

OUTLINE = "the outline"  # no style's name has a space
# Editors cut a sentence into spans over these, and a reader hardly sees them.
_UNSEEN_PROPERTIES = re.compile("rsid|language|country|script|-asian|-complex|letter-")


class Styles:
    def __init__(self, *roots: Element) -> None:
        """A later part's styles take the place of an earlier one's."""
        self._styles = {attribute(each, "name"): each for root in roots for each in root.iter("{*}style")}
        self._lineages: dict[str | None, list[Element]] = {}
        self._properties: dict[str | None, dict[str, str]] = {}
        self.lists = {
            OUTLINE if local_name(each) == "outline-style" else attribute(each, "name"): _levels(each)
            for root in roots
            for each in root.iter("{*}list-style", "{*}outline-style")
        }

    def lineage(self, name: str | None) -> list[Element]:
        """The style, and those that it inherits from."""
        if name not in self._lineages:
            found: dict[Element, None] = {}
            style = self._styles.get(name)
            while style is not None and style not in found:
                found[style] = None
                style = self._styles.get(attribute(style, "parent-style-name"))
            self._lineages[name] = list(found)
        return self._lineages[name]

    def setting(self, name: str | None, key: str) -> str | None:
        return next(
            (found for each in self.lineage(name) if (found := attribute(each, key)) is not None), None
        )

    def text_properties(self, name: str | None) -> dict[str, str]:
        if name not in self._properties:
            self._properties[name] = {
                short: str(setting)
                for style in reversed(self.lineage(name))
                for properties in style.iterfind("{*}text-properties")
                for key, setting in properties.items()
                if not _UNSEEN_PROPERTIES.search(short := str(key).rpartition("}")[2])
            }
        return self._properties[name]


def _levels(style: Element) -> dict[int, Level]:
    levels = {}
    for element in style.iter("{*}list-level-style-number", "{*}outline-level-style"):
        depth, numerals = int(attribute(element, "level") or 1), attribute(element, "num-format") or ""
        shown = range(max(depth - int(attribute(element, "display-levels") or 1), 0) + 1, depth + 1)
        numbers = ".".join(f"%{each}%" for each in shown[-10:]) if numerals else ""
        template = (
            f"{attribute(element, 'num-prefix') or ''}{numbers}{attribute(element, 'num-suffix') or ''}"
        )
        levels[depth] = Level(
            attribute(element, "num-list-format") or template,
            numerals.partition(",")[0],
            int(attribute(element, "start-value") or 1),
        )
    return levels
