"""What is written about a recording: minutes, summaries and exports, and the chat model's work on them."""

from collections.abc import Iterable

from talktree.api.base import Base
from talktree.library import chapters, documents, exporting, minutes
from talktree.library.adding import Progress
from talktree.library.chapters import ChapterName, View
from talktree.results import Chapter, Estimate, Minutes, MinutesItem, Recording, UpgradeStatus
from talktree.summaries.templates import load_template, template_files


class NotesApi(Base):
    def estimate(self, id: str) -> Estimate:
        """About how many model calls and tokens `upgrade` would take."""
        return self._writer.estimate(self._id(id))

    def upgrade(self, id: str, progress: Progress | None = None) -> Recording:
        """Have the chat model write a recording's minutes, titles and summaries, unless it has.

        If its replies are unusable, the recording keeps its own words and `written_by` stays as it was.
        """
        return self._library.recording(self._writer.upgrade(self._id(id), progress).entry)

    def upgrade_later(self, ids: str | Iterable[str]) -> None:
        """Upgrade these in the background, and return at once. The queue outlasts a restart."""
        self._writer.upgrade_later([self._id(id) for id in ([ids] if isinstance(ids, str) else ids)])

    def resume_upgrades(self) -> None:
        """Go on with the background work that a restart or an error interrupted."""
        self._writer.upgrade_later([])

    def stop_upgrades(self) -> None:
        """Stop the background work at once, and empty its queue. What is written stays."""
        self._writer.stop_upgrades()

    def upgrade_status(self) -> UpgradeStatus:
        return self._writer.status()

    def summary(
        self, id: str, depth: int | None = 0, count: int | None = None, chapter: ChapterName | None = None
    ) -> list[Chapter]:
        """Chapters with their summaries. Depth 0 is the whole recording, or the whole of `chapter`."""
        # An upgrade may move the chapters, and an id names one of those that the caller has seen.
        named = chapter is not None and not str(chapter).isdecimal()
        loaded = self._load(id) if named else self._writer.upgrade_unless_busy(self._id(id))
        span = None if chapter is None else chapters.span_of(loaded.outline, chapter, View())
        spans = loaded.outline.cut(None if count is not None and depth == 0 else depth, count, span)
        return chapters.summarised(self._writer, loaded, spans)

    def minutes(
        self,
        id: str,
        template: str | None = None,
        *,
        depth: int | None = None,
        count: int | None = None,
        upgrade: bool = True,
    ) -> Minutes:
        """The minutes, with people's edits. With `upgrade=False` they are what is there now, with no waiting."""
        if template:  # A wrong name fails before the model is paid for.
            load_template(template, minutes.template_folder(self._library))
        loaded = self._writer.upgrade(self._id(id)) if upgrade else self._load(id)
        return minutes.minutes(self._writer, loaded, template, View(depth, count))

    def templates(self) -> list[str]:
        """The names of Talktree's templates for minutes, and of those in the library's `templates` folder."""
        return list(template_files(minutes.template_folder(self._library)))

    def choose_template(self, id: str, template: str | None) -> None:
        """Use this template for the recording from now on. With None, its kind chooses again."""
        minutes.choose_template(self._library, self._id(id), template)

    def add_item(
        self,
        id: str,
        kind: str,
        text: str,
        *,
        owner: str | None = None,
        due: str | None = None,
        at: float | None = None,
        line: int | None = None,
    ) -> MinutesItem:
        """Add to the "points", "decisions", "actions" or "questions". `at` or `line` gives the item its moment."""
        loaded, given = self._load(id), {"kind": kind, "text": text, "owner": owner, "due": due}
        return minutes.add_item(self._library, loaded, chapters.line_at(loaded, at, line), given)

    def edit_item(
        self,
        id: str,
        item: str,
        *,
        text: str | None = None,
        kind: str | None = None,
        owner: str | None = None,
        due: str | None = None,
        answer: str | None = None,
        done: bool | None = None,
        template: str | None = None,
    ) -> MinutesItem:
        """Change the item with this id. An empty `owner` or `due` clears it, and `done` ticks a task off."""
        given = {"text": text, "kind": kind, "owner": owner, "due": due, "answer": answer, "done": done}
        return minutes.edit_item(self._writer, self._load(id), template, item, given)

    def delete_item(self, id: str, item: str, *, template: str | None = None) -> None:
        minutes.edit_item(self._writer, self._load(id), template, item, {}, delete=True)

    def export_minutes(self, minutes: Minutes, format: str = "markdown") -> bytes:
        """A file of these minutes: "markdown", "docx" for Word, or "text" for an email."""
        return documents.document(minutes, format)

    def export(self, id: str, format: str, depth: int | None = None, count: int | None = None) -> str:
        """The transcript, the chapters or the minutes, in one of `EXPORTS`."""
        return exporting.export(self._writer, self._id(id), format, View(depth, count))
