"""The criteria that need parsing: weights and rules, laid over a settings file."""

from typing import Annotated, Any

from typer import Option

from aligner.cli.options.common import SettingsFile
from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.criteria_file import read_settings
from aligner.filtering.rules.parameters import Rules

_SWITCHES = {"on": True, "true": True, "off": False, "false": False}
_WEIGHTS = ",".join(f"{name}={weight}" for name, weight in Criteria().model_dump()["weights"].items())
_RULE_HELP = "Change a rule: numbers=off, too_long.max_characters=500, all=off. Repeatable."


def criteria_fields(
    settings: SettingsFile = None,
    weights: Annotated[str | None, Option(show_default=_WEIGHTS, rich_help_panel="Criteria")] = None,
    rule: Annotated[list[str] | None, Option(help=_RULE_HELP, rich_help_panel="Criteria")] = None,
) -> dict[str, Any]:
    """Only the fields that the flags set: a settings file sets them all."""
    fields = read_settings(settings).model_dump() if settings else {}
    for part in weights.split(",") if weights else ():
        name, value = _assignment(part, "--weights takes named weights, such as bleu=0.7,cosine=0.9")
        fields.setdefault("weights", {})[name] = value
    for change in rule or ():
        rules = fields.setdefault("rules", Criteria().rules.model_dump())
        _change_rule(rules, *_assignment(change, "--rule takes CODE=off or CODE.PARAMETER=VALUE"))
    return fields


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
    elif value not in _SWITCHES:
        raise InputError(f"--rule {code} takes on or off, not {value!r}")
    elif code == "all":
        rules |= Rules.model_validate(_SWITCHES[value]).model_dump()
    else:
        rules[code] = _SWITCHES[value]
