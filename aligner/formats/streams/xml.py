"""What TMX and XLIFF share: streaming units out of their envelope and back in, and text with inline codes."""

import codecs
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO, Any

from langcodes import Language
from lxml import etree

from aligner.errors import InputError
from aligner.formats.streams.reading import choose_encoding

Element = etree._Element

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
SAFE_PARSING: dict[str, Any] = {"resolve_entities": False, "no_network": True, "load_dtd": False}

_CHUNK_BYTES = 1 << 15
# .NET declares UTF-16 for XML that it built in memory, however that is saved.
_FALSE_UTF_16 = re.compile(rb"(\xef\xbb\xbf)?<\?xml[^>]*utf-16", re.IGNORECASE)
_PARSER = etree.XMLParser(**SAFE_PARSING)


@dataclass(eq=False, slots=True)
class Container:
    """An element around units, such as <body>, <file> or <group>."""

    name: str
    attributes: dict[str, str]
    start_tag: bytes
    declarations: list[bytes]  # of the namespaces in scope
    number: int = 0  # its place in the file
    parent: "Container | None" = None
    # Its children that hold no unit (a header, notes, a skeleton), each with its place in the file.
    others: list[tuple[int, bytes]] = field(default_factory=list)

    def lineage(self) -> list["Container"]:
        return [*(self.parent.lineage() if self.parent else []), self]

    @property
    def end_tag(self) -> bytes:
        return b"</" + self.start_tag[1:-1].split()[0] + b">"

    def serialize(self) -> bytes:
        """The whole of a container that holds no unit."""
        others = (_without_declarations(other, self) for _, other in self.others)
        return b"\n".join([self.start_tag, *others, self.end_tag])


@dataclass(frozen=True, slots=True)
class Unit:
    """Kept as bytes, so that it holds no parser's tree alive."""

    xml: bytes
    container: Container
    number: int

    def parse(self) -> Element:
        return etree.fromstring(self.xml, _PARSER)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def sibling_tag(element: Element, name: str) -> str:
    """A tag in the element's own namespace."""
    return element.tag.removesuffix(local_name(element)) + name


def make_container(element: Element, parent: Container | None = None, number: int = 0) -> Container:
    nsmap: Any = element.nsmap
    attributes = {str(key): str(value) for key, value in element.attrib.items()}
    empty = etree.tostring(etree.Element(element.tag, attributes, nsmap), encoding="utf-8")
    declarations = re.findall(rb' xmlns(?::[^=\s]+)?="[^"]*"', empty)
    start_tag = _without_declarations(empty[:-2] + b">", parent)
    return Container(local_name(element), attributes, start_tag, declarations, number, parent)


