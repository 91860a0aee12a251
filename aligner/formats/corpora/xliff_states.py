"""What the states of XLIFF, Trados and memoQ say against a segment's translation."""

from aligner.formats.corpora.xliff_segments import Segment
from aligner.formats.streams import xml

NEEDS_REVIEW = "needs-review-translation"

_MEMOQ_CONFIRMED = {"ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"}
_MEMOQ_SUGGESTED = {"MachineTranslated", "AssembledFromFragments"}
_SUGGESTIONS = {"mt-suggestion", "leveraged-mt", "fuzzy-match"}
_TRADOS_SUGGESTIONS = {"mt", "nmt", "amt", "tm"}
_DONE = {"translated", "reviewed", "signed-off", "final"}


def is_refused(unit: xml.Element, segment: Segment) -> bool:
    """Whether a reviewer rejected it."""
    states = _states(unit, segment)
    names = ("conf", "{MQXliff}status", "state-qualifier", "state")
    return any(states.get(name, "").lower().removeprefix("x-").startswith("rejected") for name in names)


def is_unconfirmed(unit: xml.Element, segment: Segment) -> bool:
    """Whether it waits for a review, or is a program's suggestion that nobody has confirmed."""
    states = _states(unit, segment)
    if states.get("approved") == "yes" or states.get("{MQXliff}status") in _MEMOQ_CONFIRMED:
        return False
    if "conf" in states or "origin" in states:  # Trados keeps a state for each segment
        is_suggested = states.get("origin") in _TRADOS_SUGGESTIONS and states.get("percent") != "100"
        return is_suggested and states.get("conf", "Draft") in ("Draft", "Unspecified")
    return states.get("state") not in _DONE and (
        states.get("state", "").startswith("needs-")
        or states.get("subState", "").endswith(NEEDS_REVIEW)
        or states.get("state-qualifier") in _SUGGESTIONS
        or states.get("{MQXliff}status") in _MEMOQ_SUGGESTED
    )


def _states(unit: xml.Element, segment: Segment) -> dict[str, str]:
    """The attributes of the unit, of its target and of the segment."""
    own = (each for each in segment.elements if xml.local_name(each) in ("seg", "segment"))
    holders = (unit, *unit.iterfind("{*}target"), *own)
    return {str(name): str(value) for holder in holders for name, value in holder.items()}
