"""What one server accepts in a chat request, learned from its refusals."""

import re
from dataclasses import dataclass, replace
from typing import Any

from talktree.models.messages import Message, Tools, flattened, without_system

_EFFORTS = ("none", "minimal", "low")
_LIMITS = ("max_tokens", "max_completion_tokens")
_OPTIONAL = {
    "chat_template_kwargs": r"chat_template_kwargs",
    "temperature": r"temperature",
    "response_format": r"response_format|json_schema|response_schema|structured output|grammar",
    "tools": r"\btools?\b|tool[_ -](choice|use|call)|function[_ ]call",
    "stream": r"\bstream(ing)?\b",
    "system": r"\b(system|developer)\b.{0,20}(role|message|instruction|prompt)|\brole\b.{0,60}\bsystem\b",
}
"""What a request can do without, and the words by which a refusal names it."""


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    reply_tokens: int
    stream: bool = False
    tools: Tools = ()
    schema: dict[str, Any] | None = None


@dataclass(frozen=True)
class Dialect:
    limit_name: str = "max_tokens"
    most_reply_tokens: int | None = None
    effort: str | None = "none"
    dropped: frozenset[str] = frozenset({"chat_template_kwargs"})
    responses: bool = False
    """Whether calls go to OpenAI's Responses API, where models that always reason have their tools."""

    def body(self, request: Request, limit: int) -> dict[str, Any]:
        """The chat completion to ask for."""
        native = bool(request.tools) and "tools" not in self.dropped
        messages = request.messages if native else flattened(request.messages, request.tools)
        wanted = {
            "messages": without_system(messages) if "system" in self.dropped else messages,
            self.limit_name: min(limit, self.most_reply_tokens or limit),
            "temperature": 0,
            "reasoning_effort": self.effort,
            "chat_template_kwargs": {"enable_thinking": False},
            "response_format": request.schema and {"type": "json_schema", "json_schema": request.schema},
            "tools": list(request.tools) or None,
            "stream": request.stream or None,
        }
        return {name: value for name, value in wanted.items() if value is not None and name not in self.dropped}

    def without(self, *names: str) -> "Dialect":
        return replace(self, dropped=self.dropped | set(names))

    def after_refusal(self, said: str, body: dict[str, Any]) -> "Dialect | None":
        """The dialect to try next, if the server's message names a part of `body`."""
        said = said.lower()
        if "v1/responses" in said and not self.responses:
            return replace(self, responses=True)
        if self.effort and re.search(r"reasoning|think", said) and not re.search(r"temperature|max_\w*tokens", said):
            higher = _EFFORTS[_EFFORTS.index(self.effort) + 1 :]
            offered = [effort for effort in higher if re.search(rf"\b{effort}\b", said)]
            # A message about the value, and not the parameter, leaves a low effort worth trying.
            about_value = re.search(rf"\b{self.effort}\b|budget|mandatory|disabled", said)
            return replace(self, effort=next(iter(offered or (higher[-1:] if about_value else ())), None))
        if re.search(r"max_?(completion_|output_?)?tokens", said):
            sent, other = body[self.limit_name], _LIMITS[self.limit_name == _LIMITS[0]]
            if smaller := [number for number in map(int, re.findall(r"\d{3,}", said)) if 256 <= number < sent]:
                return replace(self, most_reply_tokens=max(smaller))
            if self.limit_name not in self.dropped and other not in self.dropped:
                return replace(self.without(self.limit_name), limit_name=other)
        sent_parts = body.keys() | {message["role"] for message in body["messages"]}
        named = (name for name, words in _OPTIONAL.items() if name in sent_parts and re.search(words, said))
        return self.without(name) if (name := next(named, None)) else None

    def plainer(self, body: dict[str, Any]) -> "Dialect | None":
        """The dialect to try after a refusal that names nothing: first without tuning, then without features."""
        if body.keys() & {"temperature", "reasoning_effort", "chat_template_kwargs"}:
            return replace(self.without("temperature", "chat_template_kwargs"), effort=None)
        features = body.keys() & {"response_format", "tools"}
        return self.without(*features) if features else None
