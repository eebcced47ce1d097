"""The vector index, kept in step with SQLite.

Two processes that each hold a Chroma folder open lose vectors. So every use is under a file lock, every write sets a
new generation in SQLite, and a process that sees a generation other than its own reopens the folder first.
"""

import hashlib
import re
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from talktree.errors import StorageError, TalktreeError
from talktree.library.chroma import chroma_at
from talktree.library.folders import file_lock
from talktree.library.parts import LEVELS, IndexRows, unpack_index_rows
from talktree.library.store import RemovedError, Store
from talktree.settings import Settings
from talktree.transcript.timeline import Span, Vectors

Result = TypeVar("Result")
_BATCH = 5000
_WRITING = "writing"
# Chroma's filter reads the whole collection: 3 ms at 10 hours, 30 ms at 500. Beyond this many recordings
# in the library, the rows of a few are compared directly.
_FILTER_UP_TO = 32
_FEW = 8


class Hit(NamedTuple):
    recording: str
    level: str
    span: Span
    similarity: float


class Index:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._database = store, store.database
        self._chroma = chroma_at(settings.home, settings.chroma_url, self._database.fact("library"))
        self._file_lock = file_lock(settings.home, "index")

    def query(self, embedder: str, vector: Vectors, recordings: Sequence[str] | None, limit: int) -> list[Hit]:
        """The rows most like `vector`, best first."""
        entries = self._store.entries()
        if recordings is not None:
            recordings = [id for id in recordings if id in entries and entries[id].embedder == embedder]
            if not recordings or (len(recordings) <= _FEW and len(entries) > _FILTER_UP_TO):
                return self._compare(vector, recordings, limit)
        whole = recordings is None or len(recordings) == len(entries)
        where = None if whole else {"recording": {"$in": recordings}}
        found = self._use(lambda: self._nearest(embedder, vector, limit, where))
        return [hit for hit in found if hit.recording in entries]

    def update(self) -> None:
        """Bring the index up to date. Whatever is left undone here is done by the next use."""
        if self._database.value("SELECT 1 FROM to_index"):
            self.open()

    def open(self) -> None:
        """Load and check the index now, so that the first query doesn't wait for it."""
        self._use(lambda: None)

    def close(self) -> None:
        with self._chroma.lock:
            self._chroma.forget()

    def _nearest(self, embedder: str, vector: Vectors, limit: int, where: Any = None) -> list[Hit]:
        reply = self._collection(embedder).query(vector[None], n_results=limit, where=where, include=["distances"])
        places = (id.split(":") for id in reply["ids"][0])
        return [
            Hit(recording, level, Span(int(first), int(stop)), 1 - distance)
            for (recording, level, first, stop), distance in zip(places, reply["distances"][0], strict=True)
        ]

    def _compare(self, vector: Vectors, recordings: Sequence[str], limit: int) -> list[Hit]:
        hits = []
        for id in recordings:
            try:
                places, vectors = self._rows(id)
            except RemovedError:
                continue
            similarities = vectors @ vector
            for row in np.argsort(-similarities)[:limit]:
                level, first, stop = places[row].tolist()
                hits.append(Hit(id, LEVELS[level], Span(first, stop), float(similarities[row])))
        return sorted(hits, key=lambda hit: -hit.similarity)[:limit]

    def _use(self, work: Callable[[], Result]) -> Result:
        """Do `work` on an index that is up to date. If Chroma fails, rebuild it and try once more."""
        with self._chroma.lock, self._database.errors(), self._file_lock:
            try:
                with self._chroma.using():
                    self._catch_up()
                    return work()
            except (TalktreeError, KeyboardInterrupt, SystemExit):
                raise
            except BaseException:  # A panic in Chroma's Rust core is no Exception.
                try:
                    with self._chroma.using():
                        self._write(rebuild=True)
                        return work()
                except TalktreeError:
                    raise
                except Exception as error:
                    reason = re.sub(r"//[^/\s]*@", "//", " ".join(str(error).split()))[:120]  # Less any password.
                    raise StorageError(
                        f"The search index failed ({reason}). "
                        "Check its free space and try again: it is rebuilt from the library."
                    ) from None

    def _catch_up(self) -> None:
        generation = self._database.fact("index")
        if generation != self._chroma.generation:
            self._chroma.close()
        # The first holds if it is new or has moved, or its writer died.
        if not generation.startswith(f"{self._chroma.place} ") or self._chroma.is_damaged():
            return self._write(rebuild=True)
        reopened = self._chroma.generation is None
        if self._database.value("SELECT 1 FROM to_index"):
            self._write(rebuild=False)
        else:
            self._chroma.generation = generation
        if reopened and not self._is_whole():
            self._write(rebuild=True)
        return None

    def _is_whole(self) -> bool:
        """Whether each collection has all its rows, and finds the oldest, which is read from its files."""
        with self._database.transaction("DEFERRED"):
            entries = list(self._store.entries().values())
            if self._database.value("SELECT 1 FROM to_index"):  # Another process has just added one.
                return True
            oldest = {entry.embedder: entry.id for entry in reversed(entries)}
            probes = {embedder: self._rows(id).vectors[0] for embedder, id in oldest.items()}
        expected: Counter[str] = Counter()
        for entry in entries:
            expected[entry.embedder] += entry.index_rows
        return all(
            self._collection(embedder).count() == rows
            and any(hit.similarity > 0.99 for hit in self._nearest(embedder, probes[embedder], 10))
            for embedder, rows in expected.items()
        )

    def _write(self, *, rebuild: bool) -> None:
        with self._chroma.writing():
            self._write_rows(rebuild=rebuild)

    def _write_rows(self, *, rebuild: bool) -> None:
        with self._database.transaction():
            self._database.set_fact("index", _WRITING)
            tickets = self._database.run("SELECT ticket, recording, replaces FROM to_index ORDER BY ticket")
            entries = self._store.entries()
        if rebuild:
            self._chroma.wipe()
        for id, embedder in {(id, old) for _, id, old in tickets if old and not rebuild}:
            self._collection(embedder).delete(where={"recording": id})
        for id in entries if rebuild else {id for _, id, _ in tickets} & entries.keys():
            self._insert(id)
        if any(old for _, _, old in tickets):
            for name in set(self._chroma.names()) - {self._name(e.embedder) for e in entries.values()}:
                self._chroma.drop(name)
        generation = f"{self._chroma.place} {uuid.uuid4().hex}"
        with self._database.transaction():
            self._database.run("DELETE FROM to_index WHERE ticket <= ?", tickets[-1][0] if tickets else 0)
            self._database.set_fact("index", generation)
        self._chroma.generation = generation

    def _insert(self, id: str) -> None:
        with self._database.transaction("DEFERRED"):
            if not (entry := self._store.entries().get(id)):
                return
            places, vectors = self._rows(id)
        # Chroma keeps what is deleted readable in its files, so it gets places and no text.
        ids = [f"{id}:{LEVELS[level]}:{first}:{stop}" for level, first, stop in places.tolist()]
        for at in range(0, len(ids), _BATCH):
            batch = ids[at : at + _BATCH]
            metadatas = [{"recording": id}] * len(batch)
            self._collection(entry.embedder).upsert(batch, vectors[at : at + _BATCH], metadatas)

    def _rows(self, id: str) -> IndexRows:
        return unpack_index_rows(*self._store.parts(id, "index places", "index vectors"))

    def _name(self, embedder: str) -> str:
        return hashlib.sha256(embedder.encode()).hexdigest()[:12]

    def _collection(self, embedder: str) -> Any:
        return self._chroma.collection(self._name(embedder))
