"""Listing, changing and removing recordings."""

from pathlib import Path

from talktree.api.adding import AddingApi, Remark, tell
from talktree.api.adding import AddOptions as AddOptions
from talktree.api.backups import BackupsApi
from talktree.api.base import FilePath
from talktree.library import updating
from talktree.library.fields import Day, recording_fields
from talktree.library.scoping import scope_of
from talktree.results import Line, Recording, Removal
from talktree.transcript.comparing import length_mismatch
from talktree.transcript.media import check_media
from talktree.transcript.pairing import read_file
from talktree.transcript.types import Utterance


class RecordingsApi(AddingApi, BackupsApi):
    def recordings(self, collection: str | None = None) -> list[Recording]:
        """In the order of adding."""
        ids = scope_of(self._library, None, collection=collection).recordings
        return [self._library.recording(entry) for entry in self._library.entries(ids)]

    def recording(self, id: str) -> Recording:
        return self._library.recording(self._library.find(id))

    def revisions(self) -> dict[str, int]:
        """For each recording, a number that grows whenever it changes."""
        return {id: entry.revision for id, entry in self._library.store.entries().items()}

    def speaker_names(self) -> dict[str, list[str]]:
        """For each recording, what its speakers are called."""
        return {id: entry.roster.shown for id, entry in self._library.store.entries().items()}

    def update(
        self,
        id: str,
        *,
        title: str | None = None,
        date: Day | None = None,
        collection: str | None = None,
        url: str | None = None,
        media: FilePath | None = None,
        copy: bool = False,
        transcript: FilePath | None = None,
        encoding: str | None = None,
        remark: Remark | None = None,
    ) -> Recording:
        """Change what is given. An empty text clears a field, or detaches the media.

        `transcript` is a corrected file to take the place of the recording's own.
        """
        id, fields, doubts = self._id(id), recording_fields(title, date, collection, url), []
        file = Path(media).expanduser() if media else None
        if file:
            check_media(file)  # Before anything is changed.
        if transcript:
            from talktree.library.replacing import replace_transcript

            corrected = read_file(Path(transcript).expanduser(), encoding)
            replace_transcript(self._library, id, corrected.content)
            doubts += corrected.doubts
        updating.update(self._library, id, fields, file, copy=copy)
        if media == "":
            updating.detach_media(self._library, id)
        if file and (mismatch := self.media_warning(id, file)):
            doubts.append(mismatch)
        tell(remark, doubts)
        return self.recording(id)

    def media_warning(self, id: str, media: FilePath) -> str | None:
        """A warning if audio or video can hardly be this recording's, going by its length."""
        return length_mismatch(self._library.transcript(self._id(id)), check_media(Path(media).expanduser()))

    def turns_using(self, id: str) -> int:
        """How many questions and answers, of all visitors, would be erased with a recording."""
        from talktree.library.conversations import count_turns

        return count_turns(self._library.database, self._id(id))

    def remove(self, id: str) -> Removal:
        """Erase a recording, Talktree's copy of its media, and the answers that drew on it."""
        return self._library.remove(self._id(id))

    def transcript(self, id: str) -> list[Utterance]:
        """The cues or turns of the source, with today's names."""
        return list(self._library.transcript(self._id(id)).utterances)

    def lines(self, id: str) -> list[Line]:
        """The sentences, which chapters and quotes refer to by number."""
        loaded = self._load(id)
        return list(map(loaded.line, range(len(loaded.timeline))))
