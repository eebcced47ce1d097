"""The chat's routes. Each answer is written in a thread of its own, so it outlasts a reload or a lost connection."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Generator
from concurrent.futures import Future
from contextlib import closing

import orjson
from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, NonNegativeInt

from talktree.api import Talktree
from talktree.errors import NotFoundError, TalktreeError
from talktree.results import Answer, Event, Proposal, Quotes, Step, Text
from talktree.web.errors import REMOVED, UNEXPECTED, page_message
from talktree.web.messages import Draft, messages
from talktree.web.routing import App, Visitor

_FRAME_SECONDS = 0.06
_HEARTBEAT_SECONDS = 5
"""An empty frame is sent this often, so that the browser can tell a slow answer from a dead connection."""

Frame = dict[str, object]

router = APIRouter(prefix="/page/chat")


class View(BaseModel):
    """The conversation that a browser shows, and the question that was asked there, if any."""

    conversation: str
    question: str = ""
    earlier: NonNegativeInt | None = None
    """How many turns came before the question. With it, a question that is sent twice is answered once."""
    recordings: list[str] | None = None
    collection: str | None = None
    chapter: str | None = None
    playhead: tuple[str, float] | None = None
    chapters_shown: tuple[str, int] | None = None


@router.post("")
async def show(request: Request, visitor: Visitor, view: View) -> StreamingResponse:
    """Streams one JSON frame to a line: the earlier turns, each state of the answer being written, and the end."""
    chat: Chat = request.app.state.chat
    frames = chat.frames(view, visitor)
    lines = (orjson.dumps(frame) + b"\n" async for frame in frames)
    return StreamingResponse(lines, media_type="application/x-ndjson", headers={"x-accel-buffering": "no"})


@router.post("/proposals")
def apply(app: App, proposal: Proposal) -> None:
    app.apply(proposal)


@router.delete("/{conversation:path}")
async def stop(request: Request, visitor: Visitor, conversation: str) -> None:
    request.app.state.chat.stop(visitor, conversation)


class _Reply:
    def __init__(self, question: str, earlier: int) -> None:
        self.draft = Draft(question)
        self.earlier = earlier
        """How many turns came before it."""
        self.stop = threading.Event()
        self.ended: Future[None] = Future()
        self._shows_progress = False
        """Whether the last step only tells of a wait, so that the next one takes its place."""

    def write(self, events: Generator[Event, None, None]) -> None:
        try:
            with closing(events):
                for event in events:
                    if self.draft.stopped:
                        break
                    self._take(event)
        except TalktreeError as error:
            self.draft.error = page_message(error)
        except Exception:
            logging.getLogger(__name__).exception("An answer failed.")
            self.draft.error = UNEXPECTED

    def _take(self, event: Event) -> None:
        match event:
            case Step():
                kept = self.draft.steps[:-1] if self._shows_progress else self.draft.steps
                self.draft.steps, self._shows_progress = [*kept, event.text], event.is_progress
            case Text():
                self.draft.text = event.text if event.replace else self.draft.text + event.text
                self.draft.markdown = event.markdown
            case Quotes():
                self.draft.quotes = event.quotes
            case Answer():
                self.draft.answer = event


class Chat:
    def __init__(self, app: Talktree) -> None:
        self._app = app
        self._replies: dict[tuple[str, str], _Reply] = {}
        """The answers that are being written, by visitor and conversation."""

    async def frames(self, view: View, visitor: str) -> AsyncIterator[Frame]:
        try:
            async for frame in self._follow(view, visitor):
                yield frame
        except TalktreeError as error:
            yield {"problem": page_message(error)}
        except Exception:
            logging.getLogger(__name__).exception("A conversation could not be shown.")
            yield {"problem": UNEXPECTED}
        yield {"end": True}

    def stop(self, visitor: str, conversation: str) -> None:
        if reply := self._replies.pop((visitor, conversation), None):
            reply.draft.stopped = True
            reply.stop.set()

    async def _follow(self, view: View, visitor: str) -> AsyncIterator[Frame]:
        key = visitor, view.conversation
        while (reply := self._replies.get(key)) and view.question not in ("", reply.draft.question):
            await asyncio.sleep(_FRAME_SECONDS)  # Another tab's question is answered first.
            yield {}
        turns = await asyncio.to_thread(self._app.turns, view.conversation, visitor)
        since = [] if view.earlier is None else turns[view.earlier :]
        if view.question and not reply and all(turn.question.split() != view.question.split() for turn in since):
            reply = self._replies.get(key) or self._begin(view, visitor, len(turns))
        recordings = {recording.id: recording for recording in await asyncio.to_thread(self._app.recordings)}
        earlier = turns[: reply.earlier] if reply else turns
        history = await asyncio.to_thread(lambda: [messages(Draft.of(turn), recordings) for turn in earlier])
        shown = messages(reply.draft, recordings) if reply else []
        yield {"history": history, "reply": shown}
        if not reply:
            return
        ended, last_sent, is_last = asyncio.wrap_future(reply.ended), time.monotonic(), False
        while not is_last:
            await asyncio.wait([ended], timeout=_FRAME_SECONDS)
            is_last = ended.done() or reply.draft.stopped
            changed = shown != (shown := messages(reply.draft, recordings))
            if changed or time.monotonic() - last_sent > _HEARTBEAT_SECONDS:
                last_sent = time.monotonic()
                yield {"reply": shown} if changed else {}
        yield {"answered": reply.draft.answer is not None}

    def _begin(self, view: View, visitor: str, earlier: int) -> _Reply:
        key = visitor, view.conversation
        reply = self._replies[key] = _Reply(view.question, earlier)

        def events() -> Generator[Event, None, None]:
            if set(view.recordings or ()) - self._app.revisions().keys():
                raise NotFoundError(REMOVED)
            yield from self._app.stream(**view.model_dump(exclude={"earlier"}), visitor=visitor, stop=reply.stop)

        def write() -> None:
            reply.write(events())
            reply.ended.set_result(None)

        def forget(_: object) -> None:
            if self._replies.get(key) is reply:
                del self._replies[key]

        asyncio.wrap_future(reply.ended).add_done_callback(forget)  # It runs on the event loop, like `stop`.
        threading.Thread(target=write, daemon=True).start()
        return reply
