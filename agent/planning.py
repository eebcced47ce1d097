"""Let a chat model choose the tools. Code checks its choice, and the wording of the question backs it up."""

from collections.abc import Sequence

from talktree.agent.context import Context
from talktree.agent.state import State
from talktree.models.chat import ChatModel
from talktree.results import Turn
from talktree.tools.catalog import Call

_REPLY_TOKENS = 200
_CALLS_A_ROUND = 4
_NAMED = 12


def next_calls(model: ChatModel, state: State, context: Context) -> list[Call]:
    return [] if state["results"] else [state["plan"].call]


def history_text(model: ChatModel, history: Sequence[Turn], tokens: int) -> str:
    each = min(tokens // max(len(history), 1), 400) - 2
    return "\n".join(model.budget.clip(f"User: {turn.question}\nAnswer: {turn.answer.text}", each) for turn in history)
