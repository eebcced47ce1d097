"""The library: finding, loading and removing recordings, and the indexes over them."""

import dataclasses
import datetime
import json
import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from cachetools import LRUCache

from talktree.errors import NotFoundError
from talktree.library import keywords, parts
from talktree.library.database import Database
from talktree.library.index import Index
from talktree.library.indexing import index_rows, store_index_rows
from talktree.library.loaded import LoadedRecording
from talktree.library.media import Media
from talktree.library.store import RecordingRow, Store
from talktree.models.embedder import embedder_name, load_embedder
from talktree.results import Recording
from talktree.settings import Settings
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.types import Transcript

if TYPE_CHECKING:
    from talktree.models.embedder import Embedder

_CACHED_SENTENCES = 150_000  # About 200 hours, in 300 MB.


def _timeline_key(entry: RecordingRow) -> tuple[int, str, int]:
    return entry.number, entry.embedder, entry.text_version


class Library:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings.home)
        self.store = Store(self.database)
        self.index = Index(self.store, settings)
        self.media = Media(self.database, settings.home)
        self._loaded: LRUCache[str, LoadedRecording] = LRUCache(
            _CACHED_SENTENCES, lambda loaded: min(len(loaded.timeline), _CACHED_SENTENCES)
        )
        self._embedders: dict[str, Embedder] = {}
        self._cache_lock, self._embedding = threading.Lock(), threading.Lock()
        self._erase_removed()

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
            same = cached and _timeline_key(cached.entry) == _timeline_key(entry)
            timeline = cached.timeline if cached and same else self._timeline(entry)
            outline, digest, *rows = self.store.parts(id, "outline", "digest", "index places", "index vectors")
        loaded = LoadedRecording(entry, timeline, parts.unpack_index_rows(*rows), outline, digest)
        with self._cache_lock:
            self._loaded[id] = loaded
        return loaded

    def _timeline(self, entry: RecordingRow) -> Timeline:
        sentences, vectors, postings = self.store.parts(entry.id, "sentences", "vectors", "postings")
        return parts.unpack_timeline(sentences, vectors, postings, entry.language)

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

    def remove(self, id: str) -> None:
        """Remove a recording, with the turns of conversations that drew on it."""
        with self.store.changing(id):
            entry = self.store.entry(id)
            self.database.run(
                "DELETE FROM turns WHERE number IN (SELECT turn FROM turn_sources WHERE recording = ?)", id
            )
            self.database.run("DELETE FROM recordings WHERE id = ?", id)
            keywords.erase(self.database, entry.number)
            self.database.run("INSERT INTO to_index (recording, replaces) VALUES (?, ?)", id, entry.embedder)
            self.database.run("INSERT OR IGNORE INTO to_erase VALUES (?)", id)
        with self._cache_lock:
            self._loaded.pop(id, None)
        self._erase_removed()
        self.index.update()

    def _erase_removed(self) -> None:
        """Wipe what removed recordings leave behind. If this is interrupted, the next opening finishes it."""
        if not (removed := self.database.run("SELECT recording FROM to_erase")):
            return
        with self.database.errors(), self.media.lock, self.database.transaction():
            for id in {id for (id,) in removed} - self.store.entries().keys():
                self.media.erase(id)
            self.database.run("INSERT INTO keywords (keywords) VALUES ('optimize')")
        self.database.run("PRAGMA wal_checkpoint(TRUNCATE)")
        self.database.run_many("DELETE FROM to_erase WHERE recording = ?", removed)

    def close(self) -> None:
        self.index.close()
        self.database.close()
