"""Settings of jobs, read from ALIGNER_* variables."""

from pathlib import Path

from pydantic import Field

from aligner.runtime.settings import Settings


class JobSettings(Settings):
    worker: bool = Field(default=True, description="Whether the server runs jobs itself")
    max_queued_jobs: int = Field(default=100, ge=1, description="Jobs that wait or run")
    max_unpacked_bytes: int = Field(default=8_000_000_000, ge=1, description="Of each uploaded file")
    job_niceness: int = Field(default=10, ge=0, le=19, description="How far jobs yield to requests")

    @property
    def jobs(self) -> Path:
        return self.home.absolute() / "jobs"
