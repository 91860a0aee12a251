"""Aligning or mining a job's uploads, here or on a cluster."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from aligner.alignment.align import align
from aligner.alignment.document import Text, texts_of
from aligner.alignment.files import FileOptions, read_sides
from aligner.alignment.options import AlignOptions
from aligner.alignment.results import Alignment
from aligner.errors import InputError
from aligner.jobs.options import DocumentOptions
from aligner.jobs.store import StoredJob
from aligner.jobs.uploads import naming
from aligner.runtime import cluster
from aligner.runtime.paths import StrPath
from aligner.runtime.progress import Progress, silent


def align_uploads(job: StoredJob, ray: str | None, progress: Progress) -> Alignment:
    if ray is None:
        return _align(job, job.paths(), progress)
    progress("Aligning on the cluster", 0, None)
    return cluster.call(partial(_align_copies, job, [path.read_bytes() for path in job.paths()]), ray)


def _align_copies(job: StoredJob, contents: list[bytes]) -> Alignment:
    """On a node, which cannot see the job's folder."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, Path(upload.path).name) for upload in job.files]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        with naming(paths, (upload.name for upload in job.files)):
            return _align(job, paths, silent)


def _align(job: StoredJob, paths: list[Path], progress: Progress) -> Alignment:
    given, options = job.options_as(DocumentOptions), job.options_as(AlignOptions)

    def read(path: StrPath) -> Text:
        text = FileOptions(lines=given.lines, encoding=given.encoding).read(path)
        if not any(map(str.strip, texts_of(text))):
            raise InputError(f"{path} holds no text")
        return text

    source, target, langs = read_sides(paths, read, options)
    return align(source, target, options, source_lang=langs[0], target_lang=langs[1], progress=progress)
