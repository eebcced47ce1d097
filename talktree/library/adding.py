"""Add a recording. All the work is done first, and then stored in one transaction."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from talktree.chapters.outline import Outline
from talktree.errors import InputError
from talktree.library import parts
from talktree.library.fields import one_line, recording_fields
from talktree.library.indexing import SECTION_WORDS, index_rows, store_index_rows
from talktree.library.library import Library
from talktree.library.speakers import store_votes
from talktree.models.embedder import embedder_name
from talktree.models.timelines import build_timeline
from talktree.speakers.labels import is_name
from talktree.summaries.extractive import ExtractiveWriter
from talktree.summaries.types import Digest
from talktree.transcript.media import check_media
from talktree.transcript.pairing import Source, date_of, source_for, sources_in, title_of
from talktree.transcript.timeline import Timeline
from talktree.transcript.timing import clock_start, shifted
from talktree.transcript.types import Transcript

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel

Progress = Callable[[str, float], None]
"""Told the stage and how much of it is done. It may raise, which cancels the adding."""


@dataclass(frozen=True)
class Details:
    """What the user says about a recording. It wins over what the file says."""

    fields: Mapping[str, str | None]
    """Any of title, date, collection and url, as they are stored."""
    speakers: int | None
    attendees: Sequence[str]
    copy: bool
    progress: Progress
    language: str | None = None

    @classmethod
    def of(
        cls,
        speakers: int | None = None,
        attendees: Sequence[str] = (),
        copy: bool = False,
        progress: Progress | None = None,
        language: str | None = None,
        **fields: Any,
    ) -> "Details":
        if speakers is not None and speakers < 1:
            raise InputError("Give a number of speakers of 1 or more, or leave it out.")
        names = [one_line(name, "name") for name in (attendees.split(",") if isinstance(attendees, str) else attendees)]
        given = {name: value for name, value in recording_fields(**fields).items() if value}
        return cls(given, speakers, list(filter(None, names)), copy, progress or (lambda stage, share: None), language)


def source_of(path: Path, media: Path | None) -> Source:
    if (path := path.expanduser()).is_dir():
        raise InputError(f"{path} is a folder. Add it with add_all, or give one of its files.")
    return Source(path, media.expanduser()) if media else source_for(path)


def sources_of(paths: Iterable[Path]) -> list[Source]:
    paths = [path.expanduser() for path in paths]
    if not (sources := sources_in(paths)):
        raise InputError(f"There is no transcript, audio or video in {', '.join(map(str, paths))}. Check the path.")
    return sources


def add_source(library: Library, source: Source, details: Details) -> tuple[str, bool]:
    """The id of the recording, and whether the library had it already."""
    details.progress("Reading", 0.0)
    duration = check_media(source.media) if source.media else None
    path = source.transcript or source.media
    assert path
    if source.transcript:
        from talktree.transcript.readers.files import read_transcript

        transcript = read_transcript(path)
        id = _id_of(transcript)
    else:
        with path.open("rb") as file:
            id = hashlib.file_digest(file, "sha256").hexdigest()[:12]
    if known := id in library.store.entries():
        _refresh(library, id, source.media, details)
    else:
        if not source.transcript:
            from talktree.transcript.speech.transcribe import transcribe

            transcript = transcribe(path, library.settings, details.speakers, details.progress)
        title, date = transcript.title or title_of(path) or None, transcript.date or date_of(path)
        _add(library, id, replace(transcript, title=title, date=date), path.name, details, source.media, duration)
    library.index.update()
    return id, known


def add_pasted(library: Library, text: str, details: Details) -> str:
    from talktree.transcript.readers.files import read_text

    transcript = read_text(text)
    if (id := _id_of(transcript)) in library.store.entries():
        _refresh(library, id, None, details)
    else:
        _add(library, id, transcript, "pasted text", details)
    library.index.update()
    return id


def _id_of(transcript: Transcript) -> str:
    """The same talk has the same id, whatever its file is called and however it is encoded."""
    return hashlib.sha256(parts.pack_transcript(Transcript(transcript.utterances, transcript.actions))).hexdigest()[:12]


def _add(
    library: Library,
    id: str,
    transcript: Transcript,
    source: str,
    details: Details,
    media: Path | None = None,
    duration: float | None = None,
) -> None:
    from talktree.speakers.naming import name_speakers

    settings, store = library.settings, library.store
    transcript = replace(transcript, attendees=tuple(dict.fromkeys((*transcript.attendees, *details.attendees))))
    start = clock_start(transcript)
    if media:  # Its times count from 0, and times of day can't be played.
        if duration and start > duration:
            transcript = shifted(transcript, -start)
        start = 0
    timeline = build_timeline(transcript, settings, lambda share: details.progress("Indexing", share))
    details.progress("Finding chapters and speakers", 0.0)
    outline = outline_of(library, timeline)
    digest = ExtractiveWriter().digest(timeline, outline.sections(SECTION_WORDS))
    votes = name_speakers(
        timeline.sentences, timeline.language, attendees=transcript.attendees, known=store.confirmed_names()
    )
    rows = index_rows(timeline, outline, digest)
    times = [time for said in timeline.sentences for time in (said.start, said.end) if time is not None]
    columns = {
        "id": id,
        "title": transcript.title,
        "date": transcript.date and transcript.date.isoformat(),
        "url": transcript.url,
        "source": source,
        "start": start,
        "duration": max([*times, duration or 0.0]) - start or None,
        "language": timeline.language,
        "words": int(timeline.offsets[-1]),
        "embedder": embedder_name(settings, timeline.language),
        "index_rows": len(rows.places),
    }
    stored = {"transcript": parts.pack_transcript(transcript), "outline": outline.to_json().encode()}
    details.progress("Saving", 0.0)
    with library.media.keeping(id, media, copy=details.copy) as kept, store.changing(id):
        if id in store.entries():  # Another process was quicker.
            return
        labels = {label: is_name(label) for label in timeline.labels}
        store.insert(labels, **columns | digest_columns(digest) | dict(details.fields), media=kept)
        store.set_parts(id, stored | parts.pack_timeline(timeline) | {"digest": digest.to_json().encode()})
        store_votes(store, id, votes)
        store_index_rows(store, id, timeline, rows, replaces=None)


def outline_of(library: Library, timeline: Timeline, model: "ChatModel | None" = None) -> Outline:
    from talktree.chapters.segment import build_outline

    settings, embedder = library.settings, library.embedder(timeline.language)
    window, gap = settings.chapter_window, settings.chapter_gap
    return build_outline(timeline, settings.chapter_method, model, embedder, window=window, gap=gap)


def digest_columns(digest: Digest) -> dict[str, object]:
    return {"written_title": digest.title, "synopsis": digest.synopsis, "keywords": json.dumps(list(digest.keywords))}


def _refresh(library: Library, id: str, media: Path | None, details: Details) -> None:
    """A known recording takes the details that were given, and the media if it has none or that has moved."""
    current = library.recording(library.store.entry(id)).media
    update(library, id, details.fields, None if current and Path(current).exists() else media, copy=details.copy)


def update(library: Library, id: str, fields: Mapping[str, str | None], media: Path | None, *, copy: bool) -> None:
    columns: dict[str, object] = dict(fields)
    before = library.store.entry(id)
    if media and before.start:
        raise InputError("Its times are times of day. Remove it, and add the transcript and the media together.")
    if media:
        columns["duration"] = max(check_media(media) or 0, before.duration or 0) or None
    if columns:
        with library.media.keeping(id, media, copy=copy) as kept, library.store.changing(id):
            library.store.set(id, **columns | ({"media": kept} if kept else {}))
        if kept and before.media and before.media != kept:
            library.media.discard(before.media)
