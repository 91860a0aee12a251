"""Which rules judge a pair, and with what parameters. Each field of `Rules` is a reason code."""

import hashlib
import json
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from aligner.text.languages.checking import MIN_PROBABILITY, MIN_WORDS
from aligner.text.normalization import fold
from aligner.validation import Options


class Rule(Options):
    """A rule that is on."""


class TooLong(Rule):
    max_characters: int = Field(default=10_000, ge=1, description="The most characters on either side")


class LengthMismatch(Rule):
    max_ratio: float = Field(default=3.0, ge=1, description="Longer side over shorter, adjusted for script")
    slack: int = Field(default=15, ge=0, description="Added to the shorter side, as short texts vary more")


class Untranslated(Rule):
    min_overlap: float = Field(
        default=0.7, gt=0, le=1, description="The share of one side's words that the other repeats"
    )


class WrongLanguage(Rule):
    min_probability: float = Field(
        default=MIN_PROBABILITY,
        ge=0,
        le=1,
        description="Reject only if the declared language is less likely than this",
    )
    min_words: int = Field(
        default=MIN_WORDS, ge=1, description="A side with fewer words, names aside, is not judged"
    )


class Markup(Rule):
    max_share: float = Field(
        default=0.6, ge=0, le=1, description="The most of a side that is tags or symbols"
    )


class Repetition(Rule):
    min_repeats: int = Field(default=4, ge=2, description="How many times in a row a word or phrase stands")


class HeldOut(Rule):
    sentences: tuple[str, ...] = Field(default=(), description="The test set's sentences, in either language")

    @cached_property
    def folded(self) -> frozenset[str]:
        return frozenset(map(fold, self.sentences)) - {""}


class Incomplete(Rule):
    min_probability: float = Field(
        default=0.5, ge=0, le=1, description="Reject if the pair is less likely than this to be complete"
    )


def _with_true(schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
    return {"anyOf": [{"type": "boolean"}, handler(schema)["anyOf"][0]]}


_R = TypeVar("_R", bound=Rule)
# `true` is accepted too, and stored as the rule's defaults.
_Switch = Annotated[_R | Literal[False], GetPydanticSchema(get_pydantic_json_schema=_with_true)]


def _on(rule: Rule, description: str) -> Any:
    return Field(default=rule, description=description)


class Rules(Options):
    """Each rule is `false`, `true` or an object of its parameters. `false` for the whole turns all off."""

    empty: _Switch[Rule] = _on(Rule(), "A side is blank")
    too_long: _Switch[TooLong] = _on(TooLong(), "A side is far longer than a sentence")
    length_mismatch: _Switch[LengthMismatch] = _on(LengthMismatch(), "One side is much the longer")
    untranslated: _Switch[Untranslated] = _on(Untranslated(), "One side is a copy of the other, or nearly")
    wrong_language: _Switch[WrongLanguage] = _on(WrongLanguage(), "A side is clearly in another language")
    garbled: _Switch[Rule] = _on(Rule(), "A side was decoded wrongly, or holds control characters")
    markup: _Switch[Markup] = _on(Markup(), "A side is mostly markup or symbols")
    repetition: _Switch[Repetition] = _on(Repetition(), "One side loops, and the other does not")
    numbers: _Switch[Rule] = _on(Rule(), "The sides' numbers disagree")
    duplicate: _Switch[Rule] = _on(Rule(), "The same pair came earlier")
    near_duplicate: _Switch[Rule] = _on(Rule(), "The pair came earlier, but for case, spacing or punctuation")
    test_overlap: _Switch[HeldOut] = _on(HeldOut(), "A side is one of the given sentences")
    incomplete: _Switch[Incomplete] = _on(Incomplete(), "One side is cut off or padded")

    @model_validator(mode="before")
    @classmethod
    def _all_on_or_off(cls, value: Any) -> Any:
        return dict.fromkeys(cls.model_fields, value) if isinstance(value, bool) else value

    @field_validator("*", mode="wrap")
    @classmethod
    def _on_or_off(cls, value: Any, _: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        # Validated here, so that an error names the parameter and not each member of the union.
        if value is False:
            return False
        default = cls.model_fields[str(info.field_name)].default
        return default if value is True else type(default).model_validate(value)

    def signature(self) -> str:
        """The settings that differ from the defaults, such as `too_long(max_characters=500),-numbers`."""
        if not any(rule for _, rule in self):
            return "none"
        changed = [(code, rule) for code, rule in self if rule != type(self).model_fields[code].default]
        return (
            ",".join(f"{code}({_describe(rule)})" if rule else f"-{code}" for code, rule in changed)
            or "default"
        )


def _describe(rule: Rule) -> str:
    if isinstance(rule, HeldOut):
        return hashlib.sha256(json.dumps(sorted(rule.folded)).encode()).hexdigest()[:16]
    return ",".join(f"{name}={value}" for name, value in rule.model_dump(exclude_defaults=True).items())
