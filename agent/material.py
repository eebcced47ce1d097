"""What the answer prompt sees, fitted to the model's context. What must all be read is read in parts if need be."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from talktree.agent.composing import basis, merged
from talktree.agent.context import Context
from talktree.errors import ModelError
from talktree.library.library import Library
from talktree.models.chat import ChatModel
from talktree.prompts import render
from talktree.results import Step
from talktree.tools.evidence import Evidence, Place
from talktree.tools.phrasing import heading, stretch
from talktree.tools.read import turns
from talktree.transcript.timeline import Span

_NOTE_TOKENS = 200
_BLOCK_WORDS = 150


class Material(NamedTuple):
    summaries: list[str]
    transcript: list[str]
    sources: list[Place]
    basis: str


def material_for(model: ChatModel, question: str, found: Sequence[Evidence], room: int, context: Context) -> Material:
    library = context.workspace.library
    several = len(context.workspace.entries) > 1

    def size(lines: Sequence[str]) -> int:
        return sum(model.budget.count(line) + 1 for line in lines)

    def blocks(places: Sequence[Place]) -> list[str]:
        return [block for place in merged(places) for block in _blocks(library, place, several)]

    listings = [evidence for evidence in found if not evidence.passages]
    notes = [note.text for evidence in listings for note in evidence.notes if note.text]
    notes += [note.text for evidence in found if not evidence.searched for note in evidence.summaries]
    cited = [place for evidence in listings for note in evidence.notes for place in note.quotes]
    required = [place for evidence in found if not evidence.searched for place in evidence.passages]
    for evidence in found:
        if (entire := evidence.entire) and library.load(entire.recording).timeline.size(entire.span) < room:
            everything = [entire, *required]
            if size(notes) + size(transcript := blocks(everything)) <= room:
                return Material(notes, transcript, merged(everything), f"Drew on {evidence.covered}.")

    searches = [evidence for evidence in found if evidence.searched and evidence.passages]
    share = room * 2 // 3 if searches else room
    transcript, chosen = blocks(required), list(required)
    if size(notes) + size(transcript) > share:
        context.emit(Step("condense", "Reading it in parts, as it is longer than the model's context"))
        notes, transcript, chosen = _condensed(model, question, [*notes, *transcript], share), [], []
    left = room - size(notes) - size(transcript)
    for summary in dict.fromkeys(note.text for evidence in searches for note in evidence.summaries):
        if left - (cost := size([summary])) > (room - size(transcript)) * 3 // 4:
            notes, left = [*notes, summary], left - cost
    for place in filter(None, chain.from_iterable(zip_longest(*(evidence.passages for evidence in searches)))):
        if (cost := size(blocks([place]))) <= left and place not in chosen:
            chosen, left = [*chosen, place], left - cost
    if searches and not required:
        dates = {place.recording: library.store.entry(place.recording).date or "" for place in chosen}
        chosen.sort(key=lambda place: dates[place.recording])
    # The widest of them says what the answer drew on.
    widest = min(found, key=lambda evidence: evidence.searched)
    return Material(notes, blocks(chosen), merged([*chosen, *required, *cited]), basis(library, widest, chosen))


def _blocks(library: Library, place: Place, titled: bool) -> Iterator[str]:
    """Each says where it is from, so that it can be read apart from the others."""
    loaded = library.load(place.recording)
    first, lines = place.span.first, []
    for turn in turns(loaded, place.span):
        speaker = "On screen" if loaded.timeline.sentences[turn.first].action else loaded.speaker(turn.first)
        lines.append(f"{speaker}: {loaded.timeline.text(turn)}" if speaker else loaded.timeline.text(turn))
        if loaded.timeline.size(block := Span(first, turn.stop)) >= _BLOCK_WORDS or turn.stop == place.span.stop:
            yield "\n".join([f"({f'{heading(loaded.entry)}, ' * titled}{stretch(loaded, block)})", *lines])
            first, lines = turn.stop, []


def _condensed(model: ChatModel, question: str, lines: list[str], room: int) -> list[str]:
    budget = model.budget
    each = budget.room(render("condense", part="", question=question), _NOTE_TOKENS)

    def note(part: range) -> str:
        prompt = render("condense", part="\n".join(lines[part.start : part.stop]), question=question)
        return model.write(prompt, _NOTE_TOKENS)

    size = sum(budget.count(line) + 1 for line in lines)
    while size > room:
        lines, before = model.map(note, list(budget.parts(lines, each))), size
        if (size := sum(budget.count(line) + 1 for line in lines)) >= before:
            raise ModelError(
                "The model doesn't shorten what it reads. Raise TALKTREE_CONTEXT_TOKENS, or ask about less."
            )
    return lines
