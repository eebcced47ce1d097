"""What the page looks up to search the library, to follow a link to a chapter, and to warn before a removal."""

import os
import zlib

from fastapi import APIRouter, Response

from talktree.results import Chapter
from talktree.speakers.labels import is_name
from talktree.web.routing import App, as_json

router = APIRouter(prefix="/page")


@router.get("/details")
def details(app: App) -> Response:
    """For each recording: its revision, its speakers' names, and a number that changes when its media is replaced."""
    revisions, speakers = app.revisions(), app.speaker_names()
    return as_json(
        {
            recording.id: {
                "revision": revisions.get(recording.id),
                "speakers": sorted(filter(is_name, set(speakers.get(recording.id, ())))),
                "media_version": zlib.crc32(os.fsencode(recording.media or "")),
            }
            for recording in app.recordings()
        }
    )


@router.get("/recordings/{id}/around/{chapter}")
def chapters_around(app: App, id: str, chapter: str) -> list[Chapter]:
    return app.chapters_around(id, chapter)


@router.get("/recordings/{id}/turns")
def turns_that_would_go(app: App, id: str) -> int:
    return app.turns_using(id)
