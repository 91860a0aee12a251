"""Callers' options into validated models, with errors that name the option."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from aligner.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

_PROBLEMS_NAMED = 5


def validated(model: type[Model], value: object) -> Model:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        raise InputError(describe_problems(error.errors())) from None


def check_name(name: str, of: str) -> None:
    """A name that a user gives to something stored."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InputError(
            f"A {of}'s name is 1 to 64 letters, digits, dots, dashes and underscores, not {name[:80]!r}"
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
