"""Reading and editing chapters."""

from functools import partial

from talktree.api.base import Base
from talktree.chapters import editing
from talktree.chapters.export import youtube_notice
from talktree.errors import InputError
from talktree.library import chapters
from talktree.library.chapters import Change, ChapterName, View
from talktree.library.fields import one_line
from talktree.results import Chapter


class ChaptersApi(Base):
    def depths(self, id: str) -> list[int]:
        """How many chapters each depth has."""
        return self._load(id).outline.counts

    def natural_depth(self, id: str) -> int:
        return self._load(id).outline.natural_depth

    def boundaries(self, id: str) -> list[list[int]]:
        """For each depth, the lines at which its chapters start."""
        outline = self._load(id).outline
        return [[span.first for span in outline.cut(depth)] for depth in range(len(outline.counts))]

    def chapters(
        self, id: str, depth: int | None = None, count: int | None = None, within: ChapterName | None = None
    ) -> list[Chapter]:
        """The chapters at a depth, or so many of them, or else the natural ones; or those `within` one chapter."""
        loaded = self._load(id)
        span = None if within is None else chapters.span_of(loaded.outline, within, View())
        return chapters.titled(self._writer, loaded, loaded.outline.cut(depth, count, span))

    def chapters_around(self, id: str, chapter: ChapterName) -> list[Chapter]:
        """The chapters of the whole among which this is one: the natural ones if it can be, else a depth's."""
        loaded = self._load(id)
        span = chapters.span_of(loaded.outline, chapter, View())
        return chapters.titled(self._writer, loaded, loaded.outline.view_of(span))

    def youtube_notice(self, id: str, depth: int | None = None, count: int | None = None) -> str:
        """Which chapters the YouTube export leaves out, in a sentence. It is empty if there are none."""
        return youtube_notice(self._library.recording(self._library.find(id)), self.chapters(id, depth, count))

    def split_chapter(
        self,
        id: str,
        chapter: ChapterName,
        at: float | None = None,
        *,
        line: int | None = None,
        depth: int | None = None,
        count: int | None = None,
    ) -> list[Chapter]:
        """Divide a chapter at a time or a line, or else where it divides best."""
        place = chapters.line_at(self._load(id), at, line)
        return self._edit(id, chapter, View(depth, count), partial(editing.split, at=place), "Split a chapter", grows=1)

    def merge_chapters(
        self, id: str, chapter: ChapterName, *, depth: int | None = None, count: int | None = None
    ) -> list[Chapter]:
        """Join a chapter with the next one."""
        return self._edit(id, chapter, View(depth, count), editing.merge, "Merge two chapters", grows=-1)

    def rename_chapter(
        self, id: str, chapter: ChapterName, title: str, *, depth: int | None = None, count: int | None = None
    ) -> list[Chapter]:
        title = one_line(title, "title")
        description = f"Title a chapter “{title}”" if title else "Clear a chapter's title"
        return self._edit(id, chapter, View(depth, count), partial(editing.rename, title=title), description)

    def move_chapter(
        self,
        id: str,
        chapter: ChapterName,
        at: float | None = None,
        *,
        line: int | None = None,
        depth: int | None = None,
        count: int | None = None,
    ) -> list[Chapter]:
        """Start a chapter at another time or line."""
        if (place := chapters.line_at(self._load(id), at, line)) is None:
            raise InputError("Give the time or the line at which the chapter should start.")
        return self._edit(id, chapter, View(depth, count), partial(editing.move, to=place), "Move a chapter's start")

    def reset_chapters(self, id: str) -> list[Chapter]:
        chapters.reset(self._library, id := self._id(id))
        return self.chapters(id)

    def _edit(
        self, id: str, chapter: ChapterName, view: View, change: Change, description: str, grows: int = 0
    ) -> list[Chapter]:
        spans = chapters.edit(self._writer, id := self._id(id), chapter, view, change, description, grows)
        return chapters.titled(self._writer, self._load(id), spans)
