"""What the tools work on. A model can narrow its scope, and never widen it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Unpack

from talktree.errors import NotFoundError
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.scoping import Filters, narrow, only
from talktree.library.search import Focus, Scope
from talktree.library.store import RecordingRow
from talktree.library.writing import Writer
from talktree.results import Event
from talktree.tools.evidence import Memory
from talktree.transcript.timeline import Span


class WhichRecordingError(NotFoundError):
    def __init__(self, entries: list[RecordingRow]) -> None:
        self.titles = [entry.shown_title for entry in reversed(entries[-4:])]
        super().__init__(f"That is about one recording, and {len(entries)} are in scope. Which one do you mean?")


@dataclass(frozen=True)
class Workspace:
    writer: Writer
    scope: Scope
    memory: Memory = field(default_factory=Memory)
    playhead: tuple[str | None, float] | None = None
    """The recording in the player, if it is known, and the time there."""
    chapters_shown: tuple[str, int] | None = None
    """The recording whose chapters are on screen, and how many of them there are."""
    words: int = 1000
    """How much a search should bring back."""
    question: str = ""
    """As the user typed it."""
    emit: Callable[[Event], None] = lambda event: None
    """Tells the user what is going on. It raises to stop the answer."""

    @property
    def library(self) -> Library:
        return self.writer.library

    @property
    def entries(self) -> list[RecordingRow]:
        return self.library.entries(self.scope.recordings)

    def narrowed(self, **filters: Unpack[Filters]) -> "Workspace":
        one = any(filters.get(name) is not None for name in ("chapter", "start", "end"))
        return replace(self, scope=narrow(self.library, (self.single() if one else self).scope, **filters))

    def titled(self, title: str | None) -> "Workspace":
        """Only the recordings whose titles have all the words of `title`."""
        if not title or len(self.entries) == 1:
            return self
        if not (entries := self.matching(title)):
            raise NotFoundError(f"No recording in scope is called “{title}”.")
        return self.among([entry.id for entry in entries])

    def within(self, scope: Scope) -> "Workspace":
        return replace(self, scope=scope)

    def among(self, ids: Sequence[str]) -> "Workspace":
        return replace(self, scope=only(self.scope, self.library.entries(ids)))

    def matching(self, title: str) -> list[RecordingRow]:
        asked, titles = title.casefold(), [(entry, entry.shown_title.casefold()) for entry in self.entries]
        return [entry for entry, name in titles if asked in (name, entry.id)] or [
            entry for entry, name in titles if all(word in name for word in asked.split())
        ]

    def single(self) -> "Workspace":
        """The only recording in scope, or else the one that was last talked about or is in the player."""
        entries = self.entries
        likely = (self.memory.recording, self.playhead and self.playhead[0])
        chosen = entries if len(entries) == 1 else [entry for id in likely for entry in entries if entry.id == id]
        if not chosen:
            raise WhichRecordingError(entries)
        return self.among([chosen[0].id])

    def load(self) -> LoadedRecording:
        return self.library.load(self.single().entries[0].id)

    def focus(self, id: str) -> Focus:
        return self.scope.focus.get(id, Focus())

    def span(self, loaded: LoadedRecording) -> Span:
        return self.focus(loaded.id).span or loaded.timeline.whole

    @property
    def speaker(self) -> str | None:
        """Whose words the scope is narrowed to."""
        focused = ((id, focus.speakers) for id, focus in self.scope.focus.items() if focus.speakers)
        return max((self.library.store.entry(id).roster.shown[min(n)] for id, n in focused), key=len, default=None)
