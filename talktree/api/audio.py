"""Clips, the vocabulary, known voices, unfinished transcriptions and watched folders."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Event
from typing import Unpack

from talktree.api.base import FilePath
from talktree.api.recordings import AddOptions, RecordingsApi
from talktree.library import drafts, vocabulary, voiceprints
from talktree.library.fields import well_formed
from talktree.library.watching import WatchedFolder
from talktree.results import Added
from talktree.results.audio import Draft, Voiceprint
from talktree.transcript.listing import passed_over
from talktree.transcript.types import Utterance


class AudioApi(RecordingsApi):
    def clip(self, id: str, start: float, end: float, path: FilePath = ".") -> Path:
        """Write a part with its subtitles to a new `.mp4`, `.m4a`, `.mp3` or `.wav` file, or into a folder."""
        from talktree.library import playback

        recording = self.recording(id)
        return playback.clip(
            self._library, recording.id, playback.existing(recording.media), start, end, Path(path).expanduser()
        )

    def playable(self, id: str, *, sound: bool = False) -> Path:
        """The media, or a copy if browsers can't play it. With `sound`, an MP3 in any case."""
        from talktree.library import playback

        recording = self.recording(id)
        return playback.playable(self._library, recording.id, playback.existing(recording.media), sound=sound)

    def vocabulary(self, collection: str | None = None) -> list[str]:
        """The terms of the whole library, or those of one collection alone. The newest come first."""
        return vocabulary.terms(self._library.database, collection)

    def add_terms(self, terms: Iterable[str], collection: str | None = None) -> list[str]:
        """Tell the transcriber to expect these names and terms in what is added from now on."""
        vocabulary.add(self._library.database, terms, collection)
        return self.vocabulary(collection)

    def remove_terms(self, terms: Iterable[str], collection: str | None = None) -> list[str]:
        vocabulary.remove(self._library.database, terms, collection)
        return self.vocabulary(collection)

    def voiceprints(self) -> list[Voiceprint]:
        return voiceprints.listing(self._library)

    def forget_voice(self, name: str) -> list[Voiceprint]:
        """Erase a person's voiceprints, and return them. Their name stays where it was confirmed."""
        return voiceprints.forget(self._library, name)

    def forget_all_voices(self) -> list[Voiceprint]:
        return voiceprints.forget(self._library, None)

    def drafts(self) -> list[Draft]:
        """Transcriptions that are under way, in any process, or were stopped."""
        return drafts.listing(self._library)

    def draft_transcript(self, id: str) -> list[Utterance]:
        return drafts.utterances(self._library, id)

    def draft_playable(self, id: str, *, sound: bool = False) -> Path:
        from talktree.library import playback

        return playback.playable(self._library, id, playback.existing(drafts.media_of(self._library, id)), sound=sound)

    def discard_draft(self, id: str) -> None:
        drafts.give_up(self._library, id)

    def watch(
        self,
        folder: FilePath,
        *,
        settle: float = 10,
        stop: Event | None = None,
        upgrade: bool = True,
        **options: Unpack[AddOptions],
    ) -> Iterator[Added]:
        """Add each file of a folder once it has not changed for `settle` seconds, until `stop` is set."""
        watched, stop = WatchedFolder(self._library, Path(folder).expanduser(), settle), stop or Event()
        while not stop.is_set():
            for paths in watched.complete():
                again: set[Path] = set()
                reasons = {path: reason for path in paths if (reason := passed_over(path))}
                for path, reason in reasons.items():
                    yield Added(well_formed(str(path)), None, error=reason, status="skipped", reason=reason)
                usable = [path for path in paths if path not in reasons]
                for added in self.add_all(usable, upgrade=upgrade, **options) if usable else ():
                    again.update(Path(file.path) for file in added.files if added.retryable)
                    yield added
                watched.remember(set(paths) - again)
            stop.wait(min(2, settle / 2))
