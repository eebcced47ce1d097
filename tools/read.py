"""The tool that reads a stretch of a recording."""

from collections.abc import Iterator

from talktree.errors import InputError
from talktree.library.loaded import LoadedRecording
from talktree.library.writing import Writer
from talktree.retrieval.quotable import MOST_WORDS
from talktree.tools.evidence import Evidence, Note
from talktree.tools.phrasing import covered, pointed, said, stretch
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Place, Span

_SHOWN_WHOLE = 200
"""A stretch of up to this many words is shown rather than summarised."""
_JUST_NOW = 25


def read(workspace: Workspace, just_played: bool = False) -> Evidence:
    """Read the transcript of a recording, or of a stretch of it. `just_played` is what the user has just heard."""
    if just_played:
        if not workspace.playhead:
            raise InputError("Nothing has been played yet. Play the recording, or give a time: “explain 2:00 to 3:00”.")
        playing, now = workspace.playhead
        workspace = workspace.titled(playing).narrowed(start=max(0, now - _JUST_NOW), end=now)
    workspace = workspace.single()
    loaded = workspace.load()
    span = workspace.span(loaded)
    if loaded.timeline.size(span) <= _SHOWN_WHOLE:
        notes = [said(workspace.library, Place(loaded.id, turn), "- ") for turn in turns(loaded, span)]
    else:
        [points] = Writer(workspace.library).summaries(loaded, [span])
        notes = [pointed(loaded, *point) for point in points]
    opening = Note(f"In {stretch(loaded, span)}:")
    return Evidence([opening, *notes], covered(workspace), passages=[Place(loaded.id, span)], recording=loaded.id)


def turns(loaded: LoadedRecording, span: Span) -> Iterator[Span]:
    """`span` as quotes: each is one speaker's, and short enough."""
    first = span.first
    for line in range(first + 1, span.stop):
        if loaded.speaker(line) != loaded.speaker(first) or loaded.timeline.size(Span(first, line + 1)) > MOST_WORDS:
            yield Span(first, line)
            first = line
    yield Span(first, span.stop)
