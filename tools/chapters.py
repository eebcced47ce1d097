"""The tool that cuts TreeSeg's tree at the granularity that is asked for."""

from collections.abc import Sequence

from talktree.errors import NotFoundError
from talktree.library.chapters import View, span_of, summarised
from talktree.library.loaded import LoadedRecording
from talktree.results import Chapter
from talktree.tools.evidence import Evidence, Memory, Note, Place
from talktree.tools.phrasing import counted, covered, pointed, stretch
from talktree.tools.read import read_span
from talktree.tools.workspace import Workspace
from talktree.transcript.timeline import Span

_MOST = 200
_TOO_SHORT_TO_DIVIDE = 60


def chapters(
    workspace: Workspace,
    count: int | None = None,
    depth: int | None = None,
    chapter: str | None = None,
) -> Evidence:
    """List chapters with summaries: `count` of them, or a `depth` (1 is coarse), or the parts of one `chapter`."""
    workspace = workspace.single()
    loaded = workspace.writing.upgrade(workspace.load().id)
    if chapter:
        workspace = in_chapter(workspace, chapter)
    span = workspace.span(loaded)
    spans = loaded.outline.cut(depth if count is None else None, count and min(count, _MOST), span)
    if chapter and (len(spans) == 1 or loaded.timeline.size(span) < _TOO_SHORT_TO_DIVIDE):
        return read_span(workspace)
    found = summarised(workspace.writing, loaded, spans)
    numbered = {f"{chapter}.{n}" if chapter else str(n): each for n, each in enumerate(found, 1)}
    if chapter:
        opening = f"Chapter {chapter} ({stretch(loaded, span)}) in {counted(len(found), 'part')}:"
    else:
        opening = f"{loaded.entry.shown_title}, in {counted(len(found), 'chapter')}"
        opening += ", the most that can be listed here:" if count and len(found) < count else ":"
    notes = [Note(opening)]
    for number, each in numbered.items():
        notes += [Note(""), listed(loaded, number, each), *(pointed(loaded, p.text, p.line) for p in each.points)]
    ids = {number: each.id for number, each in numbered.items()}
    return Evidence(notes, covered(workspace), offers=deeper(numbered), chapters=ids, recording=loaded.id)


def listed(loaded: LoadedRecording, number: str, chapter: Chapter) -> Note:
    return Note(f"{number}. {chapter.title}", moment=Place(loaded.id, Span(*chapter.lines)))


def deeper(numbered: dict[str, Chapter]) -> Sequence[str]:
    longest = max(numbered, key=lambda number: len(range(*numbered[number].lines)))
    return [f"Go deeper on chapter {longest}"]


def in_chapter(workspace: Workspace, number: str) -> Workspace:
    """Narrowed to a chapter, by its number in this conversation's lists, or else among the natural chapters."""
    workspace = workspace.single()
    loaded = workspace.load()
    memory = workspace.memory if workspace.memory.recording == loaded.id else Memory()
    if number in memory.chapters:
        return workspace.narrowed(chapter=memory.chapters[number])
    if memory.chapters and number != "last":
        raise NotFoundError(f"There is no chapter {number}. Choose from {memory.listed[0]} to {memory.listed[-1]}.")
    spans = loaded.outline.cut()
    span = spans[-1] if number == "last" else span_of(loaded.outline, number, View())
    return workspace.narrowed(chapter=loaded.outline.id(span))
