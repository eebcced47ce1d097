"""Turn a draft into an answer: number its quotes, label its moments, and say what it drew on."""

import re
from collections.abc import Sequence
from dataclasses import replace

from talktree.agent.sentences import claim_text
from talktree.agent.state import Draft
from talktree.library.library import Library
from talktree.results import Answer, Moment, ToolResult
from talktree.tools.evidence import Evidence, Note
from talktree.tools.phrasing import counted, stretch
from talktree.tools.read import turns
from talktree.transcript.clock import clock
from talktree.transcript.timeline import Place, Span

_NAMED_PARTS = 6
_MARK = re.compile(r"\[((?:line )?[\d:]+|no quote)\]")


def with_citations(library: Library, draft: Draft) -> Answer:
    numbers: dict[Place, int] = {}
    lines, moments = [], []
    for note in draft.notes:
        marks = [f"[{numbers.setdefault(place, len(numbers) + 1)}]" for place in note.quotes]
        if note.moment:
            moments.append(_moment(library, note.moment))
            marks.insert(0, f"[{moments[-1].label}]")
        text = " ".join([_without_marks(note.text), *marks, *["[no quote]"] * note.unsupported])
        lines.append(f" {text}" if note.joined else f"\n{text}")
    inline = {note.quotes[0] for note in draft.notes if note.is_quote}
    quotes = [replace(library.load(p.recording).quote(p.span), inline=p in inline) for p in numbers]
    if draft.marked and quotes and (at := quotes[0].text.lower().find(draft.marked.lower())) >= 0:
        quotes[0] = replace(quotes[0], highlight=(at, at + len(draft.marked)))
    unsupported = [claim_text(note.text) for note in draft.notes if note.unsupported]
    text = "".join(lines).strip()
    return Answer(text, draft.found, quotes, [], draft.basis, moments, unsupported, draft.short, draft.markdown)


def as_tool_result(library: Library, evidence: Evidence) -> ToolResult:
    """For an assistant that reads for itself: the transcript that a tool found, or else its list with the quotes."""
    if evidence.passages:
        notes = [
            Note("", [Place(id, turn)]) for id, span in evidence.passages for turn in turns(library.load(id), span)
        ]
        found = with_citations(library, Draft(notes, evidence.found, ""))
        verdict = "" if evidence.found else " None of these passages seems to answer, but they come closest."
        return ToolResult(basis(library, evidence, evidence.passages) + verdict, found.quotes)
    found = with_citations(library, Draft(evidence.notes, evidence.found, ""))
    return ToolResult(found.text, found.quotes, found.moments)


def with_times(library: Library, evidence: Evidence) -> str:
    """A tool's notes for a chat model, with the time of each moment and no citations."""
    return with_citations(library, Draft([note._replace(quotes=()) for note in evidence.notes], True, "")).text


def _without_marks(text: str) -> str:
    """Nothing that was said or written can pass for a citation or a moment."""
    return _MARK.sub(r"(\1)", text)


def _moment(library: Library, place: Place) -> Moment:
    start, end = library.load(place.recording).extent(place.span)
    label = f"line {place.span.first + 1}" if start is None else clock(start)
    return Moment(place.recording, label, start, end, int(place.span.first))


def basis(library: Library, evidence: Evidence, used: Sequence[Place]) -> str:
    if not evidence.covered:
        return ""
    if not evidence.searched:
        return f"Drew on {evidence.covered}."
    return f"Searched {evidence.covered}" + (f", and drew on {_parts(library, used)}." if used else ".")


def _parts(library: Library, places: Sequence[Place]) -> str:
    parts = merged(places)
    if len(ids := {place.recording for place in parts}) > 1:
        return f"{counted(len(parts), 'passage')} of {counted(len(ids), 'recording')}"
    loaded = library.load(parts[0].recording)
    more = f" and {len(parts) - _NAMED_PARTS} more" * (len(parts) > _NAMED_PARTS)
    return ", ".join(stretch(loaded, place.span) for place in parts[:_NAMED_PARTS]) + more


def merged(places: Sequence[Place]) -> list[Place]:
    """In the order of the talk, with those that touch made one."""
    order = {id: at for at, id in enumerate(dict.fromkeys(place.recording for place in places))}
    done: list[Place] = []
    for id, span in sorted(places, key=lambda place: (order[place.recording], place.span)):
        if done and done[-1].recording == id and span.first <= done[-1].span.stop:
            done[-1] = Place(id, Span(done[-1].span.first, max(done[-1].span.stop, span.stop)))
        else:
            done.append(Place(id, span))
    return done
