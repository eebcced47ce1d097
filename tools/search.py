"""Tools that search: for an answer, for a moment, and through every recording."""

from collections.abc import Sequence
from dataclasses import replace

from talktree.library import search as searching
from talktree.library.search import Findings, Focus, Match
from talktree.retrieval.query import topic_of
from talktree.tools.evidence import Evidence, Note, Place
from talktree.tools.phrasing import by_date, counted, covered, heading, said
from talktree.tools.workspace import Workspace

_QUOTED_RECORDINGS = 12
_LEAD = 250
"""In words."""


def search(workspace: Workspace, query: str, speaker: str | None = None) -> Evidence:
    """Find the passages that answer a question. Give `speaker` for only what that person said."""
    return searched(workspace.narrowed(speaker=speaker), query)


def locate(workspace: Workspace, query: str) -> Evidence:
    """Find the moment at which a topic is discussed."""
    findings = searching.search(workspace.library, query, workspace.scope)
    if not findings.found:
        return _not_found(workspace)
    best, *others = places(findings.quotes)
    offsets = workspace.library.load(best.recording).timeline.offsets
    # The best quote is often the conclusion, and whoever wants to listen wants the start.
    near = (p for p in others if p.recording == best.recording and offsets[best.span[0]] - offsets[p.span[0]] < _LEAD)
    best = min([best, *near])
    loaded = workspace.library.load(best.recording)
    where = f" in {heading(loaded.entry)}" * (len(workspace.entries) > 1)
    notes = [Note(f"That comes up{where} at", moment=best), said(workspace.library, best)]
    return Evidence(notes, covered(workspace), searched=True, recording=best.recording)


def sweep(workspace: Workspace, query: str, speaker: str | None = None) -> Evidence:
    """Search every recording, in date order: for which ones discuss a topic, or how it changed over time."""
    workspace = workspace.narrowed(speaker=speaker)
    found = {f.quotes[0].recording: f for f in searching.sweep(workspace.library, query, workspace.scope) if f.quotes}
    count = f"Searched {counted(len(workspace.entries), 'recording')}"
    if not found:
        return Evidence([Note(f"{count}, and none discusses that.")], covered(workspace), False, searched=True)
    notes = [Note(f"{count}: {len(found)} {'discusses' if len(found) == 1 else 'discuss'} {topic_of(query)}.")]
    quoted, passages = list(found)[:_QUOTED_RECORDINGS], []
    for entry in by_date(workspace.library.entries(list(found))):
        quotes = places(found[entry.id].quotes[: 3 if len(found) <= 4 else 1])
        if entry.id in quoted:
            notes += [Note(""), Note(f"{heading(entry)}:"), *(said(workspace.library, q, "- ") for q in sorted(quotes))]
        else:
            notes += [Note(""), Note(heading(entry), moment=quotes[0])]
        passages += sorted(places(found[entry.id].passages))
    return Evidence(notes, covered(workspace), passages=passages, summaries=notes[:1])


def searched(workspace: Workspace, query: str) -> Evidence:
    findings = searching.search(workspace.library, query, workspace.scope, workspace.words)
    evidence = _not_found(workspace)
    if findings.found:
        evidence = Evidence(quoting(workspace, places(findings.quotes)), evidence.covered, searched=True)
    # A model may see an answer in the closest passages, where the search saw none.
    evidence = replace(evidence, passages=places(findings.passages), summaries=_summaries(workspace, findings))
    entries = workspace.entries
    if len(entries) == 1 and workspace.focus(entries[0].id) == Focus(None, workspace.focus(entries[0].id).span):
        return replace(evidence, entire=Place(entries[0].id, workspace.span(workspace.load())))
    return evidence


def quoting(workspace: Workspace, quotes: Sequence[Place]) -> list[Note]:
    """The best quote first. Where several recordings are in scope, each recording's stand under its title."""
    library, bullet = workspace.library, "- " * (len(quotes) > 1)
    if len(workspace.scope.recordings or library.store.entries()) == 1:
        return [said(library, quote, bullet) for quote in quotes]
    notes = []
    for id in dict.fromkeys(quote.recording for quote in quotes):
        notes += [Note(""), Note(f"{heading(library.store.entry(id))}:")]
        notes += [said(library, quote, "- ") for quote in quotes if quote.recording == id]
    return notes[1:]


def places(matches: Sequence[Match]) -> list[Place]:
    return [Place(match.recording, match.span) for match in matches]


def _summaries(workspace: Workspace, findings: Findings) -> list[Note]:
    notes = []
    for id, span, _ in findings.summaries:
        loaded = workspace.library.load(id)
        if loaded.entry.written_by:  # The others are sentences of the transcript, which a model reads as they are.
            points = " ".join(point.text for point in loaded.digest.points(span))
            notes.append(Note(loaded.fill(loaded.digest.synopsis if span == loaded.timeline.whole else points)))
    return notes


def _not_found(workspace: Workspace) -> Evidence:
    return Evidence([Note(nothing_in(workspace))], covered(workspace), found=False, searched=True)


def nothing_in(workspace: Workspace) -> str:
    entries = workspace.entries
    where = f"these {len(entries):,} recordings" if len(entries) > 1 else "this recording"
    if any(focus.span for focus in workspace.scope.focus.values()):
        where = "this part of the recording"
    if speaker := workspace.speaker:
        return f"I found nothing that {speaker} says about that in {where}."
    return f"I found no answer to that in {where}."
