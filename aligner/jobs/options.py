"""What a caller may set for each kind of job. No option is a path, and models are named from the registry."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from aligner.alignment.options import MethodName
from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.formats.streams.reading import choose_encoding
from aligner.jobs.schemas import Kind
from aligner.text.languages.codes import canonical
from aligner.text.languages.names import TakesLanguageNames
from aligner.text.languages.resolving import LanguageCodes
from aligner.training.options import TrainingOptions
from aligner.translation.models.engine import DEFAULT_BEAM_SIZE, DEFAULT_MIN_CONFIDENCE, MAX_BEAM_SIZE
from aligner.translation.models.registry import check_new_name, find, is_open
from aligner.validation import Options, validated

_READING = {"lines", "encoding", "columns", "input_format", "repair"}


class _JobOptions(LanguageCodes, TakesLanguageNames):
    encoding: Annotated[str, AfterValidator(lambda name: choose_encoding(b"", name))] | None = None

    @field_validator("source_lang", "target_lang")
    @classmethod
    def _is_language(cls, code: str | None) -> str | None:
        if code is not None:
            canonical(code)
        return code

    @field_validator("bleu_model", "base", check_fields=False)
    @classmethod
    def _is_installed_or_listed(cls, name: str | None) -> str | None:
        """The library would take an unknown name for a folder's."""
        return None if name is None else find(name).name


class DocumentOptions(_JobOptions):
    lines: bool = False


class CorpusOptions(_JobOptions):
    columns: list[str | int] | None = Field(default=None, min_length=2, max_length=2)
    input_format: Literal["tsv", "csv", "jsonl", "xlsx", "tmx", "xliff", "po", "tbx"] | None = None


class MineJobOptions(DocumentOptions, Criteria):
    pass


class AlignJobOptions(MineJobOptions):
    method: MethodName | None = None


class FilterJobOptions(CorpusOptions, Criteria):
    repair: bool = False


class PairsOfJob(Options):
    """Which of a finished job's pairs to use. An alignment has its review's edits."""

    job: str | None = Field(default=None, description="The id of a finished align, mine or filter job")
    threshold: float | None = Field(default=None, ge=0, description="Filter jobs: cut at another score")
    min_confidence: float = Field(default=0, ge=0, le=1, description="Align and mine jobs")
    include_rejected: bool = Field(default=False, description="Also take the pairs that are rejected")

    @model_validator(mode="after")
    def _has_job_to_cut(self) -> Self:
        if self.job is None and (self.threshold is not None or self.min_confidence):
            raise ValueError("threshold and min_confidence choose among the pairs of a `job`")
        return self


class FinetuneJobOptions(CorpusOptions, TrainingOptions, PairsOfJob):
    name: str
    base: str | None = None
    promote: bool = False
    overwrite: bool = False


class TranslationChoices(Options):
    """What a request and a job both say about how to translate."""

    model: str | None = Field(
        default=None,
        description="A name from GET /models, or `auto` for the fine-tuned model that is nearest to the "
        "text's domain; the pair's default when left out",
    )
    beam_size: int = Field(default=DEFAULT_BEAM_SIZE, ge=1, le=MAX_BEAM_SIZE)
    min_confidence: float = Field(
        default=DEFAULT_MIN_CONFIDENCE,
        ge=0,
        le=1,
        description="A parallel student leaves a sentence to its teacher if it is less sure than this",
    )
    memory: bool | str | list[str] = Field(
        default=True, description="true for all memories, false for none, or names from GET /memories"
    )


class TranslateJobOptions(DocumentOptions, TranslationChoices):
    @field_validator("model")
    @classmethod
    def _is_a_model(cls, name: str | None) -> str | None:
        return name if name is None or is_open(name) else find(name).name


_MODELS: dict[Kind, type[_JobOptions]] = {
    "align": AlignJobOptions,
    "mine": MineJobOptions,
    "filter": FilterJobOptions,
    "finetune": FinetuneJobOptions,
    "translate": TranslateJobOptions,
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
    if isinstance(checked, FinetuneJobOptions):
        check_new_name(checked.name, overwrite=checked.overwrite)
    options = checked.model_dump(exclude_unset=True, exclude_none=True)
    reading = {name: options.pop(name) for name in _READING if name in options}
    return options | ({"mode": "mine"} if kind == "mine" else {}), reading
