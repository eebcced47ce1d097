"""Tools that give an overview: of a recording, of one person's part in it, and of the library."""

from talktree.library import minutes
from talktree.library.chapters import summarised, titled
from talktree.library.loaded import LoadedRecording
from talktree.tools.chapters import deeper, listed
from talktree.tools.evidence import Evidence, Note
from talktree.tools.items import item_note, prepared
from talktree.tools.phrasing import by_date, counted, covered, heading, pointed, stretch
from talktree.tools.workspace import Workspace
from talktree.transcript.clock import clock
from talktree.transcript.timeline import Place, Span

_MOST_RECORDINGS = 20
_GUIDE = """Ask anything about your recordings. Each answer comes with quotes that you can check. For example:
- What is this about?
- Summarise it in 5 chapters, and then: go deeper on the third
- Who is speaking? What did Maria say about the budget?
- What was decided? Which action items are still open? Write the minutes.
- Explain 2:00 to 4:00. What was just said?
- Which meetings discuss hiring? How did the decision on pricing change?"""


def summary(workspace: Workspace, speaker: str | None = None, brief: bool = False) -> Evidence:
    """An overview of what is in scope, or of all that one `speaker` said."""
    workspace = workspace.narrowed(speaker=speaker)
    if workspace.speaker:
        return _part_of(workspace)
    if len(workspace.entries) > 1:
        return _library(workspace)
    loaded = prepared(workspace, workspace.load().id)
    span = workspace.span(loaded)
    if brief and span == loaded.timeline.whole:
        return Evidence([Note(loaded.fill(loaded.digest.synopsis))], covered(workspace), recording=loaded.id)
    main = minutes.overview(workspace.writer, loaded) if span == loaded.timeline.whole else []
    if not (points := [item_note(loaded, item) for item in main]):
        [whole] = summarised(workspace.writer, loaded, [span])
        points = [pointed(loaded, point.text, point.line) for point in whole.points]
        if span != loaded.timeline.whole:
            notes = [Note(f"{whole.title} ({stretch(loaded, span)}):"), *points]
            return Evidence(notes, covered(workspace), recording=loaded.id)
    numbered = {str(n): each for n, each in enumerate(titled(workspace.writer, loaded, loaded.outline.cut()), 1)}
    notes = [Note(loaded.fill(loaded.digest.synopsis)), Note(""), Note("Main points:"), *points]
    offers = ["What was decided?", "Who is speaking?"]
    if len(numbered) > 1:
        notes += [Note(""), Note("Chapters:"), *(listed(loaded, *each) for each in numbered.items())]
        offers = [*deeper(numbered), f"Summarise it in {len(numbered)} chapters", offers[1]]
    ids = {number: each.id for number, each in numbered.items()}
    return Evidence(notes, covered(workspace), offers=offers, chapters=ids, recording=loaded.id)


def details(workspace: Workspace) -> Evidence:
    """A recording's own length and date."""
    [entry] = workspace.single().entries
    length = f"lasts {clock(entry.duration)} and " if entry.duration else ""
    date = f"Its date is {entry.date}." if entry.date else "It has no date. You can set one in its details."
    return Evidence([Note(f"“{entry.shown_title}” {length}has {counted(entry.words, 'word')}. {date}")])


def guide(workspace: Workspace) -> Evidence:
    """Say what can be asked."""
    return Evidence([Note(line) for line in _GUIDE.splitlines()], offers=["What is this about?"])


def latest(workspace: Workspace, most: int = _MOST_RECORDINGS) -> tuple[list[str], str]:
    """The ids of as many recordings as one reply can hold, in date order, and what they cover."""
    entries = sorted(workspace.entries, key=lambda entry: (entry.date or "", entry.number))
    extent = covered(workspace) if len(entries) <= most else f"the latest {most} of {len(entries):,} recordings"
    return [entry.id for entry in by_date(entries[-most:])], extent


def narrow_down(workspace: Workspace, shown: int) -> list[Note]:
    if not (rest := len(workspace.entries) - shown):
        return []
    return [
        Note(""),
        Note(f"This leaves out {counted(rest, 'older recording')}. Name a collection or dates for those."),
    ]


def _library(workspace: Workspace) -> Evidence:
    ids, extent = latest(workspace)
    entries = workspace.library.entries(ids)
    notes = [Note(f"{counted(len(workspace.entries), 'recording')}:")]
    for entry in entries:
        notes.append(
            Note(f"- {heading(entry)}: {entry.roster.fill(entry.synopsis)}", moment=Place(entry.id, Span(0, 1)))
        )
    offers = [f"Summarise “{entry.shown_title}”" for entry in reversed(entries[-3:])]
    return Evidence([*notes, *narrow_down(workspace, len(ids))], extent, offers=offers)


def _part_of(workspace: Workspace) -> Evidence:
    ids, extent = latest(workspace, _MOST_RECORDINGS // 2)
    notes = [Note(f"What {workspace.speaker} says:")]
    for loaded in map(workspace.library.load, ids):
        if len(workspace.entries) > 1:
            notes += [Note(""), Note(f"{heading(loaded.entry)}:")]
        notes += _speaker_points(workspace, loaded) or [Note("- Only a few short remarks.")]
    return Evidence([*notes, *narrow_down(workspace, len(ids))], extent)


def _speaker_points(workspace: Workspace, loaded: LoadedRecording) -> list[Note]:
    speakers, span = workspace.focus(loaded.id).speakers or (), workspace.span(loaded)
    return [pointed(loaded, *point) for point in workspace.writer.speaker_summary(loaded, speakers, span)]
