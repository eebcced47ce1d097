"""The page's routes for correcting a recording's transcript, and for undo."""

import shutil
from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel

from talktree.errors import InputError
from talktree.results import RememberedReplacement
from talktree.web.routing import App, Inbox, as_json

router = APIRouter()

_SHOWN_MATCHES, _SHOWN_EXAMPLES = 100, 2


class LineEdit(BaseModel):
    text: str
    was: str


class Assignment(BaseModel):
    lines: tuple[int, int]
    speaker: str


class Replacing(BaseModel):
    old: list[str]
    new: str
    match_case: bool = False
    whole_collection: bool = False
    remember: bool = False


class Joining(BaseModel):
    second: str
    remove: bool = False


@router.post("/undo")
def undo(app: App, id: str) -> str:
    return app.undo(id)


@router.post("/redo")
def redo(app: App, id: str) -> str:
    return app.redo(id)


@router.put("/lines/{line}")
def edit_line(app: App, id: str, line: int, change: LineEdit) -> None:
    app.edit_line(id, line, change.text, was=change.was)


@router.post("/lines/speaker")
def assign_lines(app: App, id: str, change: Assignment) -> None:
    app.assign_lines(id, change.lines, change.speaker)


@router.get("/replace")
def preview(
    app: App, id: str, old: str, new: str = "", match_case: bool = False, whole_collection: bool = False
) -> Response:
    collection = app.recording(id).collection if whole_collection else None
    found = app.preview_replacement(
        old, new, recording=None if collection else id, collection=collection, match_case=match_case
    )
    alikes = [
        {"text": alike.text, "count": len(alike.occurrences), "examples": alike.occurrences[:_SHOWN_EXAMPLES]}
        for alike in found.sound_alikes
    ]
    return as_json({"count": len(found.matches), "matches": found.matches[:_SHOWN_MATCHES], "alikes": alikes})


@router.post("/replace")
def replace(app: App, id: str, change: Replacing) -> int:
    how = {"match_case": change.match_case, "remember": change.remember}
    if change.whole_collection and (collection := app.recording(id).collection):
        return app.replace_in_collection(collection, change.old, change.new, **how)
    return app.replace_text(id, change.old, change.new, **how)


@router.get("/replacements")
def remembered(app: App, id: str) -> list[RememberedReplacement]:
    return app.remembered_replacements(app.recording(id).collection or "")


@router.delete("/replacements")
def forget(app: App, id: str, old: Annotated[str, Body(embed=True)]) -> None:
    app.forget_replacement(app.recording(id).collection or "", old)


@router.put("/transcript")
def replace_transcript(app: App, uploads: Inbox, id: str, upload: Annotated[str, Body(embed=True)]) -> None:
    folder = uploads.take(upload)
    try:
        if not (path := next(folder.glob("*"), None)):
            raise InputError("Choose a transcript.")
        app.update(id, transcript=path)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@router.get("/near-duplicate")
def near_duplicate(app: App, id: str) -> str | None:
    found = app.near_duplicate(id)
    return found.id if found else None


@router.post("/supersede")
def supersede(app: App, id: str, by: Annotated[str, Body(embed=True)]) -> None:
    app.supersede(id, by)


@router.post("/join")
def join(app: App, id: str, change: Joining) -> None:
    app.join(id, change.second, remove=change.remove)
