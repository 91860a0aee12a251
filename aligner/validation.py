"""Callers' options into validated models, with errors that name the option."""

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


def describe_problems(problems: Iterable[Mapping[str, Any]]) -> str:
    """pydantic's errors as one line, without the input that they would quote."""
    lines = [
        ": ".join(
            filter(None, [".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")])
        )
        for problem in problems
    ]
    return "; ".join(lines[:_PROBLEMS_NAMED])
