"""Tools that search: for an answer, for a moment, and through every recording."""

from collections.abc import Sequence
from dataclasses import replace
from re import Pattern
from typing import Literal

from talktree.language.questions import CHANGE, LATEST, WHICH_RECORDINGS
from talktree.library import search as searching
from talktree.library import sweep as sweeping
from talktree.library.search import Search
from talktree.library.sweep import Found
from talktree.results import Quotes
from talktree.retrieval.query import parse
from talktree.retrieval.subject import completed, subject_of
from talktree.tools.evidence import Evidence, Note
from talktree.tools.phrasing import by_date, counted, covered, heading, said
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place

Order = Literal["most", "latest", "changes"]
_QUOTED_RECORDINGS, _LATEST_RECORDINGS = 12, 3
_LEAD = 250
"""In words."""


def search(workspace: Workspace, query: str, speaker: str | None = None) -> Evidence:
    """Find the passages that answer a question. Give `speaker` for only what that person said."""
    query, narrowed = _completed(workspace, query), workspace.narrowed(speaker=speaker)
    if len(narrowed.entries) > 1 and parse(query).broad and (order := _order_in(query)):
        return sweep(workspace, query, speaker, order)
    evidence = searched(narrowed, query)
    if speaker and not evidence.found and narrowed.scope != workspace.scope:
        anyone = searched(workspace, searching.anonymous(workspace.library, query, workspace.scope))
        # In a question of fact, the person may be its subject rather than its source: "why was Ann moved?"
        others = _by_others(workspace, narrowed, anyone)
        return replace(others, found=not parse(query).broad, topic=query) if others else evidence
    return evidence


def locate(workspace: Workspace, query: str) -> Evidence:
    """Find the moment at which a topic is discussed."""
    evidence = searched(workspace, _completed(workspace, query))
    if not evidence.found:
        return evidence
    best, *others = evidence.quotes
    loaded = workspace.library.load(best.recording)
    offsets = loaded.timeline.offsets
    # The best quote is often the conclusion, and whoever wants to listen wants the start.
    near = (p for p in others if p.recording == best.recording and offsets[best.span[0]] - offsets[p.span[0]] < _LEAD)
    best = min([best, *near])
    where = f" in {heading(loaded.entry)}" * (len(workspace.entries) > 1)
    notes = [Note(f"That comes up{where} at", moment=best), said(workspace.library, best)]
    return Evidence(notes, covered(workspace), searched=True, recording=best.recording, topic=evidence.topic)


def sweep(workspace: Workspace, query: str, speaker: str | None = None, order: Order | None = None) -> Evidence:
    """Search every recording for a topic. `order`: where it is discussed most, the latest on it, or its changes."""
    workspace, query = workspace.narrowed(speaker=speaker), _completed(workspace, query)
    topic = subject_of(query, [workspace.speaker or ""])
    order = order or _order_in(query) or "most"

    def early(first: list[Found]) -> None:
        _show_early(workspace, [each.quotes[0] for each in first])

    found = sweeping.sweep(workspace.library, topic, workspace.scope, early)
    count = f"Searched {counted(len(workspace.entries), 'recording')}"
    if not found:
        return Evidence([Note(f"{count}, and none discusses {topic}.")], covered(workspace), False, searched=True)
    listed, quoted = _arranged(workspace, found, order)
    arrangement = {"most": "Most discussed first.", "latest": "Newest first.", "changes": "Oldest first."}[order]
    verb = "discusses" if len(found) == 1 else "discuss"
    notes = [Note(f"{count}: {len(found)} {verb} {topic}." + f" {arrangement}" * (len(found) > 1))]
    for each in listed:
        title = heading(workspace.library.store.entry(each.recording)) + ", in passing" * each.in_passing
        if each in quoted:
            quotes = each.quotes[: 3 if len(quoted) <= 4 else 1]
            notes += [Note(""), Note(f"{title}:"), *(said(workspace.library, quote, "- ") for quote in quotes)]
        else:
            notes += [Note(""), Note(title, moment=each.quotes[0])]
    passages = [each.passage for each in [*quoted, *(each for each in listed if each not in quoted)]]
    return Evidence(notes, covered(workspace), passages=passages, summaries=notes[:1], topic=topic)


