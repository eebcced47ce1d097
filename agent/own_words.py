"""Answering with no chat model: the wording picks the tool, and the tool's notes are the reply."""

from collections.abc import Sequence

from talktree.agent.composing import basis
from talktree.agent.context import Context
from talktree.agent.state import Draft, Result, State
from talktree.results import Text
from talktree.tools.catalog import Call


class OwnWords:
    search_words = 1000

    def plan(self, state: State, context: Context) -> list[Call]:
        return [] if state["results"] else [state["plan"].call]

    def answer(self, state: State, context: Context) -> Draft:
        return as_listed(state["results"], context)

    def quote(self, draft: Draft, context: Context) -> Draft:
        """Each note was made from its quotes."""
        return draft


def as_listed(results: Sequence[Result], context: Context) -> Draft:
    evidence = results[-1].evidence
    context.emit(Text("\n".join(note.text for note in evidence.notes)))
    quoted = [place for note in evidence.notes for place in note.quotes]
    return Draft(evidence.notes, evidence.found, basis(context.workspace.library, evidence, quoted))
