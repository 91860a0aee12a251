"""What a caller can set about an alignment, whatever its documents."""

from typing import Literal

from pydantic import Field

from aligner.filtering.criteria import Criteria, CriteriaChanges
from aligner.text.languages.resolving import LanguageCodes

Mode = Literal["document", "mine"]
MethodName = Literal["learned", "fusion"]


class AlignChanges(CriteriaChanges, total=False):
    source_lang: str | None
    target_lang: str | None
    mode: Mode
    method: MethodName | None
    accepted_only: bool
    min_confidence: float


class AlignOptions(Criteria, LanguageCodes):
    mode: Mode = Field(default="document", description="`mine` is for comparable text in any order")
    method: MethodName | None = Field(
        default=None, description="By default `learned`, or `fusion` for an encoder with no fitted weights"
    )
    accepted_only: bool = Field(default=False, description="Leave out what the filter rejects")
    min_confidence: float = Field(
        default=0, ge=0, le=1, description="Leave out links that are less likely to be right"
    )
