"""The arguments that every tool takes. They narrow the user's scope, and can never widen it."""

import datetime
from typing import Annotated, Any

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from talktree.errors import InputError, NotFoundError
from talktree.library.scoping import UnknownSpeakerError, person
from talktree.tools.chapters import in_chapter
from talktree.tools.workspace import Workspace
from talktree.transcript.clock import seconds_of
from talktree.transcript.terms import term_id, terms


class Narrowing(BaseModel, coerce_numbers_to_str=True):
    recording: Annotated[str | SkipJsonSchema[list[str]] | None, Field(description="Its title")] = None
    collection: str | None = None
    since: Annotated[datetime.date | None, Field(description="Only recordings from this day on")] = None
    until: datetime.date | None = None
    chapter: Annotated[str | None, Field(description="Its number or title")] = None
    start: Annotated[str | None, Field(description="A time such as 34:00; -5:00 counts from the end")] = None
    end: str | None = None

    def apply(self, workspace: Workspace) -> Workspace:
        if isinstance(self.recording, list):
            workspace = workspace.among([entry.id for entry in workspace.entries if entry.id in self.recording])
        else:
            workspace = workspace.titled(self.recording)
        workspace = workspace.narrowed(collection=self.collection, since=self.since, until=self.until)
        if not workspace.entries:
            empty = not workspace.library.store.entries()
            raise NotFoundError(
                "The library is empty. Add a recording first." if empty else "No recording is in scope."
            )
        if self.chapter:
            workspace = in_chapter(workspace, self.chapter)
        return workspace.narrowed(start=_seconds(self.start, workspace), end=_seconds(self.end, workspace))


def _seconds(time: str | None, workspace: Workspace) -> float | None:
    if not time:
        return None
    try:
        seconds = seconds_of(time.removeprefix("-"))
    except ValueError:
        raise InputError("Write times as minutes and seconds, like 34:00.") from None
    return max(0, workspace.load().entry.end - seconds) if time.startswith("-") else seconds


def name_as_topic(workspace: Workspace, arguments: dict[str, Any]) -> dict[str, Any]:
    """A search's arguments, in which a name that is no speaker's but is talked about, like Kant, joins the query."""
    name, query = arguments.get("speaker"), arguments.get("query")
    if not name or not query or not is_topic(workspace, name):
        return arguments
    return arguments | {"speaker": None, "query": query if name.casefold() in query.casefold() else f"{name}: {query}"}


def is_topic(workspace: Workspace, name: str) -> bool:
    """Whether no speaker goes by `name`, and it is either spoken or there are no speakers to choose from."""
    try:
        person(workspace.entries, name)
    except UnknownSpeakerError as error:
        library, ids = workspace.library, workspace.scope.recordings
        words = {term_id(term) for language in library.languages(ids) for term in terms(name, language)}
        return not error.several and (not error.choices or bool(library.keyword_hits(words, ids, 1)))
    return False
