"""What the objections of the cheap rules say about a pair's quality."""

from collections.abc import Iterable

# The share of good pairs among those that each rule rejects in the tuning crawls, where it rejects enough.
_GOOD_SHARES = {"empty": 0.0, "numbers": 0.04, "wrong_language": 0.05, "garbled": 0.05, "untranslated": 0.2}
_USUAL_GOOD_SHARE = 0.1
_NOT_ABOUT_QUALITY = ("too_long", "wrong_script", "glossary", "test_overlap")


def quality_despite(reasons: Iterable[str], measured: float | None) -> float | None:
    """The lowest that the evidence allows. None where there is none."""
    shares = [_GOOD_SHARES.get(code, _USUAL_GOOD_SHARE) for code in reasons if code not in _NOT_ABOUT_QUALITY]
    return min(shares if measured is None else [*shares, round(measured, 4)], default=None)
