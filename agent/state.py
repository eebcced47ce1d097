"""What passes between the steps of the graph, and what the steps work with."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Protocol, TypedDict

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langgraph.graph.message import add_messages

from talktree.results import Answer
from talktree.tools.evidence import Evidence, Note
from talktree.tools.workspace import Workspace


class Draft(NamedTuple):
    """An answer before its citations are numbered."""

    notes: Sequence[Note]
    found: bool
    basis: str
    short: str = ""
    marked: str = ""
    markdown: bool = False
    """Whether a chat model wrote it. It then has no quotes until they are looked for."""


class State(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], add_messages]
    """The question, and then each plan followed by the results of its tool calls."""
    draft: Draft
    answer: Answer


class Backend(Protocol):
    """What plans, answers and quotes: the router with the recording's own words, or a chat model."""

    workspace: Workspace

    @property
    def sources(self) -> set[str]:
        """The recordings that it read or named itself, beyond what the tools found."""

    def plan(self, messages: Sequence[AnyMessage]) -> AIMessage:
        """The tool calls to make next. A message with none ends the planning."""

    def answer(self, messages: Sequence[AnyMessage]) -> Draft: ...

    def quote(self, draft: Draft) -> Draft: ...


@dataclass(frozen=True)
class Context:
    backend: Backend


class Result(NamedTuple):
    tool: str
    arguments: dict[str, object]
    evidence: Evidence


def tool_results(messages: Sequence[AnyMessage]) -> list[Result]:
    """Each call that was made, with what it found."""
    calls = [call for message in messages if isinstance(message, AIMessage) for call in message.tool_calls]
    replies = [message for message in messages if isinstance(message, ToolMessage)]
    return [
        # The call of a tool that doesn't exist has no artifact, only LangGraph's words for that.
        Result(call["name"], call["args"], reply.artifact or Evidence([Note(reply.text)], found=False, failed=True))
        for call, reply in zip(calls, replies, strict=False)
    ]
