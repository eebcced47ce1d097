"""The routes of the Notes tab, and of the chat model's work in the background."""

import re
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel

from talktree.library.documents import MINUTES_FORMATS
from talktree.web.errors import page_message
from talktree.web.routing import App, as_json

router = APIRouter(prefix="/page")


class NewItem(BaseModel):
    kind: str
    text: str
    owner: str | None = None
    due: str | None = None
    line: int | None = None


class ItemEdit(BaseModel):
    kind: str | None = None
    text: str | None = None
    owner: str | None = None
    due: str | None = None
    answer: str | None = None
    done: bool | None = None


@router.get("/recordings/{id}/minutes")
def minutes(app: App, id: str, depth: int | None = None, count: int | None = None) -> Response:
    found = app.minutes(id, depth=depth, count=count, upgrade=False)
    return as_json({"minutes": found, "templates": app.templates()})


@router.get("/recordings/{id}/minutes/export/{format}")
def export(app: App, id: str, format: str, depth: int | None = None, count: int | None = None) -> Response:
    found = app.minutes(id, depth=depth, count=count, upgrade=False)
    data = app.export_minutes(found, format)
    name = " ".join(re.findall(r"[\w'-]+", found.title))[:80] or found.recording
    disposition = f"attachment; filename*=UTF-8''{quote(name + MINUTES_FORMATS[format])}"
    return Response(data, media_type="application/octet-stream", headers={"content-disposition": disposition})


@router.put("/recordings/{id}/minutes/template")
def choose_template(app: App, id: str, template: Annotated[str, Body(embed=True)]) -> None:
    app.choose_template(id, template)


@router.post("/recordings/{id}/minutes/items")
def add_item(app: App, id: str, item: NewItem) -> str:
    return app.add_item(id, **item.model_dump()).id


@router.patch("/recordings/{id}/minutes/items/{item}")
def edit_item(app: App, id: str, item: str, change: ItemEdit) -> None:
    app.edit_item(id, item, **change.model_dump())


@router.delete("/recordings/{id}/minutes/items/{item}")
def delete_item(app: App, id: str, item: str) -> None:
    app.delete_item(id, item)


@router.get("/upgrades")
def status(app: App) -> Response:
    found = app.upgrade_status()
    return as_json(vars(found) | {"error": found.error and page_message(found.error)})


@router.post("/upgrades")
def upgrade_later(app: App, recordings: Annotated[list[str], Body(embed=True)]) -> None:
    """With no recordings, it goes on after an error."""
    app.upgrade_later(recordings)


@router.delete("/upgrades")
def stop(app: App) -> None:
    app.stop_upgrades()
