"""The chat model: the built-in one, or one on any OpenAI-compatible server."""

import copy
import hashlib
import json
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from cachetools import LRUCache

from talktree.errors import ModelError
from talktree.models.budget import Budget
from talktree.models.builtin.connection import BuiltinConnection
from talktree.models.connection import Connection
from talktree.models.dialect import Request
from talktree.models.messages import (
    Message,
    Prompt,
    ToolCall,
    Tools,
    as_messages,
    joined_calls,
    prompt_text,
    with_written_calls,
)
from talktree.models.replies import Restart, Shape, parse, visible, without_thinking
from talktree.models.waiting import Watch
from talktree.settings import SavedModel, Settings

Item = TypeVar("Item")
Result = TypeVar("Result")
CUT_NOTICE = "\n\n(The model's reply was cut off at its length limit.)"


class ReplyStore(Protocol):
    def get(self, key: str) -> str | None: ...
    def put(self, key: str, reply: str) -> None: ...


@dataclass
class Usage:
    """What has been sent and received, with tokens as the budget counts them."""

    calls: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock, repr=False, compare=False)


@dataclass
class _Reply:
    """A reply, filled in as it arrives."""

    text: str = ""
    finish: str | None = None
    calls: list[dict[str, Any]] = field(default_factory=list)
    reasoning: dict[str, Any] = field(default_factory=dict)


