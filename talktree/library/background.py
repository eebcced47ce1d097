"""The chat model's work in the background: one recording at a time, from a queue that outlasts a restart."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from talktree.errors import NotFoundError, TalktreeError
from talktree.library.adding import Progress
from talktree.library.library import Library
from talktree.library.upgrading import UnusableError
from talktree.models.waiting import StoppedError
from talktree.results import UpgradeStatus

Work = Callable[[str, threading.Event, Progress], None]
"""Upgrades a recording. It raises `StoppedError` soon after the event is set."""
_STORED_REPLY_SECONDS = 0.4
"""A step that is quicker than this was done before a restart, and says nothing of the model's speed."""


class Background:
    def __init__(self, library: Library, model: str, work: Work) -> None:
        self._library, self._model, self._work = library, model, work
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()
        self._status = UpgradeStatus()
        self._pauses, self._closed = 0, False
        self._seconds = self._words = 0.0
        """How long the steps so far took, and how many words of transcript they stand for."""

    def add(self, ids: Sequence[str]) -> None:
        """Queue these, and go on with whatever was waiting for this model."""
        statement = "INSERT OR IGNORE INTO to_write (recording, model) SELECT id, ? FROM recordings WHERE id = ?"
        self._library.database.run_many(statement, [(self._model, id) for id in ids])
        with self._changed:
            if not (self._thread or self._closed) and self._waiting():
                self._status = UpgradeStatus()
                self._thread = threading.Thread(target=self._run, name="upgrades", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        with self._changed:
            self._library.database.run("DELETE FROM to_write WHERE model = ?", self._model)
            self._status = UpgradeStatus()
            self._stop.set()

    def close(self) -> None:
        with self._changed:
            self._closed, thread = True, self._thread
            self._stop.set()
            self._changed.notify_all()
        if thread:
            thread.join()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The call under way is dropped, and made again afterwards."""
        with self._changed:
            self._pauses += 1
            self._stop.set()
        try:
            yield
        finally:
            with self._changed:
                self._pauses -= 1
                self._changed.notify_all()

    def status(self) -> UpgradeStatus:
        status = self._status
        waiting = tuple(id for id in self._waiting() if id != status.recording)
        words = sum(entry.words for entry in self._library.entries(waiting))
        words += sum(round(e.words * (1 - status.share)) for e in self._library.entries([status.recording or ""]))
        left = round(words * self._seconds / self._words) if self._words and status.recording else None
        return replace(status, waiting=waiting, seconds_left=left)

    def _waiting(self) -> list[str]:
        statement = "SELECT recording FROM to_write WHERE model = ? ORDER BY ticket"
        return [id for (id,) in self._library.database.run(statement, self._model)]

    def _run(self) -> None:
        problem, halted = None, False
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or not self._pauses)
                if self._closed or halted or not (waiting := self._waiting()):
                    self._thread, self._status = None, UpgradeStatus(error=problem)
                    return
                id, self._stop = waiting[0], threading.Event()
                if self._status.recording != id:
                    self._status = UpgradeStatus(id, "Starting")
            try:
                self._work(id, self._stop, self._progress(id, self._stop))
            except StoppedError:
                halted = not self._stop.is_set()  # The model itself was closed.
                continue
            except NotFoundError:
                pass  # It was removed meanwhile.
            except UnusableError as error:
                problem = str(error)
            except Exception as error:  # The rest would fail too, so they wait for the next try.
                if not isinstance(error, TalktreeError):
                    logging.getLogger(__name__).exception("The chat model's background work failed.")
                problem = str(error) if isinstance(error, TalktreeError) else "The model's work failed. See the log."
                halted = True
                continue
            self._library.database.run("DELETE FROM to_write WHERE recording = ? AND model = ?", id, self._model)

    def _progress(self, id: str, stop: threading.Event) -> Progress:
        last = (time.monotonic(), 0.0)

        def progress(stage: str, share: float) -> None:
            nonlocal last
            words = self._library.store.entry(id).words
            with self._changed:
                if stop.is_set():
                    raise StoppedError("The model's work was stopped.")
                if share > last[1]:
                    if (seconds := time.monotonic() - last[0]) > _STORED_REPLY_SECONDS:
                        self._seconds, self._words = self._seconds + seconds, self._words + words * (share - last[1])
                    last = (time.monotonic(), share)
                self._status = UpgradeStatus(id, stage, max(share, self._status.share))

        return progress
