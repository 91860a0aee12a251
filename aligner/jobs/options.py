"""What a caller may set for each kind of job. No option is a path, and models are named from the registry."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from aligner.errors import InputError
from aligner.filtering.rules.parameters import Rules
from aligner.formats.streams.reading import choose_encoding
from aligner.jobs.schemas import Kind
from aligner.scoring.fused import Weights
from aligner.text.languages.codes import canonical
from aligner.training.options import TrainingOptions
from aligner.translation.models.registry import check_new_name, find
from aligner.validation import validated

_READING = {"lines", "encoding", "columns", "input_format"}


def _language(code: str) -> str:
    canonical(code)
    return code


_Language = Annotated[str, AfterValidator(_language)]
_ModelName = Annotated[str, AfterValidator(lambda name: find(name).name)]


class _Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    source_lang: _Language | None = None
    target_lang: _Language | None = None
    encoding: Annotated[str, AfterValidator(lambda name: choose_encoding(b"", name))] | None = None


class _Judged(_Options):
    weights: Weights | None = None
    threshold: float | None = Field(default=None, ge=0)
    rules: Rules | None = None
    bleu_model: _ModelName | None = None
    fast: bool = False


class _OfCorpus(_Options):
    columns: list[str | int] | None = Field(default=None, min_length=2, max_length=2)
    input_format: Literal["tsv", "csv", "jsonl", "xlsx", "tmx", "xliff"] | None = None


class MineOptions(_Judged):
    lines: bool = False


class AlignOptions(MineOptions):
    method: Literal["learned", "fusion"] | None = None


class FilterOptions(_Judged, _OfCorpus):
    pass


class FinetuneOptions(_OfCorpus, TrainingOptions):
    name: str
    base: _ModelName | None = None
    include_rejected: bool = False
    promote: bool = False
    overwrite: bool = False

    @model_validator(mode="after")
    def _name_is_free(self) -> Self:
        check_new_name(self.name, overwrite=self.overwrite)
        return self


_MODELS: dict[Kind, type[_Options]] = {
    "align": AlignOptions,
    "mine": MineOptions,
    "filter": FilterOptions,
    "finetune": FinetuneOptions,
}


def checked_options(kind: Kind, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """From a JSON object: the options of the work, and those of reading its files."""
    try:
        given = json.loads(text.strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"options is not JSON: {error}") from None
    if not isinstance(given, dict):
        raise InputError('options must be a JSON object, such as {"source_lang": "en"}')
    checked = validated(_MODELS[kind], given)
    # The given values are kept, since a rule that is on with its defaults has no other short form.
    options = {name: getattr(checked, name) for name, value in given.items() if value is not None}
    options |= {name: given[name] for name in ("weights", "rules") if name in options}
    reading = {name: options.pop(name) for name in _READING if name in options}
    return options | ({"mode": "mine"} if kind == "mine" else {}), reading
