"""What is written about a recording: summaries and exports."""

from typing import TYPE_CHECKING

from talktree.api.base import Base
from talktree.library import chapters, exporting
from talktree.library.adding import Progress
from talktree.library.chapters import ChapterName, View
from talktree.results import (
    Chapter,
    Estimate,
    Recording,
)

if TYPE_CHECKING:
    pass


class NotesApi(Base):
    def estimate(self, id: str) -> Estimate:
        """About how many model calls and tokens `upgrade` would take."""
        return self._writing.estimate(self._id(id))

    def upgrade(self, id: str, progress: Progress | None = None) -> Recording:
        """Have the chat model write a recording's summaries and vote on its names, unless it has."""
        return self._library.recording(self._writing.upgrade(self._id(id), progress).entry)

    def summary(
        self, id: str, depth: int | None = 0, count: int | None = None, chapter: ChapterName | None = None
    ) -> list[Chapter]:
        """Chapters with their summaries. Depth 0 is the whole recording, or the whole of `chapter`."""
        loaded = self._writing.upgrade(self._id(id))
        span = None if chapter is None else chapters.span_of(loaded.outline, chapter, View())
        spans = loaded.outline.cut(None if count is not None and depth == 0 else depth, count, span)
        return chapters.summarised(self._writing, loaded, spans)

    def export(self, id: str, format: str, depth: int | None = None, count: int | None = None) -> str:
        """The transcript, the chapters or notes, in one of `EXPORTS`."""
        return exporting.export(self._writing, self._id(id), format, View(depth, count))
