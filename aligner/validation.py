"""Callers' options into validated models, with errors that name the option."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from aligner.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

_PROBLEMS_NAMED = 5


class Options(BaseModel):
    """What a caller sets. A misspelt option is refused, and not ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def changed(model: type[Model], base: BaseModel | None, changes: Mapping[str, object]) -> Model:
    """The model's fields as `base` has them, under a caller's keyword arguments. None changes nothing."""
    fields = {name: value for name, value in base or () if name in model.model_fields}
    return validated(model, fields | {name: value for name, value in changes.items() if value is not None})


def validated(model: type[Model], value: object) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        fields = fields_of(problem["loc"] for problem in error.errors())
        raise InputError(describe_problems(error.errors()), fields=fields) from None


def fields_of(places: Iterable[Sequence[int | str]]) -> list[str]:
    """The top-level fields in which pydantic found problems."""
    return [*dict.fromkeys(str(place[0]) for place in places if place)][:_PROBLEMS_NAMED]


def check_name(name: str, of: str) -> None:
    """A name that a user gives to something stored."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InputError(
            f"A {of}'s name is 1 to 64 letters, digits, dots, dashes and underscores, not {name[:80]!r}",
            fields=["name"],
        )


def describe_problems(problems: Iterable[Mapping[str, Any]]) -> str:
    """pydantic's errors as one line, without the input that they would quote."""
    lines = [
        ": ".join(
            filter(None, [".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")])
        )
        for problem in problems
    ]
    return "; ".join(lines[:_PROBLEMS_NAMED])
