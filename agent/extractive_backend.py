"""Answering with no chat model: the router picks the tool, and the tool's notes are the reply."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage

from talktree.agent.citations import basis
from talktree.agent.router.calls import route
from talktree.agent.state import Draft, tool_results
from talktree.results import Text
from talktree.tools.evidence import Evidence, Note
from talktree.tools.workspace import Workspace

_GET_A_MODEL = (
    "This is the nearest that I can do with no chat model. To have it written, choose a model on the page, or set "
    "TALKTREE_MODEL=builtin."
)


class ExtractiveBackend:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @property
    def sources(self) -> set[str]:
        return set()

    def plan(self, messages: Sequence[AnyMessage]) -> AIMessage:
        return AIMessage("") if tool_results(messages) else routed(self.workspace)

    def answer(self, messages: Sequence[AnyMessage]) -> Draft:
        found = [result.evidence for result in tool_results(messages)] or [Evidence([Note(messages[-1].text)])]
        hint = [Note(""), Note(_GET_A_MODEL)] if needs_model(messages) else []
        return as_listed(found[-1], self.workspace, hint)

    def quote(self, draft: Draft) -> Draft:
        """Each note was made from its quotes."""
        return draft


def routed(workspace: Workspace) -> AIMessage:
    """The router's plan, in the form that a chat model would give it."""
    chosen = route(workspace.question, workspace)
    calls = [{"id": "routed", "name": chosen.tool, "args": chosen.arguments}] if chosen.tool else []
    return AIMessage(chosen.reply, tool_calls=calls, response_metadata={"needs_model": chosen.needs_model})


def needs_model(messages: Sequence[AnyMessage]) -> bool:
    return any(message.response_metadata.get("needs_model") for message in messages)


def as_listed(evidence: Evidence, workspace: Workspace, more: Sequence[Note] = ()) -> Draft:
    """A tool's notes as the answer."""
    leads = evidence.short and evidence.notes[0].text != evidence.short
    notes = [*([Note(evidence.short)] if leads else []), *evidence.notes, *more]
    workspace.emit(Text("\n".join(note.text for note in notes)))
    return Draft(
        notes, evidence.found, basis(workspace.library, evidence, evidence.quotes), evidence.short, evidence.marked
    )
