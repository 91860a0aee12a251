"""Translation over HTTP."""

from typing import Annotated

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, ConfigDict, Field

from aligner.translation.translate import DEFAULT_BEAM_SIZE, MAX_BEAM_SIZE, Translation, translate

from .reply import Reply
from .work import run_for

router = APIRouter()


class TranslateRequest(BaseModel):
    # A misspelt option must not be ignored.
    model_config = ConfigDict(extra="forbid")

    text: str | list[str]
    target_lang: str
    source_lang: str | None = Field(
        default=None, description="A BCP 47 code, in any letter case; detected when left out"
    )
    model: str | None = Field(
        default=None, description="A name from GET /models; the pair's default when left out"
    )
    beam_size: int = Field(default=DEFAULT_BEAM_SIZE, ge=1, le=MAX_BEAM_SIZE)


TRANSLATE_EXAMPLES = {
    "en-zh": {
        "summary": "English to Chinese, with OPUS-MT",
        "value": {"text": "The ferry leaves at seven.", "source_lang": "en", "target_lang": "zh"},
    },
    "t5-small": {
        "summary": "English to German, with t5-small",
        "value": {
            "text": "The house is small. The garden is beautiful.",
            "source_lang": "en",
            "target_lang": "de",
            "model": "t5-small",
        },
    },
}


@router.post("/translate", response_model=Translation, summary="Translate text")
async def post_translate(
    request: Request, body: Annotated[TranslateRequest, Body(openapi_examples=TRANSLATE_EXAMPLES)]
) -> Reply:
    """Sentence by sentence. A model is downloaded and converted the first time that it is asked for."""
    texts = [body.text] if isinstance(body.text, str) else body.text
    return await run_for(
        request, lambda progress: Reply(translate(**body.model_dump(), progress=progress)), len(texts)
    )
