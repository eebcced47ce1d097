"""The tool that cuts TreeSeg's tree at the granularity that is asked for."""

from collections.abc import Sequence

from talktree.errors import NotFoundError
from talktree.library.chapters import summarised, titled
from talktree.library.loaded import LoadedRecording
from talktree.results import Chapter
from talktree.tools.evidence import Evidence, Note
from talktree.tools.phrasing import counted, covered, pointed, stretch
from talktree.tools.read import read
from talktree.tools.workspace import Workspace
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Place, Span

_MOST = 200
_TOO_SHORT_TO_DIVIDE = 60


def chapters(
    workspace: Workspace,
    count: int | None = None,
    depth: int | None = None,
    chapter: str | None = None,
) -> Evidence:
    """A recording's chapters with summaries: `count` of them, or a `depth` (1 is coarse), or one chapter's parts."""
    workspace = workspace.single()
    loaded = workspace.writer.upgrade_unless_busy(workspace.load().id)
    if chapter:
        known = {id: number for number, id in shown_chapters(workspace).items()}
        id = chapter_id(workspace, chapter)
        workspace, chapter = workspace.narrowed(chapter=id), known[id]
    span = workspace.span(loaded)
    spans = loaded.outline.cut(depth if count is None else None, count and min(count, _MOST), span)
    if chapter and (len(spans) == 1 or loaded.timeline.size(span) < _TOO_SHORT_TO_DIVIDE):
        return read(workspace)
    found = summarised(workspace.writer, loaded, spans)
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


def in_chapter(workspace: Workspace, name: str) -> Workspace:
    """Narrowed to a chapter, by its number or its title."""
    workspace = workspace.single()
    return workspace.narrowed(chapter=chapter_id(workspace, name))


def chapter_id(workspace: Workspace, name: str) -> str:
    shown = shown_chapters(workspace)
    numbered = name.replace(".", "").isdecimal()
    number = list(shown)[-1] if name == "last" else name if numbered else chapter_called(workspace, name)
    if number not in shown:
        raise NotFoundError(f"There is no chapter {name}. Choose from {next(iter(shown))} to {list(shown)[-1]}.")
    return shown[number]


def shown_chapters(workspace: Workspace) -> dict[str, str]:
    """The id of each chapter that the user sees, by its number: those just listed, on screen, or else natural."""
    loaded, memory = workspace.load(), workspace.memory
    on_screen, count = workspace.chapters_shown or (None, None)
    just_listed = memory.tool in ("chapters", "summary") or on_screen != loaded.id
    if memory.recording == loaded.id and memory.chapters and just_listed:
        return memory.chapters
    spans = loaded.outline.cut(count=count if on_screen == loaded.id else None)
    return {str(number): loaded.outline.id(span) for number, span in enumerate(spans, 1)}


def chapter_called(workspace: Workspace, text: str) -> str | None:
    """The number of the chapter that has most of its title, and at least half of it, in `text`."""
    loaded, shown = workspace.load(), shown_chapters(workspace)
    language = loaded.entry.language
    found = titled(workspace.writer, loaded, [loaded.outline.find(id) for id in shown.values()])
    asked = set(terms(text, language))
    shares = {
        number: len(asked & words) / len(words)
        for number, chapter in zip(shown, found, strict=True)
        if (words := set(terms(chapter.title, language)))
    }
    return max((number for number in shares if shares[number] >= 0.5), key=shares.__getitem__, default=None)
