"""What a caller is told about a job."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from aligner.training.results import DevLoss

Kind = Literal["align", "mine", "filter", "finetune", "translate"]
Ending = Literal["done", "failed", "cancelled"]


class JobProgress(BaseModel):
    stage: str
    done: int
    total: int | None


class JobError(BaseModel):
    code: str
    message: str
    fields: list[str] = Field(default=[], description="The options that are in doubt")


class Job(BaseModel):
    id: str
    kind: Kind
    status: Literal["queued", "running"] | Ending
    progress: JobProgress | None = Field(default=None, description="While it runs")
    curve: list[DevLoss] | None = Field(default=None, description="Fine-tuning: the dev loss so far")
    files: list[str]
    options: dict[str, Any] = Field(description="Those that were given")
    created: datetime
    error: JobError | None = None
    summary: dict[str, Any] | None = Field(default=None, description="Once it is done")
