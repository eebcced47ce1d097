"""Chat messages and tool calls in OpenAI's format, and their plain-text form for models without native tools."""

import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from talktree.models.replies import Restart, json_values

Message = dict[str, Any]
Prompt = str | Sequence[Mapping[str, Any]]
Tools = Sequence[Mapping[str, Any]]
"""OpenAI's function schemas: `{"type": "function", "function": {"name", "description", "parameters"}}`."""

_CALL_START = re.compile(r"\{|\[\s*(\{|$)|``|`$|<(tool_call|[a-z_]*$)")
_HOW_TO_CALL = (
    'To call a tool, reply with only JSON such as {"name": "the tool", "arguments": {}}, one line for each call. '
    "The tools are:"
)


def _call_id() -> str:
    return uuid.uuid4().hex[:9]  # Mistral takes only ids of nine letters and digits.


@dataclass(frozen=True, kw_only=True)
class ToolCall:
    name: str
    arguments: dict[str, Any]
    id: str = field(default_factory=_call_id)

    def as_dict(self) -> dict[str, Any]:
        """An item of an assistant message's `tool_calls`."""
        arguments = json.dumps(self.arguments, ensure_ascii=False)
        return {"id": self.id, "type": "function", "function": {"name": self.name, "arguments": arguments}}


def as_messages(prompt: Prompt) -> list[Message]:
    return [{"role": "user", "content": prompt}] if isinstance(prompt, str) else [dict(each) for each in prompt]


def prompt_text(prompt: Prompt, tools: Tools = ()) -> str:
    """All the text of a prompt, to count its tokens."""
    return "\n".join(message["content"] for message in flattened(as_messages(prompt), tools))


def flattened(messages: Sequence[Message], tools: Tools = ()) -> list[Message]:
    """The conversation as text alone, with `tools` described in the system message. Roles alternate."""
    if tools:
        described = "\n".join([_HOW_TO_CALL, *(json.dumps(tool["function"], ensure_ascii=False) for tool in tools)])
        at = int(messages[0]["role"] == "system")
        messages = [*messages[:at], {"role": "system", "content": described}, *messages[at:]]
    names: dict[str, str] = {}
    plain: list[Message] = []
    for message in messages:
        role, parts = message["role"], [message.get("content") or ""]
        for call in message.get("tool_calls") or ():
            name = names[call["id"]] = call["function"]["name"]
            written = {"name": name, "arguments": _arguments(call["function"]["arguments"])}
            parts.append(json.dumps(written, ensure_ascii=False))
        if role == "tool":
            role, parts = "user", [f"Result of {names.get(message.get('tool_call_id', ''), 'the tool')}:", *parts]
        text = "\n".join(part for part in parts if part)
        if plain and plain[-1]["role"] == role:
            plain[-1]["content"] += f"\n\n{text}"
        else:
            plain.append({"role": role, "content": text})
    return plain


def without_system(messages: Sequence[Message]) -> list[Message]:
    """For models whose template has no system role: its text opens the first user message."""
    system = [message["content"] for message in messages if message["role"] == "system"]
    first, *rest = (message for message in messages if message["role"] != "system")
    return [first | {"content": "\n\n".join([*system, first["content"]])}, *rest]


def joined_calls(pieces: Iterable[dict[str, Any]]) -> list[tuple[ToolCall, dict[str, Any]]]:
    """Streamed pieces of native calls as whole calls, each with the provider's own fields that came with it."""
    calls: list[dict[str, Any]] = []
    by_index: dict[int | None, dict[str, Any]] = {}
    for piece in pieces:
        function, call = piece.get("function") or {}, by_index.get(piece.get("index"))
        # Gemini and Ollama give several calls one index, so a new id or a second name also starts a call.
        again = call and function.get("name") and call["name"] and not (piece.get("id") and piece["id"] == call["id"])
        if call is None or again:
            call = by_index[piece.get("index")] = {"id": piece.get("id"), "name": "", "arguments": "", "own": {}}
            calls.append(call)
        given = function.get("arguments") or ""
        call["name"] = function.get("name") or call["name"]
        call["arguments"] += given if isinstance(given, str) else json.dumps(given)
        call["own"] |= {key: value for key, value in piece.items() if key not in ("index", "id", "type", "function")}
    return [
        (ToolCall(id=call["id"] or _call_id(), name=call["name"], arguments=_arguments(call["arguments"])), call["own"])
        for call in calls
        if call["name"]
    ]


def with_written_calls(pieces: Iterable[str | Restart], tools: Tools) -> Iterator[str | Restart | ToolCall]:
    """A streamed reply, in which calls written as JSON become calls. Text that may be one is held back to the end."""
    held = ""
    for piece in pieces:
        if isinstance(piece, Restart):
            held = ""
            yield piece
            continue
        held += piece
        start = found.start() if (found := _CALL_START.search(held)) else len(held)
        if start:
            yield held[:start]
            held = held[start:]
    if held:
        calls = _written_calls(held, {tool["function"]["name"] for tool in tools})
        yield from calls
        if not calls:
            yield held


def _written_calls(text: str, names: set[str]) -> list[ToolCall]:
    calls = []
    for value in json_values(text):
        inner = value.get("tool_calls")
        for each in inner if isinstance(inner, list) else [value]:
            call = each.get("function", each) if isinstance(each, dict) else None
            if not isinstance(call, dict) or not isinstance(name := call.get("name"), str):
                continue
            if name in names or call.keys() & {"arguments", "parameters"}:
                calls.append(ToolCall(name=name, arguments=_arguments(call.get("arguments") or call.get("parameters"))))
    return calls


def _arguments(given: object) -> dict[str, Any]:
    if isinstance(given, str):
        return next(iter(json_values(given)), {})
    return given if isinstance(given, dict) else {}
