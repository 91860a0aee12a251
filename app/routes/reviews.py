"""The endpoints behind the review screen."""

from dataclasses import dataclass

from fastapi import APIRouter, Request
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from aligner.alignment.options import AlignOptions
from aligner.jobs.store import finished
from aligner.review.realign import realigned, stretches
from aligner.review.rows import Row, Splice
from aligner.review.store import check_revision, load_rows, save_edit
from aligner.runtime.progress import Progress
from aligner.validation import Options

from ..reply import Reply
from ..work import run_for
from .schemas import error_replies

_ERRORS = error_replies(
    {404: "There is no such job", 409: "The job has no alignment, or the revision is not the latest"}
)

router = APIRouter(prefix="/jobs/{id}/review", tags=["review"], responses=_ERRORS)


@dataclass(frozen=True)
class Review:
    revision: int
    source_lang: str
    target_lang: str
    warnings: list[str]
    can_realign: bool
    rows: list[Row]


class Revision(Options):
    revision: int = Field(description="How many edits the review has had")


class Edit(Revision):
    splices: list[Splice] = Field(examples=[[]], description="With none, only the revision is checked")


@dataclass(frozen=True)
class Proposal:
    splices: list[Splice]
    more: bool  # whether changes are left for another call


@router.get("", response_model=Review, summary="Get an alignment's links for review")
def get_review(id: str) -> Reply:
    job = finished(id, "align", "mine")
    (revision, rows), summary = load_rows(job.folder), job.summary
    langs = summary["source_lang"], summary["target_lang"]
    return Reply(Review(revision, *langs, summary["warnings"], job.kind == "align", rows))


@router.post("/edits", summary="Save an edit")
def post_edit(id: str, edit: Edit) -> Revision:
    """Each splice must hold the sentences of the rows that it replaces. Stale scores are dropped."""
    return Revision(revision=save_edit(finished(id, "align", "mine").folder, edit.revision, edit.splices))


@router.post("/realign", response_model=Proposal, summary="Propose new links around the edits")
async def post_realign(request: Request, id: str, seen: Revision) -> Reply:
    """Changes nothing: save the splices as an edit to take them."""
    job = await run_in_threadpool(finished, id, "align")
    revision, rows = await run_in_threadpool(load_rows, job.folder)
    check_revision(seen.revision, revision)
    found, more = await run_in_threadpool(stretches, rows)

    def work(progress: Progress) -> Reply:
        options = job.options_as(
            AlignOptions, **{name: job.summary[name] for name in ("source_lang", "target_lang")}
        )
        return Reply(Proposal([realigned(rows, stretch, options, progress) for stretch in found], more))

    sentences = [each.text for stretch in found for n in stretch for each in rows[n].source + rows[n].target]
    return await run_for(request, work, sentences)
