"""Let a chat model choose the tools, read their results and errors, and choose again."""

import datetime
import json
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage

from talktree.agent.citations import with_times
from talktree.agent.history import history_messages
from talktree.agent.numbered import spoken_lines
from talktree.agent.state import tool_results
from talktree.models.chat import ChatModel
from talktree.models.messages import ToolCall
from talktree.models.replies import Restart
from talktree.prompts import render
from talktree.results import Turn
from talktree.tools.catalog import TOOLS
from talktree.tools.evidence import Evidence
from talktree.tools.phrasing import by_date, counted, described, heading
from talktree.tools.workspace import Workspace

ANSWER, SHOW = "ANSWER", "SHOW"
"""How the planner ends: the answer is to be written, or the last result is to be shown as it is."""
_REPLY_TOKENS = 300
_CALLS_A_ROUND = 6
_NAMED_RECORDINGS = 20
_RESULT_TOKENS = 2000
_LARGE_CONTEXT = 16_000


def next_plan(
    model: ChatModel, workspace: Workspace, history: Sequence[Turn], messages: Sequence[AnyMessage], all_fits: bool
) -> AIMessage:
    budget = model.budget
    schemas = [
        tool.schema(budget.context < _LARGE_CONTEXT and name != "read")
        for name, tool in TOOLS.items()
        if tool.for_models
    ]
    tools = [{"type": "function", "function": schema} for schema in schemas]
    scope = budget.clip(scope_text(workspace), budget.context // 12)
    system = render("plan", scope=scope, all_fits=all_fits, today=datetime.date.today())
    room = budget.room(system + workspace.question, _REPLY_TOKENS)
    while (cost := budget.count(str(tools))) > room * 0.6 and tools[1:]:  # The catalog lists the main ones first.
        tools.pop()
    chat: list[dict[str, Any]] = [
        {"role": "system", "content": system},
        *history_messages(history, budget, min((room - cost) // 3, _RESULT_TOKENS * 2)),
        {"role": "user", "content": workspace.question},
        *_rounds(model, workspace, messages, (room - cost) * 2 // 3),
    ]
    text, calls = "", []
    made = [(result.tool, result.arguments) for result in tool_results(messages)]
    for piece in model.converse(chat, tools, _REPLY_TOKENS):
        if not isinstance(piece, ToolCall):
            text = "" if isinstance(piece, Restart) else text + piece
        elif (piece.name, piece.arguments) not in made:
            made.append((piece.name, piece.arguments))
            calls.append({"id": piece.id, "name": piece.name, "args": piece.arguments})
    return AIMessage(text.strip(" \n.*`"), tool_calls=calls[:_CALLS_A_ROUND])


def named_recordings(workspace: Workspace) -> list[str]:
    """The ids of the recordings that the prompts name."""
    return [entry.id for entry in by_date(workspace.entries)[-_NAMED_RECORDINGS:]]


def scope_text(workspace: Workspace) -> str:
    entries = workspace.entries
    lines = [f"{counted(len(entries), 'recording')}, in: {', '.join(sorted({entry.language for entry in entries}))}."]
    lines += map(described, reversed(workspace.library.entries(named_recordings(workspace))))
    return "\n".join(lines)


def _rounds(
    model: ChatModel, workspace: Workspace, messages: Sequence[AnyMessage], room: int
) -> Iterator[dict[str, Any]]:
    """The calls so far, and their results. The answer prompt gets those in full, so here their starts are enough."""
    results = tool_results(messages)
    calls = sum(model.budget.count(json.dumps(result.arguments, default=str)) + 50 for result in results)
    each = max(min((room - calls) // max(len(results), 1), _RESULT_TOKENS), 8)
    texts = (model.budget.clip(_result_text(workspace, result.evidence), each) for result in results)
    for message in messages:
        if isinstance(message, AIMessage):
            sent = [
                ToolCall(id=str(call["id"]), name=call["name"], arguments=call["args"]) for call in message.tool_calls
            ]
            yield {"role": "assistant", "content": "", "tool_calls": [call.as_dict() for call in sent]}
            for call in sent:
                yield {"role": "tool", "tool_call_id": call.id, "content": render("result", text=next(texts))}


def _result_text(workspace: Workspace, evidence: Evidence) -> str:
    if not evidence.passages:
        return with_times(workspace.library, evidence)
    library, blocks = workspace.library, [note.text for note in evidence.summaries if not evidence.searched]
    for place in evidence.passages[:30]:
        blocks += [f"# {heading(library.store.entry(place.recording))}", " ".join(spoken_lines(library, place))]
    return "\n".join(blocks)
