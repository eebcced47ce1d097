"""A recording's chapters as users see and edit them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from talktree.chapters.outline import Outline
from talktree.errors import InputError, NotFoundError
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.writing import Writing
from talktree.results import Chapter, Point
from talktree.transcript.timeline import Span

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


def titled(writing: Writing, loaded: LoadedRecording, spans: Sequence[Span]) -> list[Chapter]:
    outline = loaded.outline
    written = [loaded.entry.shown_title] if list(spans) == [loaded.timeline.whole] else writing.titles(loaded, spans)
    return [
        Chapter(outline.id(span), outline.title(span) or loaded.fill(title), *loaded.extent(span), (*span,))
        for span, title in zip(spans, written, strict=True)
    ]


def summarised(writing: Writing, loaded: LoadedRecording, spans: Sequence[Span]) -> list[Chapter]:
    summaries = writing.writer(loaded.id).summaries(loaded.timeline, loaded.digest, spans)
    chapters = []
    for chapter, found in zip(titled(writing, loaded, spans), summaries, strict=True):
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


def edit(library: Library, id: str, chapter: ChapterName, view: View, change: Change, grows: int = 0) -> list[Span]:
    """Store `change`, and return the view after it, which has `grows` more chapters.

    Chapters that were chosen by their count become the natural ones, as those are what the person is working on.
    """
    with library.store.changing(id):
        outline = library.load(id).outline
        span, spans = span_of(outline, chapter, view), view.of(outline)
        if span not in spans:
            if view != View():
                raise NotFoundError(f"Chapter {chapter} is not among these. Give the depth or count that shows it.")
            spans = outline.view_of(span)
        if view.count is not None or len(spans) not in outline.counts:
            outline = outline.keeping(len(spans))
        changed = change(outline, spans, spans.index(span))
        library.store.set_parts(id, {"outline": changed.to_json().encode()})
    return changed.cut(count=len(spans) + grows)


def reset(library: Library, id: str) -> None:
    with library.store.changing(id):
        library.store.set_parts(id, {"outline": library.load(id).outline.reset().to_json().encode()})
