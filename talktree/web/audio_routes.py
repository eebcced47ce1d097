"""The page's routes for clips, the vocabulary, known voices and transcriptions that are under way."""

import mimetypes
import shutil
import tempfile
from typing import Literal
from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from talktree.results.audio import Draft, Voiceprint
from talktree.web.routing import App, as_json

router = APIRouter(prefix="/page")


class TermsEdit(BaseModel):
    edit: Literal["add", "remove"]
    terms: list[str]
    collection: str | None = None


class Voice(BaseModel):
    name: str


@router.get("/recordings/{id}/clip")
def clip(app: App, id: str, start: float, end: float) -> FileResponse:
    folder = tempfile.mkdtemp(prefix="talktree-clip-")
    try:
        path = app.clip(id, start, end, folder)
    except BaseException:
        shutil.rmtree(folder)
        raise
    kind = "video/mp4" if path.suffix == ".mp4" else "audio/mp4"
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{quote(path.name)}"}
    return FileResponse(path, media_type=kind, headers=headers, background=BackgroundTask(shutil.rmtree, folder))


@router.get("/vocabulary")
def vocabulary(app: App, collection: str | None = None) -> list[str]:
    return app.vocabulary(collection)


@router.post("/vocabulary")
def edit_vocabulary(app: App, change: TermsEdit) -> list[str]:
    return (app.add_terms if change.edit == "add" else app.remove_terms)(change.terms, change.collection)


@router.get("/voiceprints")
def voiceprints(app: App) -> list[Voiceprint]:
    return app.voiceprints()


@router.delete("/voiceprints")
def forget_voice(app: App, voice: Voice) -> None:
    app.forget_voice(voice.name)


@router.get("/drafts")
def drafts(app: App) -> list[Draft]:
    return app.drafts()


@router.delete("/drafts/{id}")
def discard_draft(app: App, id: str) -> None:
    app.discard_draft(id)


@router.get("/drafts/{id}/lines")
def draft_lines(app: App, id: str) -> Response:
    return as_json([(said.text, said.start) for said in app.draft_transcript(id)])


@router.get("/drafts/{id}/media")
def draft_media(app: App, id: str, sound: bool = False) -> FileResponse:
    path = app.draft_playable(id, sound=sound)
    kind = mimetypes.guess_type(path)[0] or ""
    return FileResponse(path, media_type=kind if kind.startswith(("audio/", "video/")) else "application/octet-stream")
