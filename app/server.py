"""The application factory."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from threading import Event, Thread

from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from aligner.alignment.align import align
from aligner.embedding.loading import load_encoder
from aligner.errors import AlignerError
from aligner.jobs.workers.worker import working_in_background
from aligner.runtime.logs import keep_text_out_of_logs
from aligner.runtime.settings import ServiceSettings
from aligner.version import VERSION

from .errors import add_error_handlers
from .guards.access import with_access_control
from .guards.body_limit import with_body_limit
from .guards.headers import with_security_headers
from .guards.libretranslate import for_libretranslate_clients
from .guards.paths import DOCS, DOCS_ASSETS
from .logs import log, with_request_log
from .openapi import describe_common_replies
from .routes import (
    jobs,
    libretranslate,
    libretranslate_files,
    memories,
    models,
    pairs,
    reviews,
    status,
    translation,
)
from .routes.page import add_page
from .routes.schemas import ALIGN_EXAMPLES
from .work import make_lanes

_RETRY_SECONDS = 60


def create_app() -> FastAPI:
    keep_text_out_of_logs()
    app: FastAPI = FastAPIOffline(
        title="bitext-aligner",
        summary="Turns bilingual text into clean sentence pairs, and translates.",
        version=VERSION,
        lifespan=_lifespan,
        docs_url=DOCS,
        static_url=DOCS_ASSETS,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # the default validator is another host
        # OpenTelemetry would export query strings and exceptions' messages, wherever it is set up.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings = ServiceSettings()
    app.state.lanes = make_lanes(app.state.settings.queue_depth)
    app.state.ready = Event()
    for module in (
        pairs,
        translation,
        memories,
        models,
        jobs,
        reviews,
        libretranslate,
        libretranslate_files,
        status,
    ):
        app.include_router(module.router)
    add_page(app)
    # From the innermost outwards.
    for middleware in (
        with_body_limit,
        with_access_control,
        for_libretranslate_clients,
        with_security_headers,
        with_request_log,
    ):
        app.add_middleware(middleware)
    add_error_handlers(app)
    describe_common_replies(app)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    Thread(target=_warm_up, args=[app], daemon=True).start()
    with working_in_background() if app.state.settings.worker else nullcontext():
        yield


def _warm_up(app: FastAPI) -> None:
    """A first alignment loads the encoder and the compiled kernels. Requests that need them wait for it."""
    while True:
        try:
            align(**ALIGN_EXAMPLES["document"]["value"])
            app.state.encoder = load_encoder()  # a model stays in memory while something refers to it
            break
        except Exception as error:  # such as a download that broke off; no user's text is in this one
            log.error("The encoder did not load: %s", error, exc_info=not isinstance(error, AlignerError))
            time.sleep(_RETRY_SECONDS)
    app.state.ready.set()
    log.info("The encoder is ready.")
