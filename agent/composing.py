"""Turn a draft into an answer: number its quotes, label its moments, and say what it drew on."""

from collections.abc import Sequence

from talktree.agent.state import Draft
from talktree.library.library import Library
from talktree.results import Answer, Moment
from talktree.tools.evidence import Evidence, Place
from talktree.tools.phrasing import counted, stretch
from talktree.transcript.clock import clock
from talktree.transcript.timeline import Span

_NAMED_PARTS = 6


def compose(library: Library, draft: Draft) -> Answer:
    numbers: dict[Place, int] = {}
    lines, moments = [], []
    for note in draft.notes:
        marks = [f"[{numbers.setdefault(place, len(numbers) + 1)}]" for place in note.quotes]
        if note.moment:
            moments.append(_moment(library, note.moment))
            marks.insert(0, f"[{moments[-1].label}]")
        text = " ".join([inert(note.text), *marks, *["[no quote]"] * note.unsupported])
        lines.append(f" {text}" if note.joined else f"\n{text}")
    quotes = [library.load(id).quote(span) for id, span in numbers]
    return Answer("".join(lines).strip(), draft.found, quotes, [], draft.basis, moments, list(draft.unsupported))


def inert(text: str) -> str:
    """Square brackets are kept for citations, so that nothing said or written can pass for one."""
    return text.replace("[", "(").replace("]", ")")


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
