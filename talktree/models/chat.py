"""The chat model: any OpenAI-compatible server, asked only for what every one of them can do."""

import copy
import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from talktree.errors import ModelError
from talktree.models.budget import Budget
from talktree.models.replies import Restart, Shape, json_values, parse, visible, without_thinking
from talktree.models.server import RejectedError, Server
from talktree.settings import OPENAI_URL, Settings

Item = TypeVar("Item")
Result = TypeVar("Result")
_REASONING_TOKENS = 4000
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


class ChatModel:
    def __init__(self, settings: Settings) -> None:
        assert settings.model
        self.name = settings.model
        self.server = Server(settings.base_url or OPENAI_URL, settings.api_key, settings.timeout)
        self._official = self.server.url.rstrip("/") == OPENAI_URL
        self.budget = Budget(self.name, settings.context_tokens, official=self._official)
        self.usage = Usage()
        self._parallel = settings.parallel_calls
        self._slots = threading.Semaphore(settings.parallel_calls)
        self._unsupported: set[str] = set()
        self._store: ReplyStore | None = None

    def storing(self, store: ReplyStore) -> "ChatModel":
        """The same model, with the replies of `ask` kept in `store` so that each is paid for once."""
        twin = copy.copy(self)
        twin._store = store
        return twin

    def ask(self, prompt: str, shape: type[Shape], reply_tokens: int) -> Shape | None:
        """The reply as `shape`, or None if it can't be read as one or was cut. The prompt must describe the JSON."""
        key = hashlib.sha256(f"{self.name}\0{prompt}".encode()).hexdigest()
        text = self._store.get(key) if self._store else None
        if text is None:
            schema = {"name": shape.__name__.strip("_"), "schema": shape.model_json_schema()}
            choice = self._call(prompt, reply_tokens, response_format={"type": "json_schema", "json_schema": schema})
            text = "" if choice.finish_reason == "length" else without_thinking(choice.message.content or "")
            if self._store:
                self._store.put(key, text)
        return parse(text, shape)

    def write(self, prompt: str, reply_tokens: int) -> str:
        choice = self._call(prompt, reply_tokens)
        return without_thinking(choice.message.content or "")

    def check(self) -> None:
        """Raise a ModelError unless the model replies."""
        self.write("Reply with OK.", 16)

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Do `work`, which calls the model, for the items side by side, within the limit on parallel calls."""

        def limited(item: Item) -> Result:
            with self._slots:
                return work(item)

        pool = ThreadPoolExecutor(self._parallel)
        try:
            return list(pool.map(limited, items))
        finally:
            pool.shutdown(cancel_futures=True)

    def call_tools(self, prompt: str, tools: Sequence[Any], reply_tokens: int) -> list[tuple[str, dict[str, Any]]]:
        """The names and arguments of the tools that the model calls, natively or as JSON in its text."""
        message = self._call(prompt, reply_tokens, **{"tools": tools} if tools else {}).message
        calls = [{"name": c.function.name, "arguments": c.function.arguments} for c in message.tool_calls or ()]
        found = []
        for call in calls or json_values(without_thinking(message.content or "")):
            given = call.get("arguments") or call.get("parameters") or {}
            arguments = next(iter(json_values(given)), {}) if isinstance(given, str) else given
            if isinstance(call.get("name"), str) and isinstance(arguments, dict):
                found.append((call["name"], arguments))
        return found

    def stream(self, prompt: str, reply_tokens: int) -> Iterator[str | Restart]:
        """The reply as it is written, without reasoning text. One that is cut ends in `CUT_NOTICE`."""
        finished = None

        def chunks() -> Iterator[str]:
            nonlocal finished
            with self.server.errors(self.name), self._request(prompt, reply_tokens, stream=True) as events:
                for choice in (choice for event in events for choice in event.choices or ()):
                    finished = choice.finish_reason or finished
                    if choice.delta and choice.delta.content:
                        self._count(reply=choice.delta.content)
                        yield choice.delta.content

        yield from visible(chunks())
        if finished is None:
            raise ModelError(f"{self.server.url} stopped in the middle of its reply. Check that server and ask again.")
        if finished == "length":
            yield CUT_NOTICE

    def _call(self, prompt: str, reply_tokens: int, **extras: Any) -> Any:
        """One reply. The extras are dropped, from then on, for a server that rejects them."""
        extras = {name: value for name, value in extras.items() if name not in self._unsupported}
        try:
            with self.server.errors(self.name):
                reply = self._request(prompt, reply_tokens, **extras)
        except RejectedError:
            if not extras:
                raise
            choice = self._call(prompt, reply_tokens)
            self._unsupported.update(extras)
            return choice
        if not getattr(reply, "choices", None):
            raise ModelError(f"{self.server.url} sent no chat reply. Check TALKTREE_BASE_URL: most end in /v1.")
        self._count(reply=reply.choices[0].message.content or "")
        return reply.choices[0]

    def _request(self, prompt: str, reply_tokens: int, **extras: Any) -> Any:
        tokens = self._count(prompt=prompt + str(extras.get("tools", "")))
        if tokens + reply_tokens > self.budget.context:
            raise ModelError(f"A prompt of {tokens:,} tokens doesn't fit the context. Raise TALKTREE_CONTEXT_TOKENS.")
        # Reasoning counts against the limit, so it gets room where the context has some to spare.
        spare = self.budget.context > 2 * _REASONING_TOKENS
        limit = min(reply_tokens + _REASONING_TOKENS * spare, max(reply_tokens, self.budget.context // 4))
        limit = min(limit, self.budget.context - tokens)
        # OpenAI's reasoning models reject `max_tokens` and `temperature`; Ollama lacks `max_completion_tokens`.
        extras |= {"max_completion_tokens": limit} if self._official else {"max_tokens": limit, "temperature": 0}
        messages: Any = [{"role": "user", "content": prompt}]
        return self.server.client.chat.completions.create(model=self.name, messages=messages, **extras)

    def _count(self, *, prompt: str = "", reply: str = "") -> int:
        sent, received = self.budget.count(prompt), self.budget.count(reply)
        with self.usage.lock:
            self.usage.calls += bool(prompt)
            self.usage.prompt_tokens += sent
            self.usage.reply_tokens += received
        return sent
