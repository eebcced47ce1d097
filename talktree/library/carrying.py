"""What is written about a recording, after its transcript has changed. No chat model is called."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from talktree.chapters.outline import Outline
from talktree.library.adding import digest_columns
from talktree.library.indexing import SECTION_WORDS, index_rows
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.notes import DRAFT, EDITS, NOWHERE, Edit, stored_draft, stored_edits
from talktree.library.parts import IndexRows
from talktree.summaries import extractive
from talktree.summaries.reading import reading_of
from talktree.summaries.types import Digest, Item, Point, Question, Section
from talktree.transcript.alignment import Alignment
from talktree.transcript.timeline import Span

_WORDS = ("text", "speaker", "owner", "due", "answer")


class Notes(NamedTuple):
    parts: dict[str, bytes]
    columns: dict[str, object]
    rows: IndexRows


def carry_notes(
    library: Library,
    loaded: LoadedRecording,
    outline: Outline,
    alignment: Alignment,
    *,
    is_same_talk: bool,
    joined: Sequence[LoadedRecording] = (),
) -> Notes:
    """A model's text is corrected as the transcript was. Other text, and that about another talk, is written anew.

    People's edits of the minutes are always kept, with those of the recordings that are `joined` to its end.
    """
    timeline, written = alignment.new, None
    written_by = loaded.entry.written_by if is_same_talk else None
    if written_by:
        digest, kept = _carried(loaded.digest, alignment)
        written = loaded.rows.vectors[len(loaded.passages) :][[*kept, -1]]
    else:
        digest = extractive.digest(timeline, outline.sections(SECTION_WORDS))
    columns = digest_columns(digest) | {"written_by": written_by}
    parts = {"digest": digest.to_json(), DRAFT: ""}
    if written_by and (draft := stored_draft(library, loaded.id)):
        parts[DRAFT] = draft._replace(items=[_carried_item(item, alignment) for item in draft.items]).to_json()
    edits = stored_edits(library, loaded.id)
    carried = [_carried_edit(edit, alignment) for edit in edits.items]
    for other in joined:
        shift = len(timeline) - len(other.timeline)
        carried += [_joined_edit(edit, other, shift) for edit in stored_edits(library, other.id).items]
    parts[EDITS] = edits._replace(items=carried).to_json()
    encoded = {name: text.encode() for name, text in parts.items()}
    return Notes(encoded, columns, index_rows(timeline, outline, digest, written))


def _carried_item(item: Item, alignment: Alignment) -> Item:
    span = None if item.span == NOWHERE else item.span
    words: dict[str, Any] = {name: alignment.text(getattr(item, name), span) for name in _WORDS}
    key = alignment.line(item.key) if item.key >= 0 else item.key
    return item._replace(**words, span=alignment.span(span) if span else NOWHERE, key=key)


def _carried_edit(edit: Edit, alignment: Alignment) -> Edit:
    span = None if edit.item.span == NOWHERE else edit.item.span
    words = {name: alignment.text(text, span) for name, text in edit.changes.items() if name in ("text", "answer")}
    return edit._replace(item=_carried_item(edit.item, alignment), changes=edit.changes | words)


def _joined_edit(edit: Edit, other: LoadedRecording, shift: int) -> Edit:
    """The other recording's speakers have other numbers here, so their names are written out."""
    item, words = edit.item, {name: other.fill(text) for name, text in edit.changes.items() if name in _WORDS}
    named: dict[str, Any] = {name: other.fill(getattr(item, name)) for name in _WORDS}
    span = NOWHERE if item.span == NOWHERE else Span(item.span.first + shift, item.span.stop + shift)
    return Edit(edit.id + other.id[:2], item._replace(**named, span=span), edit.changes | words, edit.deleted)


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
        titles=[(alignment.span(span), alignment.text(title, span)) for span, title in digest.titles],
        reading=digest.reading and reading_of(alignment.new).packed(),
    )
    return carried, list(sections)
