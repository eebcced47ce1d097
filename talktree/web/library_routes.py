"""The page's routes for listing and adding recordings."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from talktree.transcript.media import VIDEO_SUFFIXES
from talktree.web.endpoints import public
from talktree.web.jobs import Job, Options, WellFormed
from talktree.web.routing import App, Background, Inbox, Visitor, as_json

router = APIRouter()

Text = Annotated[WellFormed, Body(embed=True)]
Chosen = Annotated[Options, Body(embed=True)]
_DEFAULTS = Options()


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


@router.put("/page/recordings/{id}/media")
def attach_media(
    app: App, uploads: Inbox, id: str, upload: Text, anyway: Annotated[bool, Body()] = False
) -> dict[str, str | None]:
    """If there is a warning, nothing changes, and the upload waits to be sent again with `anyway`."""
    warning = None
    try:
        path = uploads.file_of(upload)
        if anyway or not (warning := app.media_warning(id, path)):
            app.update(id, media=path, copy=True, remark=lambda text: None)
    finally:
        if not warning:
            uploads.discard(upload)
    return {"warning": warning}


@router.delete("/page/recordings/{id}/media")
def detach_media(app: App, id: str) -> None:
    app.update(id, media="")


@router.post("/page/jobs/files")
def add_files(jobs: Background, visitor: Visitor, name: Text, upload: Text, options: Chosen = _DEFAULTS) -> Job:
    return jobs.add_upload(visitor, name, upload, options)


@router.post("/page/jobs/text")
def add_text(jobs: Background, visitor: Visitor, text: Text, options: Chosen = _DEFAULTS) -> Job:
    return jobs.add_text(visitor, text, options)


@router.post("/page/jobs/sample")
def add_sample(jobs: Background, visitor: Visitor) -> Job:
    return jobs.add_sample(visitor)


@router.post("/page/jobs/upgrade")
def upgrade(app: App, recordings: Annotated[list[str], Body(embed=True)]) -> None:
    app.upgrade_later(recordings)


@router.get("/page/jobs")
def list_jobs(jobs: Background, visitor: Visitor) -> list[Job]:
    return jobs.of(visitor)


@router.post("/page/jobs/{id}/retry")
def retry_job(jobs: Background, visitor: Visitor, id: str) -> None:
    jobs.retry(visitor, id)


@router.delete("/page/jobs/{id}")
def dismiss_job(jobs: Background, visitor: Visitor, id: str) -> None:
    jobs.dismiss(visitor, id)
