"""Aligning and filtering within one request."""

from typing import Annotated

from fastapi import APIRouter, Body, Request

from aligner.alignment.align import align
from aligner.alignment.results import Alignment
from aligner.filtering.pairs import Filtered, filter_pairs
from aligner.runtime.progress import Progress

from ..reply import Reply
from ..work import run_for
from . import schemas

router = APIRouter()


@router.post("/align", response_model=Alignment, summary="Align two documents")
async def post_align(
    request: Request, body: Annotated[schemas.AlignRequest, Body(openapi_examples=schemas.ALIGN_EXAMPLES)]
) -> Reply:
    """Every non-blank sentence lands in exactly one pair. Mining returns only accepted pairs."""

    def work(progress: Progress) -> Reply:
        alignment = align(
            body.source,
            body.target,
            body,
            source_translation=body.source_translation,
            target_translation=body.target_translation,
            anchors=[(anchor.source_ids, anchor.target_ids) for anchor in body.anchors],
            progress=progress,
        )
        return Reply(alignment)

    return await run_for(request, work, *body.sides())


@router.post("/filter", response_model=Filtered, summary="Judge sentence pairs")
async def post_filter(
    request: Request, body: Annotated[schemas.FilterRequest, Body(openapi_examples=schemas.FILTER_EXAMPLES)]
) -> Reply:
    """A pair is accepted when 0.7 BLEU + 0.9 cosine + 0.1 Manhattan reaches 0.9 and no rule objects."""

    def work(progress: Progress) -> Reply:
        source, target = body.source_lang, body.target_lang
        return Reply(
            filter_pairs(
                body.pairs,
                body,
                source_lang=source,
                target_lang=target,
                repair=body.repair,
                progress=progress,
            )
        )

    return await run_for(request, work, (side for pair in body.pairs for side in (pair.source, pair.target)))
