"""Reading and editing speakers."""

from talktree.api.base import Base
from talktree.library import speakers, voiceprints
from talktree.results import Speaker


class SpeakersApi(Base):
    def speakers(self, id: str) -> list[Speaker]:
        loaded = self._load(id)
        return voiceprints.with_suggestions(self._library, loaded.id, speakers.speakers_of(loaded))

    def rename_speaker(self, id: str, speaker: str, name: str) -> list[Speaker]:
        speakers.rename(self._library, id := self._id(id), speaker, name)
        return self._after_speaker_edit(id)

    def merge_speakers(self, id: str, speaker: str, into: str) -> list[Speaker]:
        speakers.merge(self._library, id := self._id(id), speaker, into)
        return self._after_speaker_edit(id)

    def clear_speaker(self, id: str, speaker: str) -> list[Speaker]:
        """Leave a speaker unnamed. A label that was merged into another is set apart again, with its own name."""
        speakers.clear(self._library, id := self._id(id), speaker)
        return self._after_speaker_edit(id)

    def _after_speaker_edit(self, id: str) -> list[Speaker]:
        voiceprints.update(self._library, id)
        return self.speakers(id)
