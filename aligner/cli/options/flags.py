"""Expanding a command's parameters of the library's types into flags, and building them from the flags again.

`criteria: aligner.Criteria` gives a command a flag for each field, with the field's description as its help.
"""

from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel
from typer import Option

from aligner.cli.options.common import Subset
from aligner.cli.options.corpus import corpus_input, corpus_output
from aligner.cli.options.criteria import criteria_fields
from aligner.cli.options.files import guard
from aligner.filtering.criteria import Criteria
from aligner.validation import validated

Flags = dict[str, Parameter]
Build = Callable[..., object]

# The types that are no pydantic models have a function whose parameters are their flags.
_BUILDERS: dict[str, Build] = {"CorpusInput": corpus_input, "CorpusOutput": corpus_output}


def expanded(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer needs it, with a parameter for each flag. Flags of one name are one flag."""
    parts = {name: _expand(parameter) for name, parameter in _parameters(command).items()}
    flags = {name: flag for part, _ in parts.values() for name, flag in part.items()}

    def run(**values: Any) -> None:
        guard(flags, values)
        command(**{name: build(**_among(values, part)) for name, (part, build) in parts.items()})

    run.__dict__["__signature__"] = Signature(list(flags.values()))
    return run


def _expand(parameter: Parameter) -> tuple[Flags, Build]:
    hint = parameter.annotation
    kind, *marks = get_args(hint) if get_origin(hint) is Annotated else [hint]
    subset = next((mark for mark in marks if isinstance(mark, Subset)), Subset())
    if build := _BUILDERS.get(getattr(kind, "__name__", "")):
        flags = _parameters(build)
    elif hasattr(kind, "model_fields"):
        flags, build = _expand_model(kind, subset.defaults)
    else:
        return {parameter.name: parameter}, lambda **values: values[parameter.name]
    return {name: flag for name, flag in flags.items() if name in subset}, build


def _expand_model(model: type[BaseModel], defaults: Mapping[str, str]) -> tuple[Flags, Build]:
    parsed = _parameters(criteria_fields) if issubclass(model, Criteria) else {}
    plain = {
        name: _flag(model, name, defaults) for name in model.model_fields if name not in ("weights", "rules")
    }

    def build(**values: Any) -> BaseModel:
        typed = {name: value for name, value in _among(values, plain).items() if value is not None}
        return validated(model, criteria_fields(**_among(values, parsed)) | typed)

    return parsed | plain, build


def _flag(model: type[BaseModel], name: str, defaults: Mapping[str, str]) -> Parameter:
    """Its value is None unless it is typed, so that a settings file or the model's default stands."""
    field = model.model_fields[name]
    option = Option(
        help=field.description and f"{field.description.removesuffix('.')}.",
        show_default=defaults.get(name, False),
        rich_help_panel=_panel(model, name),
    )
    hint = Annotated[field.annotation | None, option]  # type: ignore[name-defined]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=hint)


def _panel(model: type[BaseModel], name: str) -> str | None:
    if name in Criteria.model_fields:
        return "Criteria"
    return "Training" if model.__name__ == "TrainingOptions" else None


def _parameters(function: Callable[..., object]) -> Flags:
    parameters = signature(function, eval_str=True).parameters
    return {name: each.replace(kind=Parameter.KEYWORD_ONLY) for name, each in parameters.items()}


def _among(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    return {name: values[name] for name in names if name in values}
