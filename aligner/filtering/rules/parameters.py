"""Which rules judge a pair, and with what parameters. Each field of `Rules` is a reason code."""

import hashlib
import json
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar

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

if TYPE_CHECKING:
    from aligner.filtering.rules.meaning.terms import RequiredTerms

# Settings from version 0.1.0 turn all rules off by naming each of these.
_FIRST_RULES = (
    "empty", "too_long", "length_mismatch", "untranslated", "wrong_language", "garbled", "markup",
    "repetition", "numbers", "duplicate", "near_duplicate", "test_overlap", "incomplete",
)  # fmt: skip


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


class Terms(Rule):
    terms: tuple[tuple[str, str], ...] = Field(
        default=(), description="Source terms and their required translations, as pairs or as one object"
    )

    @field_validator("terms", mode="before", json_schema_input_type=dict[str, str] | list[tuple[str, str]])
    @classmethod
    def _as_pairs(cls, terms: Any) -> Any:
        if isinstance(terms, list | tuple):
            return [
                (each.get("source"), each.get("target")) if isinstance(each, dict) else each for each in terms
            ]
        return list(terms.items()) if isinstance(terms, dict) else terms

    @model_validator(mode="after")
    def _are_usable(self) -> Self:
        if self.terms:
            _ = self.required
        return self

    @cached_property
    def required(self) -> "RequiredTerms":
        from aligner.filtering.rules.meaning.terms import RequiredTerms  # slow to import, and seldom used

        return RequiredTerms(self.terms)


class Negation(Rule):
    min_probability: float = Field(
        default=0.5, ge=0, le=1, description="Reject if the negation is less likely than this to belong"
    )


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
    units: _Switch[Rule] = _on(Rule(), "A number has another unit")
    signs: _Switch[Rule] = _on(Rule(), "A number has another sign")
    opposite: _Switch[Rule] = _on(Rule(), "A word is translated by its opposite")
    placeholders: _Switch[Rule] = _on(Rule(), "The placeholders differ in name, type or order")
    tags: _Switch[Rule] = _on(Rule(), "The tags differ")
    addresses: _Switch[Rule] = _on(Rule(), "A URL or an e-mail address differs")
    wrong_script: _Switch[Rule] = Field(default=False, description="Chinese is in the other script")
    glossary: _Switch[Terms] = _on(Terms(), "One of the given terms is not translated as required")
    duplicate: _Switch[Rule] = _on(Rule(), "The same pair came earlier")
    near_duplicate: _Switch[Rule] = _on(Rule(), "The pair came earlier, but for case, spacing or punctuation")
    test_overlap: _Switch[HeldOut] = _on(HeldOut(), "A side is one of the given sentences")
    incomplete: _Switch[Incomplete] = _on(Incomplete(), "One side is cut off or padded")
    negation: _Switch[Negation] = _on(Negation(), "One side has a negation that the other lacks")

    @model_validator(mode="before")
    @classmethod
    def _all_on_or_off(cls, value: Any) -> Any:
        if value is False or value == dict.fromkeys(_FIRST_RULES, False):
            return dict.fromkeys(cls.model_fields, False)
        return {} if value is True else value

    @field_validator("*", mode="wrap")
    @classmethod
    def _on_or_off(cls, value: Any, _: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        # Validated here, so that an error names the parameter and not each member of the union.
        if value is False:
            return False
        default = cls.model_fields[str(info.field_name)].default or Rule()
        return default if value is True else type(default).model_validate(value)

    def signature(self) -> str:
        """The settings that differ from the defaults, such as `too_long(max_characters=500),-numbers`."""
        if not any(rule for _, rule in self):
            return "none"
        changed = [(code, rule) for code, rule in self if rule != type(self).model_fields[code].default]
        named = (f"{code}({_describe(rule) or 'on'})" if rule else f"-{code}" for code, rule in changed)
        return ",".join(named) or "default"


def _describe(rule: Rule) -> str:
    if isinstance(rule, HeldOut | Terms):
        texts = rule.folded if isinstance(rule, HeldOut) else rule.terms
        return hashlib.sha256(json.dumps(sorted(texts)).encode()).hexdigest()[:16]
    return ",".join(f"{name}={value}" for name, value in rule.model_dump(exclude_defaults=True).items())
