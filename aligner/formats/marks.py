"""The verdict that a file holds on a pair, as we write it and as a spreadsheet saves it again."""

import re

VERDICT_FIELDS = ("accepted", "reasons")

BOOLEANS = dict.fromkeys(("true", "yes", "1", "1.0"), True) | dict.fromkeys(
    ("false", "no", "0", "0.0"), False
)
_REASON_CODES = re.compile(r"[a-z_]+(?:[,;] ?[a-z_]+)*")


def marked_verdict(accepted: str, reasons: str) -> bool | None:
    """`accepted` decides, so that a user can overrule the filter. A rejected file has only `reasons`."""
    verdict = BOOLEANS.get(accepted.strip().lower())
    return False if verdict is None and _REASON_CODES.fullmatch(reasons.strip()) else verdict
