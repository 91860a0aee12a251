"""Taking in a model that comes as a CTranslate2 folder with SentencePiece files."""

from functools import partial
from pathlib import Path

from aligner.errors import InputError
from aligner.runtime.child_process import call_in_child
from aligner.runtime.model_cache import one_line
from aligner.runtime.paths import StrPath
from aligner.text.languages.codes import canonical
from aligner.translation.models.catalog import CONVERTED, Model
from aligner.translation.models.families import FAMILIES
from aligner.translation.models.finetuned import SERVED, staging
from aligner.translation.models.loading import check_folder
from aligner.translation.models.registry import check_new_name, install


def add_model(
    folder: StrPath,
    *,
    name: str,
    source_lang: str,
    target_lang: str,
    prompt: str = "",
    overwrite: bool = False,
) -> None:
    """Copy the model in, to be served as `name`. If it does not load, nothing is installed."""
    check_new_name(name, overwrite=overwrite)
    original, family = Path(folder).expanduser(), FAMILIES[CONVERTED]
    languages = [canonical(source_lang)], {canonical(target_lang): prompt}
    if missing := family.missing_from(original):
        raise InputError(
            f"{folder} is no CTranslate2 model with SentencePiece files: it lacks {'; '.join(missing)}"
        )
    with staging() as copy:
        (copy / SERVED).mkdir()
        family.copy(original, copy / SERVED)
        try:
            call_in_child(partial(check_folder, copy / SERVED))
        except Exception as error:  # the runtime and the child process share no error class
            raise InputError(f"{folder} cannot be loaded: {one_line(error, copy / SERVED)}") from error
        model = Model(name, original.resolve().name, CONVERTED, "that of its folder", *languages, copy)
        install(model, f"# {name}\n\nAdded from the CTranslate2 folder {model.repository}.\n", {})
