"""A recording's chapters as users see and edit them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from talktree.chapters.outline import Outline
from talktree.errors import InputError, NotFoundError
from talktree.library.history import undo_step
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.writing import Writer
from talktree.results import Chapter, Point
from talktree.transcript.timeline import Span, escape_placeholders

ChapterName = str | int
"""A chapter's id, or its number from 1."""
Change = Callable[[Outline, list[Span], int], Outline]
"""Given the outline, the chapters in view, and the index of one of them."""


@dataclass(frozen=True)
class View:
    """The chapters at a depth, or so many of them, or else the natural ones."""

    depth: int | None = None
    count: int | None = None

    def of(self, outline: Outline) -> list[Span]:
        return outline.cut(self.depth, self.count)


def titled(writer: Writer, loaded: LoadedRecording, spans: Sequence[Span]) -> list[Chapter]:
    outline = loaded.outline
    return [
        Chapter(outline.id(span), outline.title(span) or loaded.fill(title), *loaded.extent(span), (*span,))
        for span, title in _automatic_titles(writer, loaded, spans).items()
    ]


def _automatic_titles(writer: Writer, loaded: LoadedRecording, spans: Sequence[Span]) -> dict[Span, str]:
    if list(spans) == [loaded.timeline.whole]:
        return {spans[0]: escape_placeholders(loaded.entry.shown_title)}
    pinned = {span: title for span, title in _pinned(loaded).items() if span in spans}
    titles = dict(pinned)
    if rest := [span for span in spans if span not in pinned]:
        titles |= zip(rest, writer.titles(loaded, rest), strict=True)
    if not {titles[span] for span in rest}.isdisjoint(pinned.values()):
        # Those that come first have the first choice.
        written = writer.titles(loaded, [*pinned, *rest])[len(pinned) :]
        for span, title in zip(rest, written, strict=True):
            titles[span] = f"{title} (2)" if title in pinned.values() else title
    return {span: titles[span] for span in spans}


def _pinned(loaded: LoadedRecording) -> Mapping[Span, str]:
    return loaded.outline.pinned if loaded.outline.pinned_by == loaded.entry.written_by else {}


def summarised(writer: Writer, loaded: LoadedRecording, spans: Sequence[Span]) -> list[Chapter]:
    summaries = writer.summaries(loaded, spans)
    chapters = []
    for chapter, found in zip(titled(writer, loaded, spans), summaries, strict=True):
        points = tuple(
            Point(loaded.fill(text), *loaded.timeline.times(Span(line, line + 1)), int(line)) for text, line in found
        )
        text = " ".join(point.text for point in points)
        chapters.append(Chapter(chapter.id, chapter.title, chapter.start, chapter.end, chapter.lines, text, points))
    return chapters


def span_of(outline: Outline, chapter: ChapterName, view: View) -> Span:
    if not str(chapter).isdecimal():
        return outline.find(str(chapter))
    spans = view.of(outline)
    if not 1 <= int(chapter) <= len(spans):
        raise NotFoundError(f"There is no chapter {chapter}. Choose one from 1 to {len(spans)}.")
    return spans[int(chapter) - 1]


def line_at(loaded: LoadedRecording, seconds: float | None, line: int | None) -> int | None:
    if seconds is not None and line is not None:
        raise InputError("Give a time or a line, not both.")
    return line if seconds is None else loaded.sentence_at(seconds)


def edit(
    writer: Writer, id: str, chapter: ChapterName, view: View, change: Change, description: str, grows: int = 0
) -> list[Span]:
    """Store `change`, and return the view after it, which has `grows` more chapters.

    Chapters that were chosen by their count become the natural ones, as those are what the person is working on.
    """
    library = writer.library
    seen = library.load(id)  # Titles may take a model's time, so they are written before the transaction.
    titles = _automatic_titles(writer, seen, _in_view(seen.outline, chapter, view)[0])
    with undo_step(library, id, description, "outline"):
        loaded = library.load(id)
        outline = loaded.outline
        spans, number = _in_view(outline, chapter, view)
        if view.count is not None or len(spans) not in outline.counts:
            outline = outline.keeping(len(spans))
        if (changed := change(outline, spans, number)) != loaded.outline:
            pinned = {**_pinned(loaded), **(titles if loaded.entry is seen.entry and len(titles) > 1 else {})}
            pinned = {span: title for span, title in pinned.items() if changed.shown.is_chapter(span)}
            changed = replace(changed, pinned=pinned, pinned_by=loaded.entry.written_by)
            library.store.set_parts(id, {"outline": changed.to_json().encode()})
    return changed.cut(count=len(spans) + grows)


def _in_view(outline: Outline, chapter: ChapterName, view: View) -> tuple[list[Span], int]:
    """The chapters that an edit is made among, and the index of this one."""
    span, spans = span_of(outline, chapter, view), view.of(outline)
    if span not in spans:
        if view != View():
            raise NotFoundError("That chapter is not among those at this depth. Choose it again from the chapters.")
        spans = outline.view_of(span)
    return spans, spans.index(span)


def reset(library: Library, id: str) -> None:
    with undo_step(library, id, "Reset the chapters", "outline"):
        library.store.set_parts(id, {"outline": library.load(id).outline.reset().to_json().encode()})