class ChatModel:
    """`storing`, `watched` and `in_background` return twins, which share the connection and the count of usage."""

    def __init__(self, settings: Settings, *, from_form: bool = False) -> None:
        """`from_form` words errors for someone who chose the model in a form, and has set no variables."""
        self.builtin = settings.builtin
        saved = SavedModel.load(settings.home)
        from_form = from_form or bool(saved and (saved.model, saved.base_url) == (settings.model, settings.base_url))
        self._connection = (BuiltinConnection if self.builtin else Connection)(settings, from_form=from_form)
        self.name = self._connection.name
        self.usage = Usage()
        self._parallel = 1 if self.builtin else settings.parallel_calls
        self._slots = threading.Semaphore(self._parallel)
        self._watch = Watch((self._connection.closed,))
        self._background = False
        self._store: ReplyStore | None = None
        self._echoes: LRUCache[str, tuple[dict[str, Any], dict[str, Any]]] = LRUCache(256)

    @property
    def budget(self) -> Budget:
        return self._connection.budget(self._watch)

    @property
    def context_note(self) -> str | None:
        """The context in use and where that figure is from, or None until the server has been asked."""
        context = self._connection.context
        return context and f"{context.tokens:,} tokens, {context.source}"

    def storing(self, store: ReplyStore) -> "ChatModel":
        """The same model, with good replies of `ask` and `write` kept in `store` so that each is paid for once."""
        twin = copy.copy(self)
        twin._store = store
        return twin

    def watched(self, stop: threading.Event | None, waiting: Callable[[str], None] | None = None) -> "ChatModel":
        """The same model, whose calls raise `StoppedError` once `stop` is set. `waiting` is told why one is slow."""
        twin = copy.copy(self)
        twin._watch = Watch((*self._watch.stops, *([stop] if stop else [])), waiting or self._watch.waiting)
        return twin

    def in_background(self) -> "ChatModel":
        """The same model, for work that gives way to questions where both can't run at once."""
        twin = copy.copy(self)
        twin._background = True
        return twin

    def close(self) -> None:
        """Stop every call of this model and its twins. Nothing more is sent."""
        self._connection.close()

    def ask(self, prompt: Prompt, shape: type[Shape], reply_tokens: int) -> Shape | None:
        """The reply as `shape`, or None if it can't be read as one or was cut. The prompt must describe the JSON."""
        key = self._key(prompt)
        if self._store is not None and (stored := parse(self._store.get(key) or "", shape)) is not None:
            return stored
        schema = {"name": shape.__name__.strip("_"), "schema": shape.model_json_schema()}
        reply = self._whole(Request(as_messages(prompt), reply_tokens, schema=schema))
        text = without_thinking(reply.text)
        found = None if reply.finish == "length" else parse(text, shape)
        if self._store is not None and found is not None:
            self._store.put(key, text)
        return found

    def write(self, prompt: Prompt, reply_tokens: int, *, keep_cut: bool = True) -> str:
        """The reply's text. One that was cut is never stored, and without `keep_cut` it comes back empty."""
        key = self._key(prompt)
        if self._store is not None and (stored := self._store.get(key)):
            return stored
        reply = self._whole(Request(as_messages(prompt), reply_tokens))
        text = without_thinking(reply.text)
        if reply.finish == "length":
            return text if keep_cut else ""
        if self._store is not None and text:
            self._store.put(key, text)
        return text

    def check(self) -> None:
        """Raise a ModelError unless the model writes something."""
        if not self.write("Reply with OK.", 16):
            advice = "If it reasons at length, give it a larger context. Otherwise choose another model."
            raise ModelError(f"{self.name} replied with no text. {advice}")

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Do `work`, which calls the model, for the items side by side, within the limit on parallel calls."""

        def limited(item: Item) -> Result:
            with self._slots:
                return work(item)

        pool = ThreadPoolExecutor(self._parallel)
        try:
            # Only background work shares the limit, so that a question never queues behind it.
            return list(pool.map(limited if self._background else work, items))
        finally:
            pool.shutdown(cancel_futures=True)

    def stream(self, prompt: Prompt, reply_tokens: int) -> Iterator[str | Restart]:
        """The reply as it is written, without reasoning text. One that is cut ends in `CUT_NOTICE`."""
        reply = _Reply()
        with closing(self._receive(Request(as_messages(prompt), reply_tokens, stream=True), reply)) as chunks:
            yield from visible(chunks)
        if reply.finish == "length":
            yield CUT_NOTICE

    def converse(self, messages: Prompt, tools: Tools, reply_tokens: int) -> Iterator[str | Restart | ToolCall]:
        """As `stream`, but the model may call tools, natively or as JSON in its text. The calls come last."""
        reply, called = _Reply(), False
        request = Request([self._echoed(each) for each in as_messages(messages)], reply_tokens, True, tools)
        with closing(self._receive(request, reply)) as chunks:
            for piece in with_written_calls(visible(chunks), tools):
                called = called or isinstance(piece, ToolCall)
                yield piece
        for call, own in joined_calls(reply.calls):
            with self.usage.lock:
                self._echoes[call.id] = own, reply.reasoning
            yield call
        if reply.finish == "length" and not (called or reply.calls):
            yield CUT_NOTICE

    def _key(self, prompt: Prompt) -> str:
        asked = prompt if isinstance(prompt, str) else json.dumps(as_messages(prompt))
        return hashlib.sha256(f"{self.name}\0{asked}".encode()).hexdigest()

    def _echoed(self, message: Message) -> Message:
        """The message with the fields that came with its calls, such as Gemini's thought signatures."""
        calls = []
        for call in message.get("tool_calls") or ():
            with self.usage.lock:
                own, reasoning = self._echoes.get(call["id"], ({}, {}))
            calls.append(call | own)
            message = message | reasoning | {"tool_calls": calls}
        return message

    def _whole(self, request: Request) -> _Reply:
        reply = _Reply()
        list(self._receive(request, reply))
        return reply

    def _receive(self, request: Request, reply: _Reply) -> Generator[str, None, None]:
        """The text as it arrives. The rest of the reply is left in `reply`."""
        budget = self.budget
        tokens = budget.count(prompt_text(request.messages, request.tools))
        try:
            with closing(self._connection.exchange(request, tokens, self._watch, self._background)) as pieces:
                for piece in pieces:
                    reply.text += piece.text
                    reply.calls += piece.calls
                    reply.finish = piece.finish or reply.finish
                    for name, value in piece.reasoning.items():
                        reply.reasoning[name] = reply.reasoning[name] + value if name in reply.reasoning else value
                    yield piece.text
        finally:
            received = budget.count(reply.text)
            with self.usage.lock:
                self.usage.calls += 1
                self.usage.prompt_tokens += tokens
                self.usage.reply_tokens += received
        if reply.finish is None:
            raise ModelError(self._connection.broke_off())
