"""Send one chat request, through chat completions or OpenAI's Responses API, and read its reply in pieces."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from talktree.errors import ModelError
from talktree.models.messages import Message
from talktree.models.server import Server


@dataclass
class Piece:
    """A part of a streamed reply, or the whole of one that isn't streamed."""

    text: str = ""
    calls: list[dict[str, Any]] = field(default_factory=list)
    finish: str | None = None
    model: str | None = None
    reasoning: dict[str, Any] = field(default_factory=dict)
    """The provider's reasoning fields, which some want back with the tool calls that they led to."""


async def chat_completion(server: Server, model: str, body: dict[str, Any]) -> AsyncIterator[Piece]:
    own = {name: value for name, value in body.items() if name not in ("messages", "stream")}
    streamed: dict[str, Any] = {"stream": True} if body.get("stream") else {}
    create = server.async_client.chat.completions.create
    reply = await create(model=model, messages=body["messages"], extra_body=own, **streamed)
    if streamed:
        async with reply:
            async for event in reply:
                if event.choices:
                    yield _piece(event.to_dict(warnings=False), "delta")
    elif getattr(reply, "choices", None):
        piece = _piece(reply.to_dict(warnings=False), "message")
        piece.finish = piece.finish or "stop"
        yield piece
    else:
        raise ModelError(f"{server.url} sent no chat reply. {server.advice('path')}")


def _piece(reply: dict[str, Any], part: str) -> Piece:
    choice = reply["choices"][0]
    message = choice.get(part) or {}
    text = message.get("content") or ""
    if isinstance(text, list):  # Mistral's reasoning models write typed blocks.
        text = "".join(block.get("text", "") for block in text if block.get("type") == "text")
    reasoning = {name: message[name] for name in ("reasoning_content", "reasoning_details") if message.get(name)}
    return Piece(text, message.get("tool_calls") or [], choice.get("finish_reason"), reply.get("model"), reasoning)


async def response(server: Server, model: str, body: dict[str, Any]) -> AsyncIterator[Piece]:
    """The chat completion `body`, asked of the Responses API. Nothing is stored there."""
    asked: dict[str, Any] = {
        "input": [item for message in body["messages"] for item in _input_items(message)],
        "max_output_tokens": body.get("max_completion_tokens") or body["max_tokens"],
    }
    if effort := body.get("reasoning_effort"):
        asked["reasoning"] = {"effort": effort}
    if tools := body.get("tools"):
        asked["tools"] = [{"type": "function", "strict": False, **tool["function"]} for tool in tools]
    if shape := body.get("response_format"):
        asked["text"] = {"format": {"type": "json_schema", "strict": False, **shape["json_schema"]}}
    async with await server.async_client.responses.create(model=model, store=False, stream=True, **asked) as events:
        async for event in events:
            if event.type == "response.output_text.delta":
                yield Piece(event.delta)
            elif event.type == "response.output_item.done" and event.item.type == "function_call":
                function = {"name": event.item.name, "arguments": event.item.arguments}
                yield Piece(calls=[{"id": event.item.call_id, "function": function}])
            elif event.type == "response.completed":
                yield Piece(finish="stop")
            elif event.type == "response.incomplete":
                yield Piece(finish="length")


def _input_items(message: Message) -> list[dict[str, Any]]:
    if message["role"] == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}]
    said = [{"role": message["role"], "content": message["content"]}] if message.get("content") else []
    calls = message.get("tool_calls") or ()
    return said + [{"type": "function_call", "call_id": call["id"], **call["function"]} for call in calls]
