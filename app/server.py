"""The application factory."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from aligner.alignment.align import align
from aligner.errors import AlignerError
from aligner.version import VERSION

from .body_limit import with_body_limit
from .errors import add_error_handlers
from .routes import router
from .schemas import ALIGN_EXAMPLES

log = logging.getLogger("aligner.app")


def create_app() -> FastAPI:
    app: FastAPI = FastAPIOffline(
        title="bitext-aligner",
        summary="Turns bilingual text into clean sentence pairs, and translates.",
        version=VERSION,
        lifespan=_lifespan,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # the default validator is another host
    )
    app.include_router(router)
    app.add_middleware(with_body_limit)
    add_error_handlers(app)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    """A first alignment loads the encoder and the compiled kernels. Requests that need them wait for it."""
    try:
        align(**ALIGN_EXAMPLES["document"]["value"])
    except AlignerError as error:
        log.error("%s", error)
    else:
        log.info("The encoder is ready.")
