"""What the tools that read the minutes share."""

from dataclasses import replace

from talktree.library.documents import item_text
from talktree.library.loaded import LoadedRecording
from talktree.results import MinutesItem
from talktree.tools.evidence import Note
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place, Span

_MOST_UPGRADED = 5
"""A question on more recordings than this takes their minutes as they are, and so runs up no large bill unasked."""


def prepared(workspace: Workspace, id: str) -> LoadedRecording:
    few = len(workspace.entries) <= _MOST_UPGRADED
    return workspace.writer.upgrade_unless_busy(id) if few else workspace.library.load(id)


def within(workspace: Workspace, loaded: LoadedRecording, item: MinutesItem) -> bool:
    span = workspace.span(loaded)
    return span.overlaps(Span(*item.lines)) if item.lines else span == loaded.timeline.whole


def item_note(loaded: LoadedRecording, item: MinutesItem) -> Note:
    text = item_text(replace(item, doubtful=False)) + (f" Answer: {item.answer}" if item.answer else "")
    line, place = f"- {text}{' (Done)' * item.done}", item.lines and Place(loaded.id, Span(*item.lines))
    return Note(line, moment=place, unsupported=True) if item.doubtful else Note(line, [place] if place else [])
