"""The criteria options, laid over a settings file."""

from pathlib import Path
from typing import Any

from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.criteria_file import read_settings
from aligner.validation import validated

_SWITCHES = {"on": True, "true": True, "off": False, "false": False}


def criteria_from(
    settings: Path | None,
    weights: str | None,
    threshold: float | None,
    rules: list[str] | None,
    bleu_model: str | None = None,
    fast: bool = False,
) -> Criteria:
    fields = (read_settings(settings) if settings else Criteria()).model_dump()
    if threshold is not None:
        fields["threshold"] = threshold
    if bleu_model:
        fields["bleu_model"] = bleu_model
    fields["fast"] |= fast
    for part in weights.split(",") if weights else ():
        name, value = _assignment(part, "--weights takes named weights, such as bleu=0.7,cosine=0.9")
        fields["weights"][name] = value
    for change in rules or ():
        _change_rule(fields["rules"], *_assignment(change, "--rule takes CODE=off or CODE.PARAMETER=VALUE"))
    return validated(Criteria, fields)


def _assignment(text: str, usage: str) -> tuple[str, str]:
    name, equals, value = text.lower().partition("=")
    if not equals:
        raise InputError(f"{usage}, not {text!r}")
    return name.strip().replace("-", "_"), value.strip()


def _change_rule(rules: dict[str, Any], name: str, value: str) -> None:
    code, _, parameter = name.partition(".")
    if parameter:
        earlier = rules.get(code)
        rules[code] = (earlier if isinstance(earlier, dict) else {}) | {parameter: value}
    elif value in _SWITCHES:
        rules |= dict.fromkeys(rules if code == "all" else [code], _SWITCHES[value])
    else:
        raise InputError(f"--rule {code} takes on or off, not {value!r}")
