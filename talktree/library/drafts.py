"""Transcriptions that are under way. Each part is stored as it is heard, to be read at once and never heard twice."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from filelock import FileLock, Timeout

from talktree.errors import InputError, NotFoundError
from talktree.library.database import Database
from talktree.library.folders import file_lock
from talktree.library.library import Library
from talktree.results.audio import Draft
from talktree.transcript.speech.types import Heard, Progress
from talktree.transcript.types import Utterance, Word

_KEPT_SECONDS = 7 * 24 * 3600
_INDEXING_SECONDS = 120
"""For so long, a draft that is complete is taken to be on its way into the library."""
_GONE = "That transcription is no longer under way. Look for it in the library."


class DraftParts:
    """The checkpoint of one transcription."""

    def __init__(self, database: Database, id: str) -> None:
        self._database, self._id = database, id

    def get(self, key: str) -> Heard | None:
        data = self._database.value("SELECT data FROM draft_parts WHERE draft = ? AND key = ?", self._id, key)
        return _unpack(data) if data else None

    def put(self, key: str, heard: Heard, reached: float, duration: float, seconds_left: float) -> None:
        said = [(each.text, each.start, each.end, list(map(tuple, each.words))) for each in heard.utterances]
        with self._database.transaction():
            self._database.run(
                "INSERT OR REPLACE INTO draft_parts SELECT id, ?, ? FROM drafts WHERE id = ?",
                *(key, orjson.dumps([said, heard.language]), self._id),
            )
            self._database.run(
                "UPDATE drafts SET reached = ?, duration = ?, due = ?, changed = ? WHERE id = ?",
                *(reached, duration, time.time() + seconds_left, time.time(), self._id),
            )


def _unpack(data: bytes) -> Heard:
    said, language = orjson.loads(data)
    utterances = [Utterance(None, text, start, end, tuple(map(Word._make, words))) for text, start, end, words in said]
    return Heard(utterances, language)


def _lock(library: Library, id: str) -> FileLock:
    """Held while the transcription runs. The system lets go of it if the process dies."""
    return file_lock(library.settings.home, f"draft-{id}")


def _is_running(library: Library, id: str) -> bool:
    try:
        with _lock(library, id).acquire(timeout=0):
            return False
    except Timeout:
        return True


@contextmanager
def drafting(library: Library, id: str, media: Path, method: str, progress: Progress) -> Iterator[DraftParts]:
    """Open the draft, or go on with an earlier one that was made by the same `method`."""
    database, lock = library.database, _lock(library, id)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress("Waiting for the same file, which is being transcribed", 0.0)
    try:
        with database.transaction():
            database.run("DELETE FROM drafts WHERE id = ? AND method <> ?", id, method)
            database.run(
                "INSERT INTO drafts (id, method, media, changed) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET media = excluded.media, changed = excluded.changed, due = NULL",
                *(id, method, str(media.absolute()), time.time()),
            )
        yield DraftParts(database, id)
        database.run("UPDATE drafts SET reached = duration, changed = ? WHERE id = ?", time.time(), id)
    except InputError:  # The file is at fault, so there is nothing to go on with.
        database.run("UPDATE drafts SET reached = 0 WHERE id = ?", id)
        raise
    finally:
        lock.release()
        if database.value("SELECT reached FROM drafts WHERE id = ?", id) == 0:
            discard(library, id)


def listing(library: Library) -> list[Draft]:
    """Drafts that were left for a week are erased."""
    found = []
    rows = library.database.run("SELECT id, media, reached, duration, due, changed FROM drafts ORDER BY rowid")
    for id, media, reached, duration, due, changed in rows:
        age = time.time() - changed
        running = _is_running(library, id) or (reached == duration and age < _INDEXING_SECONDS)
        if not running and (id in library.store.entries() or age > _KEPT_SECONDS):
            discard(library, id)
        else:
            left = max(0.0, due - time.time()) if running and due else None
            found.append(Draft(id, Path(media).name, reached, duration, running, left))
    return found


def media_of(library: Library, id: str) -> Path:
    if not (media := library.database.value("SELECT media FROM drafts WHERE id = ?", id)):
        raise NotFoundError(_GONE)
    return Path(media)


def utterances(library: Library, id: str) -> list[Utterance]:
    """What has been heard so far. It has no speakers yet."""
    media_of(library, id)
    rows = library.database.run("SELECT data FROM draft_parts WHERE draft = ?", id)
    return sorted((said for (data,) in rows for said in _unpack(data).utterances), key=lambda said: said.start or 0)


def give_up(library: Library, id: str) -> None:
    media_of(library, id)
    if _is_running(library, id):
        raise InputError("It is still being transcribed. Cancel that first.")
    discard(library, id)


def discard(library: Library, id: str) -> None:
    if library.database.run("DELETE FROM drafts WHERE id = ? RETURNING id", id):
        with suppress(OSError):  # Windows refuses while another process looks at it.
            Path(_lock(library, id).lock_file).unlink()
        if id not in library.store.entries():
            with library.media.lock:
                library.media.erase(id)
