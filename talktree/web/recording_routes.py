"""The page's routes for one recording: its media, lines, chapters and speakers."""

import mimetypes
import re
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from talktree.api import EXPORTS
from talktree.results import Chapter, Estimate, Removal
from talktree.web import editing_routes
from talktree.web.routing import App, as_json

router = APIRouter(prefix="/page/recordings/{id}")
router.include_router(editing_routes.router)


class Details(BaseModel):
    title: str | None = None
    date: str | None = None
    collection: str | None = None
    url: str | None = None


class ChapterEdit(BaseModel):
    edit: Literal["split", "merge", "rename", "move", "reset"]
    chapter: str = ""
    depth: int | None = None
    count: int | None = None
    line: int | None = None
    title: str = ""


class SpeakerEdit(BaseModel):
    edit: Literal["rename", "merge", "clear"]
    speaker: str
    to: str = ""


@router.patch("")
def update(app: App, id: str, details: Details) -> None:
    app.update(id, **details.model_dump())


@router.delete("")
def remove(app: App, id: str) -> Removal:
    return app.remove(id)


@router.get("/media")
def media(app: App, id: str, sound: bool = False) -> FileResponse:
    path = app.playable(id, sound=sound)
    kind = mimetypes.guess_type(path)[0] or ""
    # A file that plays may be named anything, and must never be served as a page.
    return FileResponse(path, media_type=kind if kind.startswith(("audio/", "video/")) else "application/octet-stream")


@router.get("/lines")
def lines(app: App, id: str) -> Response:
    return as_json([(line.text, line.speaker, line.label, line.start, line.end, line.action) for line in app.lines(id)])


@router.get("/tree")
def tree(app: App, id: str) -> Response:
    return as_json({"levels": app.boundaries(id), "natural": app.natural_depth(id), "history": app.history(id)})


@router.get("/chapters")
def chapters(app: App, id: str, depth: int | None = None, count: int | None = None) -> Response:
    return as_json(app.chapters(id, depth, count))


@router.get("/chapters/{chapter}")
def summary(app: App, id: str, chapter: str) -> Chapter:
    return app.summary(id, chapter=chapter)[0]


@router.post("/chapters")
def edit_chapters(app: App, id: str, change: ChapterEdit) -> list[Chapter]:
    chapter, depth, count = change.chapter, change.depth, change.count
    match change.edit:
        case "split":
            return app.split_chapter(id, chapter, line=change.line, depth=depth, count=count)
        case "merge":
            return app.merge_chapters(id, chapter, depth=depth, count=count)
        case "rename":
            return app.rename_chapter(id, chapter, change.title, depth=depth, count=count)
        case "move":
            return app.move_chapter(id, chapter, line=change.line, depth=depth, count=count)
        case "reset":
            return app.reset_chapters(id)


@router.get("/speakers")
def speakers(app: App, id: str) -> Response:
    return as_json(app.speakers(id))


@router.post("/speakers")
def edit_speaker(app: App, id: str, change: SpeakerEdit) -> None:
    match change.edit:
        case "rename":
            app.rename_speaker(id, change.speaker, change.to)
        case "merge":
            app.merge_speakers(id, change.speaker, change.to)
        case "clear":
            app.clear_speaker(id, change.speaker)


@router.get("/estimate")
def estimate(app: App, id: str) -> Estimate:
    return app.estimate(id)


@router.get("/export/{format}")
def export(app: App, id: str, format: str, depth: int | None = None, count: int | None = None) -> Response:
    text = app.export(id, format := format.lower(), depth, count)
    name = " ".join(re.findall(r"[\w'-]+", app.recording(id).title))[:80] or id
    disposition = f"attachment; filename*=UTF-8''{quote(name + EXPORTS[format])}"
    kind = "text/vtt" if format.endswith("vtt") else "text/plain"
    notice = app.youtube_notice(id, depth, count) if format == "youtube" else ""
    headers = {"content-disposition": disposition, "x-talktree-notice": quote(notice)}
    return Response(text, media_type=kind, headers=headers)
