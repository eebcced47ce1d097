"""Correcting a transcript, and undoing edits."""

from collections.abc import Iterable

from talktree.api.recordings import RecordingsApi
from talktree.errors import InputError, NotFoundError
from talktree.library import history, replacements
from talktree.results import History, Line, Preview, Recording, RememberedReplacement
from talktree.transcript.timeline import Span


class EditingApi(RecordingsApi):
    def edit_line(self, id: str, line: int, text: str, *, was: str | None = None) -> list[Line]:
        """Give a line other words, or none to delete it. With `was`, it is refused unless the line still reads so."""
        from talktree.library.correcting import edit_line

        edit_line(self._library, id := self._id(id), line, text, was)
        return self.lines(id)

    def assign_lines(self, id: str, lines: int | tuple[int, int], speaker: str) -> list[Line]:
        """Give a line, or those from one up to another, to a speaker. A new name makes a new speaker."""
        from talktree.library.correcting import assign_lines

        span = Span(lines, lines + 1) if isinstance(lines, int) else Span(*lines)
        assign_lines(self._library, id := self._id(id), span, speaker)
        return self.lines(id)

    def turn_at(self, id: str, line: int) -> tuple[int, int]:
        """The lines around this one that the same speaker says in a row."""
        first, stop = self._load(id).turn_at(line)
        return first, stop

    def preview_replacement(
        self,
        old: str | Iterable[str],
        new: str = "",
        *,
        recording: str | None = None,
        collection: str | None = None,
        match_case: bool = False,
    ) -> Preview:
        """The matches in a recording or a collection, and the words there that sound like `old` or `new`."""
        from talktree.library.correcting import preview, replacement_of

        if (recording is None) == (collection is None):
            raise InputError("Give a recording or a collection, and not both.")
        ids = [self._id(recording)] if recording is not None else self._members(collection or "")
        return preview(self._library, ids, replacement_of(old, new, match_case))

    def replace_text(
        self, id: str, old: str | Iterable[str], new: str, *, match_case: bool = False, remember: bool = False
    ) -> int:
        """Replace every whole-word match of `old`, or of several spellings, and return how many there were.

        With `remember`, it is also replaced in what is added to the recording's collection later.
        """
        recording = self.recording(id)
        if remember and not recording.collection:
            raise InputError("A replacement is remembered for a collection. Put the recording in one first.")
        return self._replace([recording.id], old, new, match_case, recording.collection if remember else None)

    def replace_in_collection(
        self, collection: str, old: str | Iterable[str], new: str, *, match_case: bool = False, remember: bool = False
    ) -> int:
        """As `replace_text` in each of its recordings, where it is one step of that recording's history."""
        return self._replace(self._members(collection), old, new, match_case, collection if remember else None)

    def remembered_replacements(self, collection: str) -> list[RememberedReplacement]:
        return replacements.remembered(self._library.database, collection)

    def forget_replacement(self, collection: str, old: str) -> None:
        """Text that it has replaced stays as it is."""
        replacements.forget(self._library.database, collection, old)

    def near_duplicate(self, id: str) -> Recording | None:
        """An earlier recording with nearly the same words, which this one may be a correction of."""
        from talktree.library.duplicates import near_duplicate

        found = near_duplicate(self._library, self._id(id))
        return found and self._library.recording(found)

    def supersede(self, id: str, by: str) -> Recording:
        """Replace a recording's transcript with that of another, which is then removed."""
        from talktree.library.replacing import supersede

        id, by = self._two(id, by)
        supersede(self._library, id, by)
        self.remove(by)
        return self.recording(id)

    def join(self, id: str, second: str, *, remove: bool = False) -> Recording:
        """Add another recording to the end of this one. The second stays in the library, unless `remove` is set."""
        from talktree.library.joining import join

        id, second = self._two(id, second)
        join(self._library, id, second)
        if remove:
            self.remove(second)
        return self.recording(id)

    def history(self, id: str) -> History:
        return history.history(self._library, self._id(id))

    def undo(self, id: str) -> str:
        """Take back the last edit of chapters, speakers, text or minutes, and say what it was."""
        return history.undo(self._library, self._id(id))

    def redo(self, id: str) -> str:
        """Make the edit that was last undone again, and say what it was."""
        return history.redo(self._library, self._id(id))

    def _replace(
        self, ids: list[str], old: str | Iterable[str], new: str, match_case: bool, remember_for: str | None
    ) -> int:
        from talktree.library.correcting import replace_text, replacement_of

        replacement = replacement_of(old, new, match_case)
        if remember_for:
            replacements.remember(self._library.database, remember_for, replacement)
        return sum(replace_text(self._library, id, replacement) for id in ids)

    def _members(self, collection: str) -> list[str]:
        if not (ids := [each.id for each in self.recordings(collection)] if collection.strip() else []):
            raise NotFoundError(f"There is no collection named “{collection}”. Check its name.")
        return ids

    def _two(self, one: str, other: str) -> tuple[str, str]:
        if (first := self._id(one)) == (second := self._id(other)):
            raise InputError("These are one and the same recording. Choose two different ones.")
        return first, second
