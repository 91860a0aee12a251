"""A job's uploads and options, as the library takes them."""

from contextlib import AbstractContextManager

from aligner.filtering.criteria import Criteria
from aligner.formats.corpus_input import CorpusInput
from aligner.jobs.store import StoredJob, Upload
from aligner.jobs.uploads import naming


def corpus_of(job: StoredJob, uploads: list[Upload] | None = None) -> CorpusInput:
    return CorpusInput(
        job.paths(uploads),
        job.options.get("source_lang"),
        job.options.get("target_lang"),
        job.reading.get("encoding"),
        job.reading.get("input_format"),
        job.reading.get("columns"),
    )


def criteria_of(job: StoredJob) -> Criteria:
    return Criteria.of(**{name: job.options.get(name) for name in Criteria.model_fields})


def naming_uploads(job: StoredJob) -> AbstractContextManager[None]:
    uploads = job.files + job.dev
    return naming(job.paths(uploads), [upload.name for upload in uploads])