def searched(workspace: Workspace, query: str) -> Evidence:
    findings = searching.search(workspace.library, query, workspace.scope, workspace.words)
    _show_early(workspace, findings.likely_quotes)
    found, quotes, short, marked = findings.answer()
    notes = quoting(workspace, quotes)
    if not found:
        notes = [Note(nothing_in(workspace) + " The closest passages are:" * bool(quotes)), *notes]
    # A model may see an answer in the passages, where the reader saw none.
    passages = findings.passages_with(quotes if found else [])
    summaries = _summaries(workspace, findings)
    return Evidence(
        notes, covered(workspace), found, True, passages, summaries, short=short, marked=marked, topic=query
    )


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


def nothing_in(workspace: Workspace) -> str:
    entries = workspace.entries
    where = f"these {len(entries):,} recordings" if len(entries) > 1 else "this recording"
    if any(focus.span for focus in workspace.scope.focus.values()):
        where = "this part of the recording"
    if speaker := workspace.speaker:
        return f"I found nothing that {speaker} says about that in {where}."
    return f"I found no answer to that in {where}."


def _completed(workspace: Workspace, query: str) -> str:
    names = [
        name for entry in workspace.library.entries([workspace.memory.recording or ""]) for name in entry.roster.shown
    ]
    return completed(query, workspace.memory.topic, names)


def _order_in(query: str) -> Order | None:
    """The order of a sweep that the words around its subject ask for. None if they ask for no sweep."""
    framing = query.replace(subject_of(query), "")
    cues: dict[Order, Pattern[str]] = {"changes": CHANGE, "latest": LATEST, "most": WHICH_RECORDINGS}
    return next((order for order, cue in cues.items() if cue.search(framing)), None)


def _show_early(workspace: Workspace, places: Sequence[Place]) -> None:
    if places:
        workspace.emit(Quotes([workspace.library.load(id).quote(span) for id, span in places]))


def _by_others(workspace: Workspace, narrowed: Workspace, anyone: Evidence) -> Evidence | None:
    """The person who was asked about didn't say it, and someone else did."""
    speakers = {place: workspace.library.load(place.recording).speaker(place.span.first) for place in anyone.quotes}
    others = {place: name for place, name in speakers.items() if name and name != narrowed.speaker}
    if not anyone.found or not others:
        return None
    names = " and ".join(dict.fromkeys(others.values()))
    notes = [Note(f"{nothing_in(narrowed)} {names} spoke of it:"), *quoting(workspace, list(others))]
    return replace(anyone, notes=notes, short="", marked="")


def _arranged(workspace: Workspace, found: list[Found], order: Order) -> tuple[list[Found], list[Found]]:
    """The recordings in the order to list them in, and those that are quoted."""
    if order == "most":
        return found, found[:_QUOTED_RECORDINGS]
    by_id = {each.recording: each for each in found}
    entries = by_date(workspace.library.entries(list(by_id)))
    # One with no date can't be called the newest.
    dated = [by_id[entry.id] for entry in sorted(entries, key=lambda entry: entry.date is not None)]
    if order == "latest":
        return dated[::-1], dated[::-1][:_LATEST_RECORDINGS]
    return dated, list({each.recording: each for each in [dated[-1], dated[0], *found]}.values())[:_QUOTED_RECORDINGS]


def _summaries(workspace: Workspace, findings: Search) -> list[Note]:
    notes = []
    for id, span in findings.summaries:
        loaded = workspace.library.load(id)
        if loaded.entry.written_by:  # The others are sentences of the transcript, which a model reads as they are.
            points = " ".join(point.text for point in loaded.digest.points(span))
            notes.append(Note(loaded.fill(loaded.digest.synopsis if span == loaded.timeline.whole else points)))
    return notes
