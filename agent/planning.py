"""Let a chat model choose the tools. Code checks its choice, and the wording of the question backs it up."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_tool

from talktree.agent.context import Context
from talktree.agent.state import State
from talktree.models.chat import ChatModel
from talktree.prompts import render
from talktree.results import Turn
from talktree.tools.catalog import TOOLS, Call, call
from talktree.tools.phrasing import counted, heading
from talktree.tools.workspace import Workspace

_REPLY_TOKENS = 200
_CALLS_A_ROUND = 4
_NAMED = 12


def next_calls(model: ChatModel, state: State, context: Context) -> list[Call]:
    plan, results = state["plan"], state["results"]
    if plan.plain or not context.workspace.entries:
        return [] if results else [plan.call]
    if any(result.evidence.passages or (result.failed and result.call == plan.call) for result in results):
        return []
    made = [result.call for result in results]
    chosen = [each for each in _chosen(model, state, context) if each not in made][:_CALLS_A_ROUND]
    return (
        chosen if results else [plan.call, *(each for each in chosen if each != plan.call and _adds(each, plan.call))]
    )


def _adds(chosen: Call, planned: Call) -> bool:
    """A question about one person's words is answered from theirs alone, whatever the model leaves out."""
    return "speaker" not in planned.arguments or "speaker" in chosen.arguments


def _chosen(model: ChatModel, state: State, context: Context) -> list[Call]:
    schemas, budget = _schemas(), model.budget
    variables = {"tools": [schema["function"] for schema in schemas], "question": state["question"]}
    room = budget.room(render("plan", **variables, scope="", history=" ", results=" "), _REPLY_TOKENS)
    native = budget.count(str(schemas)) <= room * 0.6  # In the smallest contexts, the list in the prompt has to do.
    room -= budget.count(str(schemas)) * native
    results = "\n".join(
        f"{r.call.tool}{r.call.arguments}: " + " ".join(n.text for n in r.evidence.notes) for r in state["results"]
    )
    prompt = render(
        "plan",
        **variables,
        scope=budget.clip(_scope(context.workspace), min(room // 4, 400)),
        history=history_text(model, context.history, room // 3),
        results=budget.clip(results, min(room // 3, 2000)),
    )
    found = model.call_tools(prompt, schemas if native else (), _REPLY_TOKENS)
    calls = [call(name, **_known(name, arguments)) for name, arguments in found if name in TOOLS and name != "guide"]
    return [each for at, each in enumerate(calls) if each not in calls[:at]]


def _known(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    known = {key: value for key, value in arguments.items() if key in TOOLS[name].args}
    return known | {
        key: str(known[key]) for key in ("chapter", "start", "end") if isinstance(known.get(key), int | float)
    }


@cache
def _schemas() -> list[dict[str, Any]]:
    """Without the "or null" of each optional argument, which costs tokens and which some servers refuse."""
    schemas = [convert_to_openai_tool(tool) for name, tool in TOOLS.items() if name != "guide"]
    for properties in (schema["function"]["parameters"]["properties"] for schema in schemas):
        for name, argument in properties.items():
            properties[name] = argument.get("anyOf", [argument])[0]
    return schemas


def _scope(workspace: Workspace) -> str:
    entries = workspace.entries
    lines = [f"{counted(len(entries), 'recording')}, in: {', '.join(sorted({entry.language for entry in entries}))}."]
    lines += [
        f"{heading(e)}, with {', '.join(dict.fromkeys(e.roster.shown)) or 'no speaker labels'}"
        for e in entries[-_NAMED:]
    ]
    return "\n".join(lines)


def history_text(model: ChatModel, history: Sequence[Turn], tokens: int) -> str:
    each = min(tokens // max(len(history), 1), 400) - 2
    return "\n".join(model.budget.clip(f"User: {turn.question}\nAnswer: {turn.answer.text}", each) for turn in history)
