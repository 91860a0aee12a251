"""Translating a file as a job."""

from collections import Counter
from pathlib import Path
from typing import Any

from aligner.errors import InputError
from aligner.jobs.options import TranslateJobOptions
from aligner.jobs.store import StoredJob
from aligner.runtime.paths import extension
from aligner.runtime.progress import Progress
from aligner.translation import pretranslation
from aligner.translation.documents.files import known_languages, translate_file, translated_extension
from aligner.translation.glossary import read_glossary

_SAMPLES = 20


def translate_job(job: StoredJob, progress: Progress) -> dict[str, Any]:
    options, [path] = job.options_as(TranslateJobOptions), job.paths()
    langs = known_languages(path, options.source_lang, options.target_lang, options.encoding)
    terms = [term for glossary in job.paths(job.glossary) for term in read_glossary(glossary, *langs)]
    result = translate_file(
        path, translated_path(job), **dict(options), max_matches=0, glossary=terms, progress=progress
    )
    may_be_complete = extension(path) in pretranslation.EXTENSIONS and path.stat().st_size > 0
    if not result.segments and not may_be_complete:
        raise InputError(f"{path} holds no text")
    return {
        "source_lang": result.source_lang,
        "target_lang": result.target_lang,
        "source_lang_detected": langs[0] is None,
        "model": result.model,
        "via": result.via,
        "segments": len(result.segments),
        "origins": Counter(segment.origin for segment in result.segments),
        "untranslated": len(result.untranslated),
        "untranslated_samples": result.untranslated[:_SAMPLES],
        "missing_terms": sorted({term.target for each in result.segments for term in each.missing_terms}),
        "warnings": result.warnings,
    }


def translated_path(job: StoredJob) -> Path:
    """With `lines`, the translation is a line of plain text for each line."""
    suffix = ".txt" if job.reading.get("lines") else translated_extension(job.paths()[0])
    return job.folder / f"translated{suffix}"
