"""The tool that lists decisions and action items."""

from talktree.library.loaded import LoadedRecording
from talktree.summaries.types import Item, Kind
from talktree.tools.evidence import Evidence, Note, Place
from talktree.tools.phrasing import counted, heading
from talktree.tools.summary import latest, narrow_down
from talktree.tools.workspace import Workspace

_MOST_RECORDINGS = 30
_NOUNS = {"decisions": "decision", "actions": "action item"}


def outcomes(workspace: Workspace, kind: Kind, speaker: str | None = None) -> Evidence:
    """All decisions, or all action items and promises. Give `speaker` for only that person's."""
    workspace = workspace.narrowed(speaker=speaker)
    ids, extent = latest(workspace, _MOST_RECORDINGS)
    notes, count = [], 0
    for loaded in map(workspace.library.load, ids):
        if (items := _items(workspace, loaded, kind)) and len(workspace.entries) > 1:
            notes += [Note(""), Note(f"{heading(loaded.entry)}:")]
        notes += [_note(loaded, item) for item in items]
        count += len(items)
    whose = f" for {workspace.speaker}" if workspace.speaker else ""
    opening = f"{counted(count, _NOUNS[kind])}{whose}:" if count else f"I found no {_NOUNS[kind]}s{whose}."
    other = "What are the action items?" if kind == "decisions" else "What was decided?"
    notes = [Note(opening), *notes, *narrow_down(workspace, len(ids))]
    return Evidence(notes, extent.removeprefix(f"{workspace.speaker}'s words in "), count > 0, offers=[other])


def _items(workspace: Workspace, loaded: LoadedRecording, kind: Kind) -> list[Item]:
    owners = workspace.focus(loaded.id).speakers
    items = workspace.writing.writer(loaded.id).items(loaded.timeline, kind, workspace.span(loaded), loaded.names)
    return [item for item in items if owners is None or item.owner in owners]


def _note(loaded: LoadedRecording, item: Item) -> Note:
    owner = "" if item.owner is None else f"{loaded.entry.roster.shown[item.owner]}: "
    return Note(f"- {owner}{loaded.fill(item.text)}", [Place(loaded.id, item.span)])
