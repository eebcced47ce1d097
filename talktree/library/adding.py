"""Add a recording. All the work is done first, and then stored in one transaction."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from talktree.chapters.outline import Outline
from talktree.errors import InputError
from talktree.library import drafts, parts, updating, voiceprints
from talktree.library.details import Details as Details
from talktree.library.details import Progress as Progress
from talktree.library.duplicates import known_id
from talktree.library.fields import well_formed
from talktree.library.indexing import SECTION_WORDS, index_rows, store_index_rows
from talktree.library.library import Library
from talktree.library.speakers import store_votes
from talktree.models.embedder import embedder_name
from talktree.models.hub import download_progress
from talktree.models.timelines import build_timeline
from talktree.speakers.labels import is_name
from talktree.summaries import extractive
from talktree.summaries.types import Digest
from talktree.transcript.comparing import MediaFile, length_mismatch
from talktree.transcript.file_names import date_of, title_of
from talktree.transcript.limits import MOST_MEDIA_BYTES
from talktree.transcript.media import check_media
from talktree.transcript.opening import reading
from talktree.transcript.pairing import Source, read_file, source_for
from talktree.transcript.timeline import Timeline
from talktree.transcript.timing import clock_start, shifted
from talktree.transcript.types import Transcript


@dataclass
class Outcome:
    id: str
    known: bool
    changes: list[str] = field(default_factory=list)
    """What a known recording took from this adding."""
    doubts: list[str] = field(default_factory=list)
    media_refused: str | None = None
    """Why the media was left out."""


def source_of(path: Path, media: Path | None, encoding: str | None) -> Source:
    if (path := path.expanduser()).is_dir():
        raise InputError(f"{path} is a folder. Add it with add_all, or give one of its files.")
    if not media:
        return source_for(path, encoding)
    return Source(read_file(path, encoding), MediaFile(media := media.expanduser(), check_media(media)))


def add_source(library: Library, source: Source, details: Details, *, replace_media: bool = False) -> Outcome:
    """A known recording keeps the media that it has, unless `replace_media` says that the user chose this one."""
    details.progress("Reading", 0.0)
    transcript, media = source.transcript.content if source.transcript else None, source.media
    id = known_id(library.database, parts.transcript_id(transcript) if transcript else _media_id(source.path))
    outcome = Outcome(id, id in library.store.entries(), doubts=list(source.doubts))
    if outcome.known:
        if media and not replace_media and (current := updating.playing(library, id)):
            if not updating.sounds_the_same(current, media):
                outcome.media_refused = "The recording has other audio or video, which you can replace."
            media = None
        outcome.changes = updating.refresh(library, id, details, media.path if media else None)
    else:
        with download_progress(details.progress):
            if not transcript:
                from talktree.library.transcribing import transcribe

                heard = transcribe(library, id, source.path, details)
            _add(library, id, transcript or heard, details, source.path, media)
    if source.transcript:
        mismatch = length_mismatch(source.transcript.content, media.duration if media else None)
        outcome.doubts += [*source.transcript.doubts, *filter(None, [mismatch])]
    library.index.update()
    return outcome


def add_pasted(library: Library, text: str, details: Details) -> Outcome:
    from talktree.transcript.readers.files import read_text

    transcript = read_text(well_formed(text))
    id = known_id(library.database, parts.transcript_id(transcript))
    if (outcome := Outcome(id, id in library.store.entries())).known:
        outcome.changes = updating.refresh(library, id, details, None)
    else:
        with download_progress(details.progress):
            _add(library, id, transcript, details)
    library.index.update()
    return outcome


def _media_id(path: Path) -> str:
    with reading(path, MOST_MEDIA_BYTES), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def _add(
    library: Library,
    id: str,
    transcript: Transcript,
    details: Details,
    path: Path | None = None,
    media: MediaFile | None = None,
) -> None:
    from talktree.library.replacements import apply_remembered
    from talktree.speakers.naming import name_speakers

    settings, store = library.settings, library.store
    fields, duration = dict(details.fields), media.duration if media else None
    if collection := fields.get("collection"):
        fields["collection"] = store.collection_spelling(id, collection)
    transcript = apply_remembered(library.database, collection, transcript)
    transcript = replace(transcript, attendees=tuple(dict.fromkeys((*transcript.attendees, *details.attendees))))
    start = clock_start(transcript)
    if media:  # Its times count from 0, and times of day can't be played.
        if duration and start > duration:
            transcript = shifted(transcript, -start)
        start = 0
    timeline = build_timeline(transcript, settings, lambda share: details.progress("Indexing", share))
    if path:
        title = transcript.title or well_formed(title_of(path, timeline.language)) or None
        transcript = replace(transcript, title=title, date=transcript.date or date_of(path))
    details.progress("Finding chapters and speakers", 0.0)
    outline = outline_of(library, timeline)
    digest = extractive.digest(timeline, outline.sections(SECTION_WORDS))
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
        "source": well_formed(path.name) if path else "pasted text",
        "start": start,
        "duration": max([*times, duration or 0.0]) - start or None,
        "language": timeline.language,
        "words": int(timeline.offsets[-1]),
        "embedder": embedder_name(settings, timeline.language),
        "index_rows": len(rows.places),
    }
    stored = {"transcript": parts.pack_transcript(transcript), "outline": outline.to_json().encode()}
    details.progress("Saving", 0.0)
    with library.media.keeping(id, media.path if media else None, copy=details.copy) as kept, store.changing(id):
        if id in store.entries():  # Another process was quicker.
            store.set(id, **{"media": kept} if kept and not store.entry(id).media else {})
            return
        labels = {label: is_name(label) for label in timeline.labels}
        store.insert(labels, **columns | digest_columns(digest) | fields, media=kept)
        store.set_parts(id, stored | parts.pack_timeline(timeline) | {"digest": digest.to_json().encode()})
        store_votes(store, id, votes)
        store_index_rows(store, id, timeline, rows, replaces=None)
    drafts.discard(library, id)
    voiceprints.recognize(library, id)


def outline_of(library: Library, timeline: Timeline) -> Outline:
    from talktree.chapters.segment import build_outline

    settings, embedder = library.settings, library.embedder(timeline.language)
    window, gap = settings.chapter_window, settings.chapter_gap
    return build_outline(timeline, settings.chapter_method, embedder=embedder, window=window, gap=gap)


def digest_columns(digest: Digest) -> dict[str, object]:
    return {"written_title": digest.title, "synopsis": digest.synopsis, "keywords": json.dumps(list(digest.keywords))}
