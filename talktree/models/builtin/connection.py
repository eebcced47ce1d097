"""The built-in model as one more server: started on demand, stopped when idle, and serving questions first."""

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace

from pydantic import SecretStr

from talktree.errors import ModelError
from talktree.models.budget import Budget
from talktree.models.builtin.process import ServerProcess
from talktree.models.builtin.weights import model_name
from talktree.models.connection import Connection
from talktree.models.context import Context
from talktree.models.dialect import Dialect, Request
from talktree.models.protocols import Piece
from talktree.models.server import BusyError, Server
from talktree.models.waiting import POLL_SECONDS, StoppedError, Watch
from talktree.settings import BUILTIN, Settings

CONTEXT = 8192
IDLE_SECONDS = 300.0
PAUSE_SECONDS = 3.0
"""How long background work waits after a question's call, as another often follows."""
_LEAST_TIMEOUT = 1800
"""Two cores take minutes to read a full context."""


class BuiltinConnection(Connection):
    def __init__(self, settings: Settings, *, from_form: bool = False) -> None:
        super().__init__(settings, from_form=from_form)
        self._source, self._from_form = settings.builtin_model, from_form
        self._timeout = max(settings.timeout, _LEAST_TIMEOUT)
        self.name = f"{BUILTIN} ({model_name(self._source)})" if self._source else BUILTIN
        self._budget = Budget(self.name, settings.context_tokens or CONTEXT, official=False)
        self.context = self.context or Context(CONTEXT, "by default")
        # Small models' templates drop native tools without an error, so tools are described in the prompt.
        self._dialect = Dialect(effort=None, dropped=frozenset({"tools"}))
        self._reasoning_tokens = 0
        self.process: ServerProcess | None = None
        self._served_by: ServerProcess | None = None
        self._lock = threading.Lock()
        self._calls = self._questions = 0
        self._last_question = -PAUSE_SECONDS
        self._give_way = threading.Event()
        self._idle: threading.Timer | None = None

    @property
    def subject(self) -> str:
        return "the built-in model"

    def close(self) -> None:
        super().close()
        self._stop(idle_only=False)

    def exchange(self, request: Request, tokens: int, watch: Watch, background: bool) -> Generator[Piece, None, None]:
        """There is one slot. A background call is dropped when a question comes, and made again afterwards."""
        if not background:
            with self._question(), self._running(watch):
                yield from super().exchange(request, tokens, watch, background)
            return
        while True:
            give_way = self._wait_for_questions(watch)
            try:
                with self._running(watch):
                    yielding = replace(watch, stops=(*watch.stops, give_way))
                    pieces = list(super().exchange(request, tokens, yielding, background))
            except StoppedError:
                watch.check()
            else:
                yield from pieces
                return

    @contextmanager
    def _question(self) -> Iterator[None]:
        with self._lock:
            self._questions += 1
            self._give_way.set()
        try:
            yield
        finally:
            with self._lock:
                self._questions -= 1
                self._last_question, self._give_way = time.monotonic(), threading.Event()

    def _wait_for_questions(self, watch: Watch) -> threading.Event:
        """The event that the next question will set."""
        while True:
            with self._lock:
                if not self._questions and time.monotonic() - self._last_question >= PAUSE_SECONDS:
                    return self._give_way
            watch.sleep(POLL_SECONDS)

    @contextmanager
    def _running(self, watch: Watch) -> Iterator[None]:
        with self._lock:
            watch.check()
            if not self.process or self.process.ended:
                self.process = ServerProcess(self._source, self._budget.context)
            process = self.process
            self._calls += 1
            if self._idle:
                self._idle.cancel()
        try:
            url = process.url(watch)
            if self._served_by is not process:
                self.server = Server(url, SecretStr(process.key), self._timeout, from_form=self._from_form)
                self._served_by = process
            yield
        except BusyError as error:
            if process.ended:
                raise ModelError(process.state["error"]) from error
            raise
        finally:
            with self._lock:
                self._calls -= 1
                if not self._calls:
                    self._idle = threading.Timer(IDLE_SECONDS, self._stop)
                    self._idle.daemon = True
                    self._idle.start()

    def _stop(self, *, idle_only: bool = True) -> None:
        with self._lock:
            if self.process and not (idle_only and self._calls):
                self.process.stop()
                self.process = None
