"""Translation over HTTP."""

from typing import Annotated

from fastapi import APIRouter, Body, Request
from pydantic import Field

from aligner.errors import InputError, NotFoundError
from aligner.memory.lookup import DEFAULT_MATCHES, MAX_MATCHES
from aligner.text.languages.names import TakesLanguageNames
from aligner.text.languages.resolving import LanguageCodes
from aligner.translation.glossary import Term
from aligner.translation.results import Translation
from aligner.translation.translate import DEFAULT_BEAM_SIZE, MAX_BEAM_SIZE, translate

from ..guards.sentence_limits import RunningText
from ..reply import Reply
from ..work import run_for
from .schemas import Many

router = APIRouter()


class TranslateRequest(LanguageCodes, TakesLanguageNames):
    text: str | Many[str]
    target_lang: str
    model: str | None = Field(
        default=None, description="A name from GET /models; the pair's default when left out"
    )
    beam_size: int = Field(default=DEFAULT_BEAM_SIZE, ge=1, le=MAX_BEAM_SIZE)
    memory: bool | str | list[str] = Field(
        default=True, description="true for all memories, false for none, or names from GET /memories"
    )
    max_matches: int = Field(
        default=DEFAULT_MATCHES, ge=0, le=MAX_MATCHES, description="How many matches a segment lists"
    )
    glossary: dict[str, str] | Many[Term] = Field(
        default={}, description="Terms and their required translations"
    )


TRANSLATE_EXAMPLES = {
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
    "en-zh": {
        "summary": "English to Chinese, with OPUS-MT",
        "value": {"text": "The ferry leaves at seven.", "source_lang": "en", "target_lang": "zh"},
    },
}


@router.post("/translate", response_model=Translation, summary="Translate text")
async def post_translate(
    request: Request, body: Annotated[TranslateRequest, Body(openapi_examples=TRANSLATE_EXAMPLES)]
) -> Reply:
    """Exact matches come from the memory, and the rest from a model, which is downloaded on first use."""
    texts = RunningText([body.text] if isinstance(body.text, str) else body.text, body.source_lang)
    try:
        return await run_for(
            request, lambda progress: Reply(translate(**dict(body), progress=progress)), texts
        )
    except NotFoundError as error:  # a fault of the body, and not of the address
        raise InputError(str(error)) from None
