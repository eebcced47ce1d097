"""What is written about a recording, after its transcript has changed. No chat model is called."""

from typing import NamedTuple

from talktree.chapters.outline import Outline
from talktree.library.adding import digest_columns
from talktree.library.indexing import SECTION_WORDS, index_rows
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.parts import IndexRows
from talktree.summaries.extractive import ExtractiveWriter
from talktree.summaries.reading import reading_of
from talktree.summaries.types import Digest, Point, Question, Section
from talktree.transcript.alignment import Alignment
from talktree.transcript.timeline import Span


class Notes(NamedTuple):
    parts: dict[str, bytes]
    columns: dict[str, object]
    rows: IndexRows


def carry_notes(
    library: Library, loaded: LoadedRecording, outline: Outline, alignment: Alignment, *, is_same_talk: bool
) -> Notes:
    """A model's text is corrected as the transcript was. Other text, and that about another talk, is written anew."""
    timeline, written = alignment.new, None
    written_by = loaded.entry.written_by if is_same_talk else None
    if written_by:
        digest, kept = _carried(loaded.digest, alignment)
        written = loaded.rows.vectors[len(loaded.passages) :][[*kept, -1]]
    else:
        digest = ExtractiveWriter().digest(timeline, outline.sections(SECTION_WORDS))
    columns = digest_columns(digest) | {"written_by": written_by}
    return Notes({"digest": digest.to_json().encode()}, columns, index_rows(timeline, outline, digest, written))


def _carried(digest: Digest, alignment: Alignment) -> tuple[Digest, list[int]]:
    """With the numbers of the sections that still have lines."""

    def point(text: str, line: int) -> Point:
        return Point(alignment.text(text, Span(line, line + 1)), alignment.line(line))

    sections = {
        number: Section(span, [point(*each) for each in section.points])
        for number, section in enumerate(digest.sections)
        if (span := Span(*map(alignment.boundary, section.span))).first < span.stop
    }
    carried = digest._replace(
        title=alignment.text(digest.title),
        synopsis=alignment.text(digest.synopsis),
        keywords=list(filter(None, map(alignment.text, digest.keywords))),
        sections=list(sections.values()),
        questions=[
            Question(alignment.text(question, span), alignment.text(answer, span), alignment.span(span))
            for question, answer, span in digest.questions
        ],
        reading=digest.reading and reading_of(alignment.new).packed(),
    )
    return carried, list(sections)
