"""Add a recording. All the work is done first, and then stored in one transaction."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from talktree.chapters.segment import build_outline
from talktree.library import parts
from talktree.library.indexing import SECTION_WORDS, index_rows, store_index_rows
from talktree.library.library import Library
from talktree.library.speakers import store_votes
from talktree.models.embedder import embedder_name
from talktree.models.timelines import build_timeline
from talktree.speakers.labels import is_name
from talktree.speakers.naming import name_speakers
from talktree.summaries.extractive import ExtractiveWriter
from talktree.summaries.types import Digest
from talktree.transcript.media import check_media
from talktree.transcript.pairing import Source, date_of, title_of
from talktree.transcript.readers.files import read_transcript
from talktree.transcript.types import Transcript

Progress = Callable[[str, float], None]
"""Told the stage and how much of it is done. It may raise, which cancels the adding."""


@dataclass(frozen=True)
class Details:
    """What the user says about a recording. It wins over what the file says."""

    fields: Mapping[str, str | None]
    """Any of title, date, collection and url, as they are stored."""
    speakers: int | None = None
    attendees: Sequence[str] = ()
    copy: bool = False
    progress: Progress = lambda stage, share: None


def add_source(library: Library, source: Source, details: Details) -> tuple[str, bool]:
    """The id of the recording, and whether the library had it already."""
    details.progress("Reading", 0.0)
    duration = check_media(source.media) if source.media else None
    path = source.transcript or source.media
    assert path
    if source.transcript:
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


def add_pasted(library: Library, transcript: Transcript, details: Details) -> str:
    if (id := _id_of(transcript)) not in library.store.entries():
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
    settings, store = library.settings, library.store
    transcript = replace(transcript, attendees=tuple(dict.fromkeys((*transcript.attendees, *details.attendees))))
    timeline = build_timeline(transcript, settings, lambda share: details.progress("Indexing", share))
    details.progress("Finding chapters and speakers", 0.0)
    outline = build_outline(timeline, settings.chapter_method)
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
        "duration": max([*times, duration or 0.0]) or None,
        "language": timeline.language,
        "words": int(timeline.offsets[-1]),
        "embedder": embedder_name(settings, timeline.language),
        "index_rows": len(rows.places),
    }
    stored = {"transcript": parts.pack_transcript(transcript), "outline": outline.to_json().encode()}
    details.progress("Saving", 0.0)
    kept = media and _keep(library, id, media, details.copy)
    with store.changing(id):
        if id in store.entries():  # Another process was quicker.
            return
        labels = {label: is_name(label) for label in timeline.labels}
        store.insert(labels, **columns | digest_columns(digest) | dict(details.fields), media=kept)
        store.set_parts(id, stored | parts.pack_timeline(timeline) | {"digest": digest.to_json().encode()})
        store_votes(store, id, votes)
        store_index_rows(store, id, timeline, rows, replaces=None)


def digest_columns(digest: Digest) -> dict[str, object]:
    return {"written_title": digest.title, "synopsis": digest.synopsis, "keywords": json.dumps(list(digest.keywords))}


def _refresh(library: Library, id: str, media: Path | None, details: Details) -> None:
    """A known recording takes the details that were given, and the media if it has none or that has moved."""
    columns = dict(details.fields)
    current = library.recording(library.store.entry(id)).media
    if media and not (current and Path(current).exists()):
        columns["media"] = _keep(library, id, media, details.copy)
    if columns:
        with library.store.changing(id):
            library.store.set(id, **columns)


def _keep(library: Library, id: str, media: Path, copy: bool) -> str:
    """The path to store. A copy's is relative, so that the data folder can be moved."""
    if not copy:
        return str(media.resolve())
    target = library.media_folder / f"{id}{media.suffix.lower()}"
    partial = target.with_suffix(".part")
    with library.database.errors():
        library.media_folder.mkdir(exist_ok=True)
        try:
            shutil.copyfile(media, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    return target.relative_to(library.settings.home).as_posix()
