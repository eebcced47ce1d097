"""The library: finding, loading and removing recordings, and the indexes over them."""

import dataclasses
import datetime
import json
import re
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cachetools import LRUCache

from talktree.errors import NotFoundError
from talktree.library import keywords, parts
from talktree.library.database import FILE_NAME, Database
from talktree.library.erasing import Eraser
from talktree.library.folders import is_own
from talktree.library.index import Index
from talktree.library.indexing import index_rows, store_index_rows
from talktree.library.loaded import LoadedRecording
from talktree.library.media import Media
from talktree.library.store import RecordingRow, RemovedError, Store
from talktree.models.embedder import embedder_name, load_embedder
from talktree.results import Recording, Removal
from talktree.settings import Settings
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.types import Transcript

if TYPE_CHECKING:
    from talktree.models.embedder import Embedder

Result = TypeVar("Result")
_ID = re.compile(r"[0-9a-f]{12}\b")
_CACHED_SENTENCES = 150_000  # About 200 hours, in 300 MB.


def _timeline_key(entry: RecordingRow) -> tuple[int, str, int]:
    return entry.number, entry.embedder, entry.text_version


class Library:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.home)
        self.store = Store(self.database)
        self.index = Index(self.store, settings)
        self.media = Media(self.store, settings.home)
        self._loaded: LRUCache[str, LoadedRecording] = LRUCache(
            _CACHED_SENTENCES, lambda loaded: min(len(loaded.timeline), _CACHED_SENTENCES)
        )
        self._embedders: dict[str, Embedder] = {}
        self._cache_lock, self._embedding = threading.Lock(), threading.Lock()
        self._restored = self.database.fact("restored")
        self.eraser = Eraser(self.store, self.media)
        self.eraser.erase(wait=0)

    def ids(self) -> list[str]:
        return list(self.store.entries())

    def find(self, name: str) -> RecordingRow:
        """The recording with this id, or the only one whose title or file name holds `name`."""
        entries = self.store.entries()
        if name in entries:
            return entries[name]
        asked = name.strip().casefold()
        titles = {id: (entry.shown_title.casefold(), entry.source.casefold()) for id, entry in entries.items()}
        matches = [id for id, names in titles.items() if asked in names] or [
            id
            for id, names in titles.items()
            if asked and (any(asked in name for name in names) or (len(asked) >= 4 and id.startswith(asked)))
        ]
        if len(matches) == 1:
            return entries[matches[0]]
        if not matches and _ID.fullmatch(name):
            raise RemovedError(name)
        if not matches:
            raise NotFoundError(f"No recording matches {name!r}. `talktree list` shows their ids and titles.")
        some = ", ".join(f"{entries[id].shown_title} ({id})" for id in matches[:5])
        raise NotFoundError(f"{len(matches)} recordings match {name!r}, such as {some}. Use the id of one.")

    def recording(self, entry: RecordingRow) -> Recording:
        return Recording(
            id=entry.id,
            title=entry.shown_title,
            duration=entry.duration,
            date=datetime.date.fromisoformat(entry.date) if entry.date else None,
            collection=entry.collection,
            language=entry.language,
            words=entry.words,
            synopsis=entry.roster.fill(entry.synopsis),
            keywords=json.loads(entry.keywords),
            source=entry.source,
            media=entry.media and str(self.settings.home / entry.media),
            url=entry.url,
            written_by=entry.written_by,
            start=entry.start,
        )

    def load(self, id: str) -> LoadedRecording:
        with self._cache_lock:
            cached = self._loaded.get(id)
        if cached and cached.entry is self.store.entry(id):
            return cached
        with self.database.transaction("DEFERRED"):
            entry = self.store.entry(id)
            if self._restored != (restored := self.database.fact("restored")):
                with self._cache_lock:
                    self._loaded.clear()
                self._restored, cached = restored, None
            same = cached and _timeline_key(cached.entry) == _timeline_key(entry)
            timeline = cached.timeline if cached and same else self._timeline(entry)
            outline, digest, *rows = self.store.parts(id, "outline", "digest", "index places", "index vectors")
        loaded = LoadedRecording(entry, timeline, parts.unpack_index_rows(*rows), outline, digest)
        with self._cache_lock:
            self._loaded[id] = loaded
        return loaded

    def _timeline(self, entry: RecordingRow) -> Timeline:
        sentences, vectors, postings = self.store.parts(entry.id, "sentences", "vectors", "postings")
        return parts.unpack_timeline(sentences, vectors, postings, entry.language, entry.roster.labels)

    def transcript(self, id: str) -> Transcript:
        """As it was read, but with today's names, title, date and URL."""
        entry = self.store.entry(id)
        recording, names = self.recording(entry), entry.roster.names
        stored = parts.unpack_transcript(self.store.parts(id, "transcript")[0])
        named = (
            dataclasses.replace(u, speaker=u.speaker and names.get(u.speaker, u.speaker)) for u in stored.utterances
        )
        return dataclasses.replace(
            stored, utterances=tuple(named), title=recording.title, date=recording.date, url=recording.url
        )

    def languages(self, recordings: Sequence[str] | None) -> set[str]:
        return {entry.language for entry in self.entries(recordings)}

    def embedder(self, language: str) -> "Embedder":
        name = embedder_name(self.settings, language)
        if name not in self._embedders:
            self._embedders[name] = load_embedder(self.settings, language)
        return self._embedders[name]

    def embedders(self, recordings: Sequence[str] | None) -> dict[str, "Embedder"]:
        """The embedders of these recordings, by name. One embedded under other settings is embedded again first."""
        entries = self.entries(recordings)
        names = {language: embedder_name(self.settings, language) for language in {e.language for e in entries}}
        for entry in entries:
            if entry.embedder != names[entry.language]:
                self._embed_again(entry.id, names[entry.language])
        return {name: self.embedder(language) for language, name in names.items()}

    def _embed_again(self, id: str, name: str) -> None:
        with self._embedding:
            while (loaded := self.load(id)).embedder != name:
                vectors = self.embedder(loaded.entry.language).embed([said.text for said in loaded.timeline.sentences])
                timeline = dataclasses.replace(loaded.timeline, vectors=vectors)
                rows = index_rows(timeline, loaded.outline, loaded.digest)
                with self.store.changing(id):
                    if _timeline_key(self.store.entry(id)) == _timeline_key(loaded.entry):  # Not edited meanwhile.
                        store_index_rows(self.store, id, timeline, rows, replaces=loaded.embedder)
                        self.store.set_parts(id, {"vectors": parts.pack_vectors(vectors)})
                        self.store.set(id, embedder=name)

    def keyword_hits(
        self, term_ids: Iterable[int], recordings: Sequence[str] | None, limit: int
    ) -> list[tuple[str, Span, float]]:
        ids = {entry.number: entry.id for entry in self.entries(recordings)}
        found = keywords.hits(self.database, term_ids, None if recordings is None else ids, limit)
        return [(ids[number], span, score) for number, span, score in found if number in ids]

    def entries(self, recordings: Sequence[str] | None) -> list[RecordingRow]:
        entries = self.store.entries()
        return list(entries.values()) if recordings is None else [entries[id] for id in recordings if id in entries]

    def despite_removals(self, work: Callable[[], Result]) -> Result:
        """Do `work`, and again whenever a recording is removed from under it."""
        gone = set()
        while True:
            try:
                return work()
            except RemovedError as error:
                if error.id in gone and error.id not in self.store.entries():  # The work insists on it.
                    raise
                gone.add(error.id)

    def remove(self, id: str) -> Removal:
        """Remove a recording, with the turns of conversations that drew on it."""
        from talktree.library.conversations import erase_turns

        with self.store.changing(id):
            entry = self.store.entry(id)
            turns = erase_turns(self.database, id)
            self.database.run("DELETE FROM jobs WHERE done AND instr(state, ?)", id)
            self.database.run("DELETE FROM recordings WHERE id = ?", id)
            keywords.erase(self.database, entry.number)
            self.database.run("INSERT INTO to_index (recording, replaces) VALUES (?, ?)", id, entry.embedder)
            self.eraser.note(id)
        with self._cache_lock:
            self._loaded.pop(id, None)
        erased = self.eraser.erase()
        self.index.update()
        return Removal(turns, erased)

    def is_own_file(self, path: Path) -> bool:
        """Whether a file or folder is part of the library itself."""
        path, home = path.resolve(), self.settings.home
        if path.parent == home:
            return is_own(path) or path.name.startswith((FILE_NAME, "talktree-"))
        return path.parent == self.media.folder and bool(_ID.match(path.name))

    def close(self) -> None:
        self.eraser.close()
        self.index.close()
        self.database.close()
