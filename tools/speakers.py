"""Tools about the people: their names by masked-transition voting, and where they disagree."""

from collections import Counter

from talktree.library.scoping import spoken_by
from talktree.library.speakers import speakers_of
from talktree.results import Speaker
from talktree.retrieval import exchanges
from talktree.speakers.roles import roles_of
from talktree.tools.evidence import Evidence, Note
from talktree.tools.phrasing import counted, covered, heading, said
from talktree.tools.summary import latest, narrow_down
from talktree.tools.workspace import Workspace
from talktree.transcript.clock import clock
from talktree.transcript.timeline import Place, Span

_AROUND = 3
_ROLES = {"host": ", asks the questions (probably a host)", "guest": ", mostly answers (probably a guest)"}


def speakers(workspace: Workspace, roles: bool = False) -> Evidence:
    """Who speaks and how much, with the quotes that give their names. `roles` tells hosts from guests."""
    if len(workspace.entries) > 1:
        return _across(workspace)
    loaded = workspace.load()
    if not all(speaker.name for speaker in loaded.entry.roster.people):  # A chat model's votes may name them.
        loaded = workspace.writer.upgrade_unless_busy(loaded.id)
    people = sorted(speakers_of(loaded, workspace.span(loaded)), key=lambda speaker: -speaker.words)
    if not (people := [speaker for speaker in people if speaker.words]):
        return Evidence([Note("This transcript doesn't tell its speakers apart.")], covered(workspace), False)
    total = sum(speaker.words for speaker in people)
    notes = [Note(f"{counted(len(people), 'speaker')}:")]
    guessed = roles_of(loaded.timeline.sentences) if roles else {}
    for speaker in people:
        amount = counted(speaker.words, "word") if speaker.seconds is None else f"speaks for {clock(speaker.seconds)}"
        share = f"{speaker.words / total:.0%}" if speaker.words >= total / 100 else "under 1%"
        evidence = [Place(loaded.id, Span(*quote.lines)) for quote in speaker.evidence[:1]]
        role = _ROLES.get(guessed.get(speaker.label, ""), "")
        notes.append(Note(f"- {_introduced(speaker)}: {amount}, {share} of the words{role}", evidence))
    offers = [f"Summarise {speaker.name or speaker.label}'s part" for speaker in people[:3]]
    return Evidence(notes, covered(workspace), offers=offers, recording=loaded.id)


def disagreements(workspace: Workspace, speakers: list[str] | None = None) -> Evidence:
    """Where `speakers`, or any speakers, object to what another has said."""
    sides = [spoken_by(workspace.library, workspace.scope, name).focus for name in speakers or ()]
    shared = [entry.id for entry in workspace.entries if all(entry.id in side for side in sides)]
    workspace = workspace.among(shared)
    ids, extent = latest(workspace)
    notes, passages = [], []
    for loaded in map(workspace.library.load, ids):
        voices = [side[loaded.id].speakers or frozenset() for side in sides]
        for statement, objection in exchanges.disagreements(loaded.timeline, voices, workspace.span(loaded)):
            notes += [Note(""), *[Note(f"{heading(loaded.entry)}:")] * (len(ids) > 1)]
            notes += [said(workspace.library, Place(loaded.id, span), "- ") for span in (statement, objection)]
            passages.append(
                Place(loaded.id, Span(statement.first, min(objection.stop + _AROUND, len(loaded.timeline))))
            )
    found, who = bool(notes), f" between {' and '.join(speakers)}" if speakers and len(speakers) > 1 else ""
    opening = f"{counted(len(passages), 'disagreement')}{who}:" if found else f"I found no open disagreement{who}."
    notes = [Note(opening), *notes, *narrow_down(workspace, len(ids))]
    return Evidence(notes, extent, found, passages=passages)


def _introduced(speaker: Speaker) -> str:
    if speaker.suggestion:
        return f"{speaker.label} (perhaps {speaker.suggestion})"
    return speaker.label if speaker.name in (None, speaker.label) else f"{speaker.name} ({speaker.label})"


def _across(workspace: Workspace) -> Evidence:
    people = [seat.name for entry in workspace.entries for seat in entry.roster.people]
    names = Counter(filter(None, people))
    notes = [Note(f"{counted(len(names), 'named speaker')}:")]
    notes += [Note(f"- {name}: {counted(count, 'recording')}") for name, count in names.most_common()]
    if unnamed := people.count(None):
        notes.append(Note(f"There {'is' if unnamed == 1 else 'are'} also {counted(unnamed, 'speaker')} with no name."))
    return Evidence(notes, covered(workspace), found=bool(people))
