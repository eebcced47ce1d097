"""Adding, listing and removing recordings."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from talktree.api.backups import BackupsApi
from talktree.api.base import FilePath
from talktree.api.notes import NotesApi
from talktree.errors import ModelError, StorageError, TalktreeError
from talktree.library import adding
from talktree.library.adding import Details, Progress
from talktree.library.fields import Day, recording_fields
from talktree.library.scoping import scope_of
from talktree.results import (
    Added,
    Line,
    Recording,
    Removal,
)
from talktree.transcript.types import Utterance

if TYPE_CHECKING:
    pass


class AddOptions(TypedDict, total=False):
    title: str | None
    date: Day | None
    collection: str | None
    url: str | None
    speakers: int | None
    """How many voices to find, when transcribing."""
    language: str | None
    """The spoken language, such as "fr", when transcribing. Otherwise it is detected."""
    attendees: Sequence[str]
    copy: bool
    """Keep a copy of the media, rather than play it from where it is."""
    progress: Progress | None


class RecordingsApi(NotesApi, BackupsApi):
    def add(
        self, path: FilePath, *, media: FilePath | None = None, upgrade: bool = True, **options: Unpack[AddOptions]
    ) -> Recording:
        """Add a transcript, with the media beside it, or transcribe audio or video. A known one isn't added again."""
        source = adding.source_of(Path(path), Path(media) if media else None)
        id, _ = adding.add_source(self._library, source, Details.of(**options))
        return self._added(id, upgrade, options)

    def add_all(
        self, paths: FilePath | Iterable[FilePath], *, upgrade: bool = True, **options: Unpack[AddOptions]
    ) -> Iterator[Added]:
        """Add files and folders, going on past those that fail."""
        details = Details.of(**options)
        for source in adding.sources_of(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)):
            path = str(source.transcript or source.media)
            try:
                id, known = adding.add_source(self._library, source, details)
            except StorageError:
                raise
            except TalktreeError as error:
                yield Added(path, None, error=str(error))
            else:
                yield Added(path, self._added(id, upgrade, options), known)

    def add_text(self, text: str, *, upgrade: bool = True, **options: Unpack[AddOptions]) -> Recording:
        return self._added(adding.add_pasted(self._library, text, Details.of(**options)), upgrade, options)

    def add_sample(self, *, upgrade: bool = True, progress: Progress | None = None) -> Recording:
        """Add the bundled meeting, which is synthetic."""
        return self.add(
            Path(__file__).parents[1] / "sample" / "meeting.vtt", copy=True, upgrade=upgrade, progress=progress
        )

    def _added(self, id: str, upgrade: bool, options: AddOptions) -> Recording:
        try:
            return self.upgrade(id, options.get("progress")) if upgrade else self.recording(id)
        except ModelError as error:
            raise ModelError(f"The recording was added as {id}, but without the model's summaries. {error}") from error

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
    ) -> Recording:
        """Change what is given. An empty text clears a field."""
        id, fields = self._id(id), recording_fields(title, date, collection, url)
        adding.update(self._library, id, fields, Path(media) if media else None, copy=copy)
        return self.recording(id)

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
