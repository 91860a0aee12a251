"""Translation over HTTP."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, File, Form, Request, UploadFile
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from aligner.errors import InputError, NotFoundError
from aligner.formats.documents.markup.html import Html
from aligner.jobs.options import TranslationChoices
from aligner.jobs.uploads import temporarily_saved
from aligner.memory.lookup import DEFAULT_MATCHES, MAX_MATCHES
from aligner.runtime.progress import Progress
from aligner.text.languages.names import TakesLanguageNames
from aligner.text.languages.resolving import LanguageCodes
from aligner.translation.documents.content import translate_html
from aligner.translation.glossary import Term, read_glossary
from aligner.translation.models.catalog import catalog
from aligner.translation.results import Translation
from aligner.translation.translate import list_models, translate

from ..guards.sentence_limits import RunningText
from ..reply import Reply
from ..work import run_for, run_in_lane
from .schemas import Language, Many

router = APIRouter()

TextFormat = Literal["text", "html"]
TRANSLATORS: dict[TextFormat, Callable[..., Translation]] = {"text": translate, "html": translate_html}


class TranslateRequest(TranslationChoices, LanguageCodes, TakesLanguageNames):
    text: str | Many[str]
    target_lang: str
    format: TextFormat = Field(default="text", description="With `html`, the markup stays as it is")
    max_matches: int = Field(
        default=DEFAULT_MATCHES, ge=0, le=MAX_MATCHES, description="How many matches a segment lists"
    )
    glossary: dict[str, str] | Many[Term] = Field(
        default={}, description="Terms and their required translations"
    )


class Glossary(BaseModel):
    terms: list[Term]


TRANSLATE_EXAMPLES: dict[str, Any] = {
    "t5-small": {
        "summary": "English to German, with t5-small",
        "value": {
            "text": "The house is small. The garden is beautiful.",
            "source_lang": "en",
            "target_lang": "de",
            "model": "t5-small",
        },
    },
    "glossary": {
        "summary": "With a glossary",
        "value": {
            "text": "The ferry waits in the harbour.",
            "source_lang": "en",
            "target_lang": "fr",
            "model": "t5-small",
            "glossary": {"ferry": "navette"},
        },
    },
    "html": {
        "summary": "HTML",
        "value": {
            "text": "<p>The <b>house</b> is small.</p>",
            "format": "html",
            "source_lang": "en",
            "target_lang": "de",
            "model": "t5-small",
        },
    },
    "en-zh": {
        "summary": "English to Chinese, with OPUS-MT",
        "value": {"text": "The ferry leaves at seven.", "source_lang": "en", "target_lang": "zh"},
    },
}

_GREETINGS = {
    "en": "Good morning, and welcome.",
    "zh": "早上好，欢迎光临。",
    "de": "Guten Morgen und herzlich willkommen.",
    "es": "Buenos días y bienvenidos.",
    "fr": "Bonjour et bienvenue.",
    "ru": "Доброе утро и добро пожаловать.",
}


def example_at_hand() -> dict[str, Any]:
    """One that needs no download, where the first would. It is public, so it names no model of a user."""
    ready = {model.name: model for model in list_models() if model.converted}
    if TRANSLATE_EXAMPLES["t5-small"]["value"]["model"] in ready:
        return {}
    for model in ready.values():
        named = {"model": model.name} if model.name in catalog() else {}
        for source, target in model.pairs if named else model.default_for:
            if source in _GREETINGS:
                value = {"text": _GREETINGS[source], "source_lang": source, "target_lang": target} | named
                return {"at-hand": {"summary": "With a model that is on this machine", "value": value}}
    return {}


@router.post("/translate", response_model=Translation, summary="Translate text")
async def post_translate(
    request: Request, body: Annotated[TranslateRequest, Body(openapi_examples=TRANSLATE_EXAMPLES)]
) -> Reply:
    """Exact matches come from the memory, and the rest from a model, which is downloaded on first use."""
    texts = await running_text([body.text] if isinstance(body.text, str) else body.text, body.format)
    options = {name: value for name, value in body if name != "format"}

    def work(progress: Progress) -> Reply:
        return Reply(TRANSLATORS[body.format](**options, progress=progress))

    try:
        return await run_for(request, work, RunningText(texts, body.source_lang))
    except NotFoundError as error:  # a fault of the body, and not of the address
        raise InputError(str(error), fields=["memory"]) from None


@router.post("/glossary", response_model=Glossary, summary="Read a glossary file")
async def post_glossary(
    request: Request,
    file: Annotated[UploadFile, File(description="TBX, or any corpus format such as CSV or XLSX")],
    source_lang: Annotated[Language | None, Form()] = None,
    target_lang: Annotated[Language | None, Form()] = None,
) -> Reply:
    """Stores nothing: send the `terms` as the `glossary` of `POST /translate`."""

    def work(progress: Progress) -> Reply:
        with temporarily_saved([file], request.app.state.settings.max_request_bytes) as [path]:
            return Reply({"terms": read_glossary(path, source_lang, target_lang)})

    return await run_in_lane(request, work, "import")


async def running_text(texts: list[str], format: TextFormat) -> list[str]:
    """What a reader sees of the texts, by which they are measured and their language is told."""
    if format == "text":
        return texts
    return await run_in_threadpool(
        lambda: [block.text for text in texts for block in Html(text).translatable]
    )
