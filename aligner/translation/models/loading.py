"""From a model's name to a model in memory, or to an error that says what to do."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from aligner.errors import AlignerError, ModelUnavailableError
from aligner.runtime.loaded_models import loaded
from aligner.runtime.model_cache import naming_damage, one_line
from aligner.runtime.progress import Progress
from aligner.translation.models.bands import Banded, bands_in
from aligner.translation.models.catalog import Model, catalog
from aligner.translation.models.conversion import TARGET_TOKENS, convert_once, converted_folder
from aligner.translation.models.engine import Engine, Translator
from aligner.translation.models.parallel import STUDENT, ParallelStudent

# The search ends once beam size times this many outputs are complete. A fine-tuned model is so sure of
# itself that its other beams are junk, which can all end before the right output does.
_FINE_TUNED_PATIENCE = 2


def open_folder(folder: Path, patience: int = 1) -> Translator:
    """A served folder's model, with any length bands or parallel student that it holds."""
    common, bands = Engine(folder, patience), bands_in(folder)
    with ThreadPoolExecutor() as pool:
        engines = dict(zip(bands, pool.map(partial(Engine, patience=patience), bands.values()), strict=True))
    translator: Translator = Banded(common, engines) if bands else common
    return ParallelStudent(folder / STUDENT, translator) if (folder / STUDENT).exists() else translator


def check_folder(folder: Path) -> None:
    """Call it in a child process, since a runtime may abort on weights that are not what they claim to be."""
    open_folder(folder)


def load(model: Model, progress: Progress, alternatives: Sequence[str]) -> Translator:
    folder = converted_folder(model)

    def start() -> Translator:
        try:
            convert_once(model, report)
            with nullcontext() if model.folder else naming_damage(folder):
                return open_folder(folder, _patience(model))
        except Exception as error:  # the hub's client, the converter and the runtime share no error class
            raise ModelUnavailableError(_advice(model, error, alternatives)) from error

    with _stopping_afterwards(progress) as report:
        return loaded(folder, start)


@contextmanager
def _stopping_afterwards(progress: Progress) -> Iterator[Progress]:
    """Put off a cancellation that `progress` raises until the block ends: others need the conversion."""
    stops: list[Exception] = []

    def report(stage: str, done: int, total: int | None) -> None:
        try:
            progress(stage, done, total)
        except Exception as stop:
            stops.append(stop)

    yield report
    if stops:
        raise stops[0]


def _patience(model: Model) -> int:
    """A student searches as its teacher did: more patience costs it a quarter of its speed, for no BLEU."""
    allowed = converted_folder(model) / TARGET_TOKENS
    is_student = allowed.exists() and allowed.read_bytes().count(b"\n") > 1  # a line for each source token
    has_pretrained_teacher = (converted_folder(model) / STUDENT).exists() and model.repository in catalog()
    return _FINE_TUNED_PATIENCE if model.is_fine_tuned and not (is_student or has_pretrained_teacher) else 1


def _advice(model: Model, error: Exception, alternatives: Sequence[str]) -> str:
    cause = f"Cause: {one_line(error)}"
    if isinstance(error, AlignerError):
        remedy = str(error)
    elif model.folder:
        remedy = f"Its files are damaged: restore {converted_folder(model)}, or make it again. {cause}"
    else:
        remedy = (
            f"Check that this machine can download {model.repository} from the Hugging Face hub, "
            f"or copy ALIGNER_CACHE from a machine that has used the model. {cause}"
        )
    other = (
        f" For this pair you can also choose the model {' or '.join(alternatives)}." if alternatives else ""
    )
    return f"The translation model {model.name} is unavailable. {remedy.rstrip('.')}.{other}"
