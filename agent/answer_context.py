"""What the answer prompt sees: the evidence of all the tool calls, merged and fitted to the model's context."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from talktree.agent.citations import basis, merged, with_times
from talktree.agent.numbered import NumberedTranscript, places_in, widened
from talktree.errors import ModelError
from talktree.library.search import Scope
from talktree.models.chat import ChatModel
from talktree.prompts import render
from talktree.results import Step
from talktree.tools.evidence import Evidence
from talktree.tools.phrasing import covered
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place

_NOTE_TOKENS = 200
_NEIGHBOURS = 2


class AnswerContext(NamedTuple):
    transcript: NumberedTranscript
    notes: list[str]
    """What the tools listed, and notes on any transcript that was too long to show."""
    unseen: list[Place]
    """The transcript that the notes rest on, where it isn't shown."""
    basis: str


def whole_transcript(
    model: ChatModel, workspace: Workspace, scopes: Sequence[Scope], room: int
) -> NumberedTranscript | None:
    """Everything in `scopes`, if it fits `room` tokens."""
    found = [places_in(workspace.library, scope, room) for scope in scopes]
    if not found or None in found:
        return None
    transcript = NumberedTranscript(workspace.library, [place for places in found for place in places or ()])
    return transcript if model.budget.count(transcript.text) <= room else None


def answer_context(
    model: ChatModel, workspace: Workspace, found: Sequence[Evidence], whole: NumberedTranscript | None, room: int
) -> AnswerContext:
    """`whole` is everything in the user's scope, if that fits."""
    library, size = workspace.library, model.budget.size
    listings = [evidence for evidence in found if evidence.failed or not (evidence.passages or evidence.searched)]
    notes = [line for evidence in listings for line in with_times(library, evidence).splitlines() if line]
    notes += [note.text for evidence in found if not evidence.searched for note in evidence.summaries]
    drew_on = f"Drew on {covered(workspace)}."
    if not whole:
        scopes = [evidence.scope for evidence in found if evidence.scope]
        whole = whole_transcript(model, workspace, scopes, room - size(notes))
        drew_on = f"Drew on {' and '.join(dict.fromkeys(covered(workspace.within(scope)) for scope in scopes))}."
    if whole:
        return AnswerContext(whole, _condensed(model, workspace, notes, room - size(whole.lines)), [], drew_on)

    # What a tool read must all be seen. What it searched for or cited fills the room that is left, best first.
    required = [place for evidence in found if not evidence.searched for place in evidence.passages]
    searches = [evidence for evidence in found if evidence.searched]
    share = room * 2 // 3 if searches else room
    chosen, unseen = list(required), []
    if size(notes) + size(lines := NumberedTranscript(library, required).lines) > share:
        notes, chosen, unseen = _condensed(model, workspace, [*notes, *lines], share), [], list(required)
    left = room - size(notes) - size(NumberedTranscript(library, chosen).lines)
    cited = widened(library, workspace.scope, [place for each in listings for place in each.quotes], 0)
    earlier = widened(library, workspace.scope, workspace.memory.quoted, _NEIGHBOURS)
    ranked = filter(None, chain.from_iterable(zip_longest(*(evidence.passages for evidence in searches), cited)))
    for place in dict.fromkeys([*ranked, *earlier]):
        if (cost := size(NumberedTranscript(library, [place]).lines) + len(range(*place.span))) <= left:
            chosen, left = [*chosen, place], left - cost
        elif place in cited:
            unseen.append(place)
    chosen.sort(key=lambda place: library.store.entry(place.recording).date or "")
    # A search's basis tells of all the passages that were shown, and a reading's only of its own.
    widest = max((evidence for evidence in found if evidence.covered), key=lambda e: e.searched, default=Evidence([]))
    return AnswerContext(NumberedTranscript(library, chosen), notes, merged(unseen), basis(library, widest, chosen))


def _condensed(model: ChatModel, workspace: Workspace, lines: list[str], room: int) -> list[str]:
    """`lines` if they fit `room` tokens, or else the model's notes on each part of them."""
    budget, question = model.budget, workspace.question
    each = budget.room(render("condense", part="", question=question), _NOTE_TOKENS)

    def note(part: range) -> str:
        prompt = render("condense", part="\n".join(lines[part.start : part.stop]), question=question)
        return model.write(prompt, _NOTE_TOKENS)

    size = budget.size(lines)
    while size > room:
        workspace.emit(Step("condense", "Reading it in parts, as it is longer than the model's context"))
        lines, before = model.map(note, list(budget.parts(lines, each))), size
        if (size := budget.size(lines)) >= before:
            raise ModelError("The model doesn't shorten what it reads. Give it a larger context, or ask about less.")
    return lines
