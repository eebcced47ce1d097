"""What the steps of the graph work with, and the two ways of writing that they can use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from talktree.agent.state import Draft, State
from talktree.results import Event, Turn
from talktree.tools.catalog import Call
from talktree.tools.workspace import Workspace


class Mind(Protocol):
    @property
    def search_words(self) -> int:
        """How much a search should bring back."""

    def plan(self, state: State, context: "Context") -> list[Call]:
        """The calls to make next. None when it is time to answer."""

    def answer(self, state: State, context: "Context") -> Draft: ...

    def quote(self, draft: Draft, context: "Context") -> Draft: ...


@dataclass(frozen=True)
class Context:
    mind: Mind
    workspace: Workspace
    history: Sequence[Turn]
    emit: Callable[[Event], None]
    """It raises to stop the answer."""
