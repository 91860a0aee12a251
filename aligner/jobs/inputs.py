"""A job's uploads, as the library takes them."""

from contextlib import AbstractContextManager

from aligner.formats.corpus_input import CorpusInput
from aligner.jobs.options import CorpusOptions
from aligner.jobs.store import StoredJob, Upload
from aligner.jobs.uploads import naming


def corpus_of(job: StoredJob, uploads: list[Upload] | None = None) -> CorpusInput:
    given = job.options_as(CorpusOptions)
    langs = given.source_lang, given.target_lang
    if uploads is None and "job" in job.options:  # the options of reading are then for the dev set alone
        return CorpusInput(job.paths(), *langs)
    return CorpusInput(
        job.paths(uploads),
        *langs,
        given.encoding,
        given.input_format,
        given.columns,
        repair=job.reading.get("repair", False),
    )


def naming_uploads(job: StoredJob) -> AbstractContextManager[None]:
    uploads = job.files + job.dev + job.glossary
    return naming(job.paths(uploads), [upload.name for upload in uploads])
