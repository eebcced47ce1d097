"""One model on one server: its context, what it accepts, and getting a request through to it."""

import re
import threading
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

from talktree.errors import ModelError
from talktree.models import protocols
from talktree.models.budget import Budget
from talktree.models.context import (
    ASSUMED,
    BY_NAME,
    DEFAULT_CONTEXT,
    HOSTED_CONTEXT,
    Context,
    context_in_error,
    known_context,
    served_context,
    served_name,
)
from talktree.models.dialect import Dialect, Request
from talktree.models.protocols import Piece
from talktree.models.providers import provider_of
from talktree.models.replies import without_thinking
from talktree.models.server import BusyError, RefusalError, RejectedError, Server
from talktree.models.waiting import Watch
from talktree.settings import OPENAI_URL, Settings

_RETRY_SECONDS = (0.5, 2.0)
_LONGEST_RETRY_SECONDS = 60
_REASONING_TOKENS, _MOST_REASONING_TOKENS = 4000, 32_000


class ContextError(ModelError):
    """The prompt was too long. The budget now holds the real context, so a prompt that is built again will fit."""


class Connection:
    def __init__(self, settings: Settings, *, from_form: bool = False) -> None:
        assert settings.model
        self.name = settings.model
        self.server = Server(settings.base_url or OPENAI_URL, settings.api_key, settings.timeout, from_form=from_form)
        self.closed = threading.Event()
        self.context = Context(settings.context_tokens, "as set") if settings.context_tokens else None
        self._provider = provider_of(self.server.url)
        official = self._provider.id == "openai"
        self._budget = Budget(self.name, settings.context_tokens, official=official)
        # OpenAI's reasoning models reject `max_tokens`, and Ollama ignores `max_completion_tokens`.
        self._dialect = Dialect("max_completion_tokens" if official else "max_tokens")
        self._reasoning_tokens = _REASONING_TOKENS
        self._was_away = self._has_replied = False

    @property
    def subject(self) -> str:
        """What a caller is told that it waits for."""
        return f"{self.name} at {urlsplit(self.server.url).hostname}"

    def close(self) -> None:
        self.closed.set()

    def budget(self, watch: Watch) -> Budget:
        """The first use asks the server for its context. If it was away then, it is asked again once it replies."""
        if not self.context or (self._was_away and self._has_replied):
            self._set_context(self._find_context(watch))
        return self._budget

    def _set_context(self, context: Context) -> None:
        self._budget.context, self.context = context.tokens, context
        if context.templated:
            self._dialect = replace(self._dialect, dropped=self._dialect.dropped - {"chat_template_kwargs"})
        if not context.tools:
            self._dialect = self._dialect.without("tools")

    def _find_context(self, watch: Watch) -> Context:
        name, hosted = self.name, self._provider.hosted
        self._was_away = False
        try:
            if found := served_context(self.server, name, watch, hosted=hosted):
                return found
            if self._provider.id == "azure":
                name = served_name(self.server, name, watch)
        except ModelError:
            watch.check()
            self._was_away = not self._has_replied
        if tokens := known_context(name):
            return Context(tokens, BY_NAME)
        return Context(HOSTED_CONTEXT if hosted else DEFAULT_CONTEXT, ASSUMED)

    def exchange(self, request: Request, tokens: int, watch: Watch, background: bool) -> Generator[Piece, None, None]:
        """The reply to a request of `tokens` tokens. One that is all reasoning is asked for again with more room."""
        context = self.budget(watch).context
        if tokens + request.reply_tokens > context:
            advice = self.server.advice("context")
            raise ContextError(f"A prompt of {tokens:,} tokens doesn't fit the context. {advice}")
        # Reasoning counts against the limit, so it gets room where the context has some to spare.
        limit = min(request.reply_tokens + self._reasoning_tokens, max(request.reply_tokens, context // 4))
        most = min(request.reply_tokens + _MOST_REASONING_TOKENS, context - tokens)
        if self._reasoning_tokens == _MOST_REASONING_TOKENS:
            limit = most
        text, called, finish = "", False, None
        with closing(self._negotiate(request, min(limit, most), watch)) as pieces:
            for piece in pieces:
                text, called, finish = text + piece.text, called or bool(piece.calls), piece.finish or finish
                self._learn_from_name(piece.model)
                yield piece
        if (
            finish == "length"
            and not called
            and not without_thinking(text)
            and self._reasoning_tokens > 0
            and limit < most
        ):
            self._reasoning_tokens = _MOST_REASONING_TOKENS
            if text:
                yield Piece("</think>")
            yield from self._negotiate(request, most, watch)

    def _learn_from_name(self, served: str | None) -> None:
        """A gateway's name for a model may say nothing, while its replies carry the real one."""
        if served and self.context and self.context.source == ASSUMED and (tokens := known_context(served)):
            self._set_context(Context(tokens, BY_NAME))

    def _negotiate(self, request: Request, limit: int, watch: Watch) -> Generator[Piece, None, None]:
        """Send the request, changing it after each refusal. What worked is remembered."""
        dialect = first = self._dialect
        retries = iter(_RETRY_SECONDS)
        subject = self.subject
        while True:
            body = dialect.body(request, limit)
            send = protocols.response if dialect.responses else protocols.chat_completion
            started = False
            try:
                with (
                    self.server.errors(self.name),
                    closing(watch.follow(send(self.server, self.name, body), subject)) as pieces,
                ):
                    for piece in pieces:
                        if not started and dialect != first:
                            self._dialect = dialect
                        started = self._has_replied = True
                        yield piece
                return
            except RefusalError as error:
                if started:
                    raise ModelError(self.broke_off()) from error
                if not isinstance(error, BusyError):
                    dialect = self._after_refusal(error, dialect, body)
                elif (pause := next(retries, None)) is None:
                    raise
                else:
                    pause = min(error.retry_after or pause, _LONGEST_RETRY_SECONDS)
                    watch.tell(f"{subject} {'is busy' if error.status else 'is away'}. Trying again in {pause:.0f} s")
                    watch.sleep(pause)

    def broke_off(self) -> str:
        return f"{self.server.url} stopped in the middle of its reply. Check that server and ask again."

    def _after_refusal(self, error: RefusalError, dialect: Dialect, body: dict[str, object]) -> Dialect:
        if real := context_in_error(error.said):
            if real < self._budget.context:
                self._set_context(Context(real, "as its server reported when a prompt was too long"))
            raise ContextError(
                f"The prompt was too long for {self.name}, whose context is {real:,} tokens. "
                "Ask again: prompts are now fitted to that."
            ) from error
        # A 404 names the model, whose name may hold any word. OpenRouter also sends one for a model without tools.
        said = re.sub(rf"(?<!\w){re.escape(self.name)}(?!\w)", "", error.said)
        changed = dialect.after_refusal(said, body) if error.status else None
        if not changed and isinstance(error, RejectedError):
            changed = dialect.plainer(body)
        if not changed:
            raise error
        return changed
