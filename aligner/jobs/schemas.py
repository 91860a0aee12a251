"""What the service says about jobs."""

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


class Jobs(BaseModel):
    jobs: list[Job]


class Bar(BaseModel):
    low: float
    high: float
    passed_rules: int
    failed_rules: int


class Sample(BaseModel):
    index: int
    source: str
    target: str
    score: float | None
    accepted: bool
    reasons: list[str]


class FilterReport(BaseModel):
    threshold: float
    total: int
    accepted: int
    histogram: list[Bar] = Field(description="Of the pairs that have a score, whatever the threshold")
    reasons: dict[str, int]
    samples: list[Sample] = Field(description="Nearest the threshold on both sides, and for each reason")
