"""Store a changed transcript in place of a recording's own, with everything that refers to its lines."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from talktree.chapters import editing
from talktree.chapters.outline import Outline
from talktree.errors import InputError
from talktree.library import parts, voiceprints
from talktree.library.adding import outline_of
from talktree.library.carrying import carry_notes
from talktree.library.history import text_step, write_speaker
from talktree.library.indexing import store_index_rows
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.roster import SpeakerRow
from talktree.library.speakers import vote_columns
from talktree.models.embedder import embedder_name
from talktree.speakers.labels import is_name
from talktree.transcript.alignment import Alignment
from talktree.transcript.limits import check_words
from talktree.transcript.matching import Replacement
from talktree.transcript.rewriting import Rewritten
from talktree.transcript.timeline import Postings, Span, Timeline
from talktree.transcript.types import Transcript

_SAME_TALK = 0.8
"""With a smaller share of its words kept, a transcript's chapters are found afresh, unless a person edited them."""


@dataclass(frozen=True)
class Revision:
    description: str
    text: Rewritten
    replacement: Replacement | None = None
    """The one change of words that it consists of, if it does."""
    speakers: Sequence[SpeakerRow] = ()
    """Speakers to add, or to store in place of those with their numbers."""
    columns: Mapping[str, object] = field(default_factory=dict)
    language: str | None = None
    outline: Outline | None = None
    sources: Sequence[LoadedRecording] = ()
    """Other recordings that have some of its sentences."""


Reviser = Callable[[LoadedRecording, Transcript], Revision | None]
"""Given the recording and its stored transcript. None leaves it as it is."""


def revise(library: Library, id: str, reviser: Reviser) -> None:
    """One step of the history. The work is done before the transaction, and again if another edit came between."""
    while True:
        library.embedders([id])
        loaded = library.load(id)
        revision = reviser(loaded, stored_transcript(library, id))
        if revision is None or _try_to_store(library, loaded, revision):
            break
    library.index.update()
    if revision and revision.speakers:
        voiceprints.update(library, id)


def stored_transcript(library: Library, id: str) -> Transcript:
    """With the file's labels for its speakers."""
    return parts.unpack_transcript(library.store.parts(id, "transcript")[0])


class _OvertakenError(Exception):
    """The recording changed while its revision was worked out."""


def _try_to_store(library: Library, loaded: LoadedRecording, revision: Revision) -> bool:
    store, id, transcript = library.store, loaded.id, revision.text.transcript
    timeline = _timeline(library, loaded, revision)
    alignment = Alignment(loaded.timeline, timeline, revision.text.origins, revision.replacement)
    is_same_talk = revision.text.origins is not None or alignment.kept >= _SAME_TALK
    outline = revision.outline or _outline(library, loaded, alignment, is_same_talk)
    notes = carry_notes(
        library, loaded, outline, alignment, is_same_talk=is_same_talk and not revision.outline, joined=revision.sources
    )
    speakers = _speakers(library, loaded, revision, alignment)
    stored = {"transcript": parts.pack_transcript(transcript), "outline": outline.to_json().encode()}
    columns = {
        "language": timeline.language,
        "words": int(timeline.offsets[-1]),
        "embedder": embedder_name(library.settings, timeline.language),
    }
    try:
        with text_step(library, id, revision.description):
            if store.entry(id).revision != loaded.entry.revision:
                raise _OvertakenError
            store.set_parts(id, stored | parts.pack_timeline(timeline) | notes.parts)
            store.set(id, **columns | notes.columns | dict(revision.columns))
            for speaker in speakers:
                write_speaker(library.database, id, speaker._asdict())
            store_index_rows(store, id, timeline, notes.rows, replaces=loaded.embedder)
    except _OvertakenError:
        return False
    return True


def _timeline(library: Library, loaded: LoadedRecording, revision: Revision) -> Timeline:
    """Only sentences that weren't there before are embedded."""
    if not (sentences := revision.text.sentences):
        raise InputError("That would leave the transcript without words. Remove the recording instead.")
    check_words(sum(said.words for said in sentences))
    language = revision.language or loaded.entry.language
    vectors = {
        said.text: vector
        for source in (*revision.sources, loaded)
        if source.embedder == embedder_name(library.settings, language)
        for said, vector in zip(source.timeline.sentences, source.timeline.vectors, strict=True)
    }
    if new := list(dict.fromkeys(said.text for said in sentences if said.text not in vectors)):
        vectors.update(zip(new, library.embedder(language).embed(new), strict=True))
    labels = tuple(dict.fromkeys([*loaded.entry.roster.labels, *(row.label for row in revision.speakers)]))
    stacked = np.stack([vectors[said.text] for said in sentences])
    return Timeline(sentences, stacked, Postings.of(sentences, language), language, labels)


def _outline(library: Library, loaded: LoadedRecording, alignment: Alignment, is_same_talk: bool) -> Outline:
    if not (is_same_talk or loaded.outline.edited):
        return outline_of(library, alignment.new)
    # An automatic title is pinned only for as long as its chapter's words stay.
    outline = loaded.outline.unpinning(span for span in loaded.outline.pinned if alignment.changed(span))
    return editing.carried(outline, alignment.new.offsets.tolist(), alignment.boundary)


def _speakers(library: Library, loaded: LoadedRecording, revision: Revision, alignment: Alignment) -> list[SpeakerRow]:
    """Names stay, spelled as they now are. The new words may name a speaker who had none."""
    rows = {row.number: _carried(row, alignment) for row in loaded.entry.roster.rows}
    rows |= {row.number: _carried(row, alignment) if row.number in rows else row for row in revision.speakers}
    if unnamed := [row for row in rows.values() if not row.name and row.given is None and row.merged_into is None]:
        from talktree.speakers.naming import name_speakers

        timeline, attendees = alignment.new, revision.text.transcript.attendees
        known, taken = library.store.confirmed_names(), {row.name for row in rows.values()}
        votes = name_speakers(timeline.sentences, timeline.language, attendees=attendees, known=known)
        for row in unnamed:
            if (vote := votes.get(row.label)) and vote.name and vote.name not in taken:
                rows[row.number] = row._replace(**vote_columns(vote))
    return list(rows.values())


def _carried(row: SpeakerRow, alignment: Alignment) -> SpeakerRow:
    lines = json.loads(row.evidence)
    near = Span(lines[0], lines[0] + 1) if lines else None
    voted, suggestion = (name and (alignment.text(name, near) or name) for name in (row.voted, row.suggestion))
    evidence = json.dumps(list(dict.fromkeys(map(alignment.line, lines))))
    return row._replace(voted=voted, suggestion=suggestion, evidence=evidence)


def new_speaker(number: int, label: str) -> SpeakerRow:
    return SpeakerRow(number, label, is_name(label), None, None, None, "[]", None, None)


def free_label(label: str, taken: Sequence[str]) -> str:
    """`label`, or else "Speaker 1 (2)" and so on."""
    choices = (label, *(f"{label} ({number})" for number in range(2, len(taken) + 2)))
    return next(choice for choice in choices if choice not in taken)
