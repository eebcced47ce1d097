"""Wait for a server in a way that can be stopped at once, and that says what is being waited for.

Requests run on one event loop of their own, because only there can a connection be dropped before it has answered.
"""

import asyncio
import queue
import threading
import time
from collections.abc import AsyncIterator, Callable, Generator
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from talktree.errors import ModelError

Item = TypeVar("Item")
POLL_SECONDS = 0.05
_FIRST_NOTICE_SECONDS, _NOTICE_SECONDS = 3, 5
_STARTING = threading.Lock()


class StoppedError(ModelError):
    """The call was stopped on purpose: by its caller, or because the model was disconnected."""


@dataclass(frozen=True)
class Watch:
    """The events that stop a call, and who is told what it waits for."""

    stops: tuple[threading.Event, ...] = ()
    waiting: Callable[[str], None] | None = None

    def check(self) -> None:
        if any(stop.is_set() for stop in self.stops):
            raise StoppedError("The model was stopped.")

    def tell(self, text: str) -> None:
        self.check()
        if self.waiting:
            self.waiting(text)

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.check()
            time.sleep(min(left, POLL_SECONDS))

    def follow(self, items: AsyncIterator[Item], subject: str) -> Generator[Item, None, None]:
        """The items as they come. Stopping, or closing this iterator, cancels the request behind them."""
        self.check()
        arrived: queue.SimpleQueue[tuple[Item] | None] = queue.SimpleQueue()

        async def pump() -> None:
            async for item in items:
                arrived.put((item,))

        with _STARTING:
            task = asyncio.run_coroutine_threadsafe(pump(), _loop())
        task.add_done_callback(lambda _: arrived.put(None))
        try:
            while found := self._next(arrived, subject):
                yield found[0]
            task.result()
        finally:
            task.cancel()

    def _next(self, arrived: "queue.SimpleQueue[Item]", subject: str) -> Item:
        start, notice = time.monotonic(), _FIRST_NOTICE_SECONDS
        while True:
            self.check()
            try:
                return arrived.get(timeout=POLL_SECONDS)
            except queue.Empty:
                if (waited := time.monotonic() - start) >= notice:
                    self.tell(f"Waiting for {subject} ({waited:.0f} s)")
                    notice += _NOTICE_SECONDS


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model-calls", daemon=True).start()
    return loop
