"""The tool that goes on from the last answer."""

from dataclasses import replace
from typing import Literal

from talktree.errors import InputError
from talktree.library.loaded import LoadedRecording
from talktree.retrieval import exchanges
from talktree.summaries.extractive import ExtractiveWriter
from talktree.tools.evidence import Evidence, Note, Place
from talktree.tools.phrasing import covered, heading, said, stretch
from talktree.tools.search import quoting, searched
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Span

_BEFORE, _AFTER = 6, 14
_MORE = 4


def follow_up(
    workspace: Workspace, want: Literal["reason", "reply", "source", "more"], speaker: str | None = None
) -> Evidence:
    """Go on from the last answer's quotes: the reason given, the reply to them, who said them, or more on the topic."""
    allowed = {entry.id for entry in workspace.entries}
    if not (quoted := [place for place in workspace.memory.quoted if place.recording in allowed]):
        raise InputError("There is no earlier answer to go on from. Ask the whole question.")
    if want == "more":
        return _more(workspace.narrowed(speaker=speaker))
    for place in quoted[:3]:
        loaded = workspace.library.load(place.recording)
        if notes := _going_on(workspace, loaded, place, want, speaker):
            break
    else:
        place, loaded = quoted[0], workspace.library.load(quoted[0].recording)
    around = Span(max(0, place.span.first - _BEFORE), min(len(loaded.timeline), place.span.stop + _AFTER))
    extent = f"what is said around {stretch(loaded, place.span)}"
    missing = [Note(f"I found no {want} there{f' from {speaker}' if speaker else ''}.")]
    return Evidence(notes or missing, extent, bool(notes), passages=[Place(loaded.id, around)])


def _going_on(
    workspace: Workspace, loaded: LoadedRecording, place: Place, want: str, speaker: str | None
) -> list[Note]:
    if want == "source":
        who = loaded.speaker(place.span.first) or "An unnamed speaker"
        return [Note(f"{who} said that in {heading(loaded.entry)}, at", [place], place)]
    if want == "reason":
        spans = exchanges.reasons_for(loaded.timeline, place.span)
    else:
        voices = workspace.among([loaded.id]).narrowed(speaker=speaker).focus(loaded.id).speakers if speaker else None
        spans = exchanges.reply_to(loaded.timeline, place.span, voices)
    return [said(workspace.library, Place(loaded.id, span), "- " * (len(spans) > 1)) for span in spans]


def _more(workspace: Workspace) -> Evidence:
    """The main points of the best passages, less what has been quoted."""
    evidence, fresh = searched(workspace, workspace.memory.topic), []
    for id, span in evidence.passages[:3] if evidence.found else ():
        loaded = workspace.library.load(id)
        [points] = ExtractiveWriter().summaries(loaded.timeline, loaded.digest, [span])
        fresh += [Place(id, Span(point.sentence, point.sentence + 1)) for point in points]
    seen, chosen = workspace.memory.quoted, list[Place]()
    for place in [*(quote for note in evidence.notes for quote in note.quotes), *fresh]:
        if not any(map(place.overlaps, [*seen, *chosen])):
            chosen.append(place)
    if not chosen:
        return replace(evidence, notes=[Note("I found nothing more on that.")], found=False)
    return replace(evidence, notes=quoting(workspace, sorted(chosen[:_MORE])), covered=covered(workspace))
