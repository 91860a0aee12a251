"""What a caller is told about a job."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

Kind = Literal["align", "mine", "filter", "finetune"]
Ending = Literal["done", "failed", "cancelled"]


class JobProgress(BaseModel):
    stage: str
    done: int
    total: int | None


class JobError(BaseModel):
    code: str
    message: str


class Job(BaseModel):
    id: str
    kind: Kind
    status: Literal["queued", "running"] | Ending
    progress: JobProgress | None = Field(default=None, description="While it runs")
    files: list[str]
    created: datetime
    error: JobError | None = None
    summary: dict[str, Any] | None = Field(default=None, description="Once it is done")
