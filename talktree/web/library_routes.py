"""The page's routes for listing and adding recordings."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from talktree.transcript.media import VIDEO_SUFFIXES
from talktree.web.endpoints import public
from talktree.web.jobs import Job
from talktree.web.routing import App, Background, Inbox, Visitor, as_json

router = APIRouter()

Text = Annotated[str, Body(embed=True)]
Optional = Annotated[str | None, Body(embed=True)]


@router.get("/page/recordings")
def recordings(app: App) -> Response:
    return as_json(
        [
            {**public(recording), "video": Path(recording.media or "").suffix.lower() in VIDEO_SUFFIXES}
            for recording in reversed(app.recordings())
        ]
    )


@router.post("/page/uploads")
def begin_upload(uploads: Inbox) -> str:
    return uploads.begin()


@router.put("/page/uploads/{id}")
async def upload(uploads: Inbox, id: str, name: str, request: Request) -> None:
    await uploads.receive(id, name, request)


@router.delete("/page/uploads/{id}")
def discard_upload(uploads: Inbox, id: str) -> None:
    uploads.discard(id)


@router.post("/gradio_api/upload")
async def upload_for_api(uploads: Inbox, request: Request) -> list[str]:
    """Stands in front of Gradio's own route."""
    return await uploads.receive_form(request)


@router.post("/page/jobs/files")
def add_files(jobs: Background, visitor: Visitor, name: Text, upload: Text, collection: Optional = None) -> Job:
    return jobs.add_upload(visitor, name, upload, collection)


@router.post("/page/jobs/text")
def add_text(
    app: App, jobs: Background, visitor: Visitor, text: Text, title: Optional = None, collection: Optional = None
) -> Job:
    return jobs.add_one(
        visitor,
        title or "Pasted text",
        lambda job: app.add_text(text, title=title, collection=collection, upgrade=False, progress=job.progress),
    )


@router.post("/page/jobs/sample")
def add_sample(app: App, jobs: Background, visitor: Visitor) -> Job:
    return jobs.add_one(visitor, "The sample", lambda job: app.add_sample(upgrade=False, progress=job.progress))


@router.post("/page/jobs/upgrade")
def upgrade(jobs: Background, visitor: Visitor, name: Text, recordings: Annotated[list[str], Body()]) -> Job:
    return jobs.upgrade(visitor, name, recordings)


@router.get("/page/jobs")
def list_jobs(jobs: Background, visitor: Visitor) -> list[Job]:
    return jobs.of(visitor)


@router.delete("/page/jobs/{id}")
def dismiss_job(jobs: Background, visitor: Visitor, id: str) -> None:
    jobs.dismiss(visitor, id)
