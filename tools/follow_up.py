"""The tool that goes on from the last answer."""

from dataclasses import replace
from typing import Literal

from talktree.errors import InputError
from talktree.library.loaded import LoadedRecording
from talktree.library.scoping import within
from talktree.library.search import search
from talktree.retrieval import exchanges
from talktree.retrieval.subject import subject_of
from talktree.tools.evidence import Evidence, Note
from talktree.tools.phrasing import covered, heading, said, stretch
from talktree.tools.search import quoting, searched
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place, Span

Want = Literal["reason", "reply", "source", "more", "example"]
_BEFORE, _AFTER = 6, 14
_MORE = 4


def follow_up(workspace: Workspace, want: Want, speaker: str | None = None) -> Evidence:
    """Go on from the last answer's quotes: the reason, the reply, who said them, an example, or more on the topic."""
    allowed = {entry.id for entry in workspace.entries}
    if not (quoted := [place for place in workspace.memory.quoted if place.recording in allowed]):
        raise InputError("There is no earlier answer to go on from. Ask the whole question.")
    if want == "more":
        return _more(workspace.narrowed(speaker=speaker))
    first = workspace.library.load(quoted[0].recording)
    if want == "reason":  # Whoever was quoted first is asked, and nobody else's reason will do.
        speaker = speaker or first.speaker(quoted[0].span.first)
        quoted = [p for p in quoted if workspace.library.load(p.recording).speaker(p.span.first) == speaker] or quoted
    for place in quoted[:3]:
        loaded = workspace.library.load(place.recording)
        if notes := _going_on(workspace, loaded, place, want, speaker):
            break
    else:
        place, loaded = quoted[0], workspace.library.load(quoted[0].recording)
    around = Span(max(0, place.span.first - _BEFORE), min(len(loaded.timeline), place.span.stop + _AFTER))
    if not notes and want == "reason":
        notes = _reason_by_reading(workspace, Place(loaded.id, around), speaker)
    extent = f"what is said around {stretch(loaded, place.span)}"
    missing = [Note(f"I found no {want} there{f' from {speaker}' if speaker else ''}.")]
    return Evidence(notes or missing, extent, bool(notes), passages=[Place(loaded.id, around)])


def _going_on(
    workspace: Workspace, loaded: LoadedRecording, place: Place, want: Want, speaker: str | None
) -> list[Note]:
    if want == "source":
        who = loaded.speaker(place.span.first) or "An unnamed speaker"
        return [Note(f"{who} said that in {heading(loaded.entry)}, at", [place], place)]
    own, timeline = workspace.among([loaded.id]), loaded.timeline
    if want == "reason" and speaker == loaded.speaker(place.span.first):
        voices = frozenset(n for n, label in enumerate(timeline.labels) if loaded.names[label] == speaker) or None
    else:
        voices = own.narrowed(speaker=speaker).focus(loaded.id).speakers if speaker else None
    if want == "reason":
        spans = exchanges.reasons_for(timeline, place.span, voices)
    elif want == "example":
        seen = [span for id, span in workspace.memory.quoted if id == loaded.id]
        spans = exchanges.examples_of(timeline, place.span, seen)
    else:
        spans = exchanges.reply_to(timeline, place.span, voices)
    allowed = workspace.focus(loaded.id).mask(timeline)
    spans = [span for span in spans if allowed[span.first : span.stop].all()]
    return [said(workspace.library, Place(loaded.id, span), "- " * (len(spans) > 1)) for span in spans]


def _reason_by_reading(workspace: Workspace, around: Place, speaker: str | None) -> list[Note]:
    """A reason that no "because" announces, among the speaker's words nearby."""
    if not workspace.memory.topic:
        return []
    nearby = replace(workspace, scope=within(workspace.scope, *around)).narrowed(speaker=speaker)
    evidence = searched(nearby, f"Why {subject_of(workspace.memory.topic, [speaker or ''])}?")
    fresh = [place for place in evidence.quotes[:1] if not any(map(place.overlaps, workspace.memory.quoted))]
    return quoting(nearby, fresh) if evidence.found else []


def _more(workspace: Workspace) -> Evidence:
    """The next best quotes on the last topic."""
    topic, seen = workspace.memory.topic, workspace.memory.quoted
    findings = search(workspace.library, f"What was said about {subject_of(topic)}?", workspace.scope, workspace.words)
    chosen = findings.further_quotes(seen, _MORE) if topic else []
    notes = quoting(workspace, sorted(chosen)) or [Note("I found nothing more on that.")]
    return Evidence(notes, covered(workspace), bool(chosen), searched=True, passages=findings.passages)
