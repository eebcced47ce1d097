"""Wipe what removed recordings and conversations leave on the disk. What is interrupted is finished later."""

import threading
from contextlib import suppress

from talktree.errors import StorageError
from talktree.library.media import Media
from talktree.library.store import Store

_WAIT_SECONDS = 2.0
_RETRY_SECONDS = 1.0
_LOG = ""
"""In `to_erase`, in place of a recording: only SQLite's log is left to wipe."""


class Eraser:
    def __init__(self, store: Store, media: Media) -> None:
        self._store, self._database, self._media = store, store.database, media
        self._closed, self._retrying = threading.Event(), threading.Lock()

    def note(self, recording: str = _LOG) -> None:
        """Call this in the transaction that deletes text, and `erase` after it."""
        self._database.run("INSERT OR REPLACE INTO to_erase VALUES (?)", recording)

    def erase(self, wait: float = _WAIT_SECONDS) -> bool:
        """False if another program's reading keeps old pages on the disk. They are wiped as soon as it ends."""
        self._erase_files()
        if self._wipe_log(wait):
            return True
        threading.Thread(target=self._retry, name="eraser", daemon=True).start()
        return False

    def close(self) -> None:
        self._closed.set()

    def _erase_files(self) -> None:
        if not (removed := self._database.run("SELECT recording FROM to_erase WHERE recording <> ?", _LOG)):
            return
        with self._database.errors(), self._media.lock:
            for id in {id for (id,) in removed} - self._store.entries().keys():
                self._media.erase(id)
            with self._database.transaction():
                self._database.run("INSERT INTO keywords (keywords) VALUES ('optimize')")
                self._database.run_many("DELETE FROM to_erase WHERE recording = ?", removed)
                self.note()

    def _wipe_log(self, wait: float) -> bool:
        statement = "SELECT rowid FROM to_erase WHERE recording = ?"
        if (noted := self._database.value(statement, _LOG)) is None:
            return True
        if not self._database.empty_log(wait):
            return False
        self._database.run("DELETE FROM to_erase WHERE rowid = ? AND recording = ?", noted, _LOG)
        return True

    def _retry(self) -> None:
        with self._retrying, suppress(StorageError):  # The library was closed. Its next opening goes on.
            while not self._closed.wait(_RETRY_SECONDS) and not self._wipe_log(0):
                pass
