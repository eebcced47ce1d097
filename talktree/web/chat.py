"""The chat's handlers. Each answer is written in a thread of its own, so it outlasts a reload or a change of view."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Generator
from concurrent.futures import Future
from contextlib import closing

import gradio as gr
from pydantic import BaseModel

from talktree.api import Talktree
from talktree.errors import TalktreeError
from talktree.results import Answer, Event, Step, Text
from talktree.web.jobs import UNEXPECTED
from talktree.web.messages import Draft, Message, messages

_FRAME_SECONDS = 0.06


class View(BaseModel):
    """What the browser shows, and the question that was just asked there, if any."""

    id: str
    conversation: str
    question: str = ""
    recordings: list[str] | None = None
    collection: str | None = None
    chapter: str | None = None
    playhead: tuple[str, float] | None = None


class _Reply:
    def __init__(self, question: str, earlier: int) -> None:
        self.draft = Draft(question)
        self.earlier = earlier
        """How many turns came before it."""
        self.ended: Future[None] = Future()

    def write(self, events: Generator[Event, None, None]) -> None:
        try:
            with closing(events):
                for event in events:
                    if self.draft.stopped:
                        break
                    self._take(event)
        except TalktreeError as error:
            self.draft.error = str(error)
        except Exception:
            logging.getLogger(__name__).exception("An answer failed.")
            self.draft.error = UNEXPECTED

    def _take(self, event: Event) -> None:
        match event:
            case Step():
                self.draft.steps.append(event.text)
            case Text():
                self.draft.text = event.text if event.replace else self.draft.text + event.text
            case Answer():
                self.draft.answer = event


class Chat:
    def __init__(self, app: Talktree) -> None:
        self._app = app
        self._replies: dict[tuple[str, str], _Reply] = {}
        """The answers that are being written, by visitor and conversation."""
        self._watched: dict[tuple[str, str], _Reply] = {}
        """The answers that a browser is following, by visitor and view."""

    async def show(self, event: gr.EventData, request: gr.Request) -> AsyncIterator[list[Message]]:
        """Show a conversation, and follow its answer for as long as one is being written."""
        view, visitor = View.model_validate(event.view), request.state.visitor
        reply = self._replies.get((visitor, view.conversation))
        turns = await asyncio.to_thread(self._app.turns, view.conversation, visitor)
        if view.question and not reply:
            reply = self._begin(view, visitor, len(turns))
        recordings = {recording.id: recording for recording in await asyncio.to_thread(self._app.recordings)}
        earlier = turns[: reply.earlier] if reply else turns
        history = [message for turn in earlier for message in messages(Draft.of(turn), recordings)]
        if not reply:
            yield history
            return
        self._watched[visitor, view.id], ended, shown = reply, asyncio.wrap_future(reply.ended), None
        try:
            while (visitor, view.id) in self._watched:
                await asyncio.wait([ended], timeout=_FRAME_SECONDS)
                is_last = ended.done() or reply.draft.stopped
                if shown != (shown := messages(reply.draft, recordings)):
                    yield history + shown
                if is_last:
                    break
        finally:
            self._watched.pop((visitor, view.id), None)

    async def stop(self, event: gr.EventData, request: gr.Request) -> None:
        if reply := self._watched.get((request.state.visitor, event.id)):
            reply.draft.stopped = True
            self._forget(reply)

    async def leave(self, event: gr.EventData, request: gr.Request) -> None:
        self._watched.pop((request.state.visitor, event.id), None)

    def _begin(self, view: View, visitor: str, earlier: int) -> _Reply:
        reply = self._replies[visitor, view.conversation] = _Reply(view.question, earlier)

        def events() -> Generator[Event, None, None]:
            yield from self._app.stream(**view.model_dump(exclude={"id"}), visitor=visitor)

        def write() -> None:
            reply.write(events())
            self._forget(reply)
            reply.ended.set_result(None)

        threading.Thread(target=write, daemon=True).start()
        return reply

    def _forget(self, reply: _Reply) -> None:
        for key in [key for key, running in self._replies.copy().items() if running is reply]:
            self._replies.pop(key, None)
