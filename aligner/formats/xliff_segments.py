"""Splitting an XLIFF 2 unit, some of whose segments are kept and some rejected."""

from aligner.formats import xml


def drop_segments(unit: xml.Element, dropped: list[xml.Element]) -> None:
    """Take segments out of an XLIFF 2 unit, and keep it valid: target order, and spans across segments."""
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


def remove_element(element: xml.Element) -> None:
    """Unlike lxml's `remove`, this keeps the text that follows."""
    parent, previous = element.getparent(), element.getprevious()
    assert parent is not None
    if previous is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        previous.tail = (previous.tail or "") + (element.tail or "")
    parent.remove(element)
