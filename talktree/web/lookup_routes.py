"""What the page looks up to search the library, to follow a link to a chapter, and to warn before a removal."""

from fastapi import APIRouter, Response

from talktree.results import Chapter
from talktree.speakers.labels import is_name
from talktree.web.routing import App, as_json

router = APIRouter(prefix="/page")


@router.get("/details")
def details(app: App) -> Response:
    """For each recording: its revision, which every edit raises, and the names of its speakers."""
    revisions, speakers = app.revisions(), app.speaker_names()
    return as_json(
        {
            id: {"revision": revision, "speakers": sorted(filter(is_name, set(speakers.get(id, ()))))}
            for id, revision in revisions.items()
        }
    )


@router.get("/recordings/{id}/around/{chapter}")
def chapters_around(app: App, id: str, chapter: str) -> list[Chapter]:
    return app.chapters_around(id, chapter)


@router.get("/recordings/{id}/turns")
def turns_that_would_go(app: App, id: str) -> int:
    return app.turns_using(id)