def serialize(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", with_tail=False)


def _without_declarations(xml: bytes, parent: Container | None) -> bytes:
    """lxml repeats on each fragment the namespaces that its parent has declared already."""
    if not (parent and parent.declarations):
        return xml
    start, bracket, rest = xml.partition(b">")
    for declaration in parent.declarations:
        start = start.replace(declaration, b"", 1)
    return start + bracket + rest


class UnitReader:
    """Yields each unit's element, valid until the next, and its lasting form.

    A unit that is not to be translated counts as part of the envelope, and is copied with it.
    """

    def __init__(
        self,
        name: str,
        root: str,
        containers: Collection[str],
        units: Collection[str],
        keeps_tree: bool = False,
    ) -> None:
        self._name, self._root, self._containers, self._units = name, root, containers, units
        self._keeps_tree = keeps_tree  # or what has been read is dropped, so that memory stays flat
        self.root: Element | None = None
        self.first_containers: dict[str, Container] = {}  # the first of each name

    def read(self, stream: IO[bytes], encoding: str | None) -> Iterator[tuple[Element, Unit]]:
        try:
            yield from self._walk(_events(stream, encoding))
        except SyntaxError as error:  # lxml's errors are of this class too
            cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
            raise InputError(f"{self._name}, line {error.lineno or 1}: malformed XML: {cause}") from error
        except UnicodeError as error:
            raise InputError(f"{self._name} is not {encoding}: {error}") from error

    def _walk(self, events: Iterator[tuple[str, Element]]) -> Iterator[tuple[Element, Unit]]:
        container: Container | None = None
        depth = 0  # below the innermost container
        last_unit = -1
        for number, (event, element) in enumerate(events):
            if event == "start":
                if container is None:
                    self._check_root(element)
                    self.root = element
                if depth == 0 and (container is None or local_name(element) in self._containers):
                    container = make_container(element, container, number)
                    self.first_containers.setdefault(container.name, container)
                else:
                    depth += 1
                continue
            assert container is not None
            if depth > 1:
                depth -= 1
                continue
            if depth == 0:
                if container.parent and last_unit < container.number:
                    container.parent.others.append((container.number, container.serialize()))
                container = container.parent
            else:
                depth = 0
                for entity in element.iter(etree.Entity):
                    raise InputError(
                        f"{self._name}, line {element.sourceline}: {entity.text} is not expanded"
                    )
                if local_name(element) in self._units and _is_translatable(element):
                    last_unit = number
                    yield element, Unit(serialize(element), container, number)
                else:
                    container.others.append((number, serialize(element)))
            if not self._keeps_tree and (parent := element.getparent()) is not None:
                while element.getprevious() is not None:
                    del parent[0]

    def _check_root(self, root: Element) -> None:
        if local_name(root) != self._root:
            raise InputError(f"{self._name} is not {self._root.upper()}: its root is <{local_name(root)}>")
        refuse_entities(root, self._name)


def _is_translatable(unit: Element) -> bool:
    """The nearest `translate` attribute decides."""
    given = (outer.get("translate") for outer in (unit, *unit.iterancestors()))
    return next(filter(None, given), "yes") != "no"


def refuse_entities(root: Element, name: str) -> None:
    """In an attribute, lxml would expand one whatever its settings."""
    dtd: Any = root.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise entities_error(name)


def entities_error(name: str) -> InputError:
    return InputError(f"{name} declares XML entities, which are never expanded; write them out")


def _events(stream: IO[bytes], encoding: str | None) -> Iterator[Any]:
    chunk = stream.read(_CHUNK_BYTES)
    if not encoding and _FALSE_UTF_16.match(chunk):
        encoding = "utf-8"
    decoder = codecs.getincrementaldecoder(choose_encoding(b"", encoding))() if encoding else None
    parser: Any = etree.XMLPullParser(("start", "end"), encoding="utf-8" if decoder else None, **SAFE_PARSING)
    while chunk:
        parser.feed(decoder.decode(chunk).encode() if decoder else chunk)
        # With entities off, lxml stops at an undefined one without raising.
        for error in parser.feed_error_log.filter_from_fatals():
            raise SyntaxError(error.message, (None, error.line, error.column, None))
        yield from parser.read_events()
        chunk = stream.read(_CHUNK_BYTES)
    parser.close()
    yield from parser.read_events()


class UnitWriter:
    """Writes units inside the containers that they came from. A container with no unit left is dropped."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._write = stream.write
        self._open: list[Container] = []
        self._others_written: list[int] = []
        self.is_empty = True
        self._write(b'<?xml version="1.0" encoding="UTF-8"?>\n')

    def add(self, xml: bytes, container: Container, number: float = float("inf")) -> None:
        self.enter(container)
        self._write_others(number)
        self._write(_without_declarations(xml, container) + b"\n")
        self.is_empty = False

    def enter(self, container: Container) -> None:
        if self._open and self._open[-1].number == container.number:
            return
        lineage = container.lineage()
        numbers = {outer.number for outer in lineage}
        while self._open and self._open[-1].number not in numbers:
            self._leave()
        for inner in lineage[len(self._open) :]:
            if self._open:
                self._write_others(inner.number)
            self._write(inner.start_tag + b"\n")
            self._open.append(inner)
            self._others_written.append(0)

    def close(self) -> None:
        while self._open:
            self._leave()

    def _leave(self) -> None:
        self._write_others(float("inf"))
        self._others_written.pop()
        self._write(self._open.pop().end_tag + b"\n")

    def _write_others(self, before: float) -> None:
        container, done = self._open[-1], self._others_written
        while done[-1] < len(container.others) and container.others[done[-1]][0] <= before:
            number, other = container.others[done[-1]]
            if number < before:  # or it is the container that is being entered
                self._write(_without_declarations(other, container) + b"\n")
            done[-1] += 1


@lru_cache(maxsize=1024)
def language_tag(code: str) -> str:
    """As BCP 47 spells it, since CAT tools refuse anything else: `zh_cn` -> `zh-CN`, `deu` -> `de`."""
    # Normalizing a two-letter code could exchange it for another, as `tl` for `fil`.
    return Language.get(code.strip(), normalize=code.strip()[2:3].isalpha()).to_tag()
