"""Translation models over HTTP."""

import shutil
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

from fastapi import APIRouter, Depends, File, Form, Request, UploadFile
from fastapi.responses import FileResponse

from aligner.errors import InputError, NotFoundError
from aligner.jobs.uploads import naming, shown_name
from aligner.runtime.progress import Progress
from aligner.runtime.settings import current_settings
from aligner.runtime.writing import naming_full_disk
from aligner.training.archive import export_model, import_model
from aligner.training.results import ModelSummary
from aligner.training.summary import model_summary
from aligner.translation.models import registry
from aligner.translation.translate import list_models

from ..reply import FILE_REPLY, Reply, written_reply
from ..work import run_in_lane
from .schemas import Models, error_replies

router = APIRouter(prefix="/models", tags=["models"])

_MISSING = error_replies({404: "There is no such model"})


def _existing(name: str) -> str:
    try:
        return registry.find(name).name
    except InputError as error:  # here it is a fault of the address
        raise NotFoundError(str(error)) from None


_Name = Annotated[str, Depends(_existing)]


@router.get("", summary="List the models")
def get_models() -> Models:
    return Models(encoder=current_settings().encoder, models=list_models())


@router.post("/import", status_code=201, response_model=ModelSummary, summary="Import an exported model")
async def post_import(
    request: Request,
    file: Annotated[UploadFile, File(description="A zip file from GET /models/{name}/download")],
    name: Annotated[str | None, Form(description="By default, the name that it was exported with")] = None,
    overwrite: Annotated[bool, Form(description="Replace a model of that name")] = False,
) -> Reply:
    """It serves by name at once. It is its pair's default only where the pair has no other model."""

    def work(progress: Progress) -> Reply:
        with NamedTemporaryFile() as saved, naming([path := Path(saved.name)], [shown_name(file)]):
            with naming_full_disk(path.parent, "TMPDIR"):
                shutil.copyfileobj(file.file, saved)
                saved.flush()
            return Reply(import_model(path, name=name, overwrite=overwrite), 201)

    return await run_in_lane(request, work, "import")


@router.get("/{name}", response_model=ModelSummary, responses=_MISSING, summary="See a fine-tuned model")
def get_model(name: _Name) -> Reply:
    """Its scores before and after fine-tuning, its dev curve and its sample translations."""
    return Reply(model_summary(name))


@router.post("/{name}/promote", status_code=204, responses=_MISSING, summary="Make a model the default")
def promote_model(name: _Name) -> None:
    """For each of its pairs. A pretrained model can be made the default again."""
    registry.promote(name)


@router.get(
    "/{name}/download",
    response_class=FileResponse,
    responses=_MISSING | FILE_REPLY,
    summary="Export a fine-tuned model",
)
def download_model(name: _Name) -> FileResponse:
    """A zip file, without the sample translations."""
    return written_reply(f"{name}.zip", lambda path: export_model(name, path))


@router.delete("/{name}", status_code=204, responses=_MISSING, summary="Delete a fine-tuned model")
def delete_model(name: _Name) -> None:
    """Its pair falls back to the model that was the default before."""
    registry.remove(name)
