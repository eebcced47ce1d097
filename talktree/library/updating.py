"""Change a stored recording's details and media, also when its file is added again."""

import filecmp
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from talktree.library import parts, voiceprints
from talktree.library.details import Details
from talktree.library.library import Library
from talktree.library.speakers import store_votes
from talktree.transcript.comparing import MediaFile
from talktree.transcript.media import check_media


def update(library: Library, id: str, fields: Mapping[str, str | None], media: Path | None, *, copy: bool) -> None:
    store = library.store
    columns: dict[str, object] = dict(fields)
    if collection := fields.get("collection"):
        columns["collection"] = store.collection_spelling(id, collection)
    if not media:
        if columns:
            with store.changing(id):
                store.set(id, **columns)
        return
    duration, before = check_media(media) or 0, store.entry(id)
    with library.media.keeping(id, media, copy=copy) as kept:
        if before.start > duration:  # Times of day can't be played, so they count from the first word instead.
            from talktree.library.replacing import shift_times

            shift_times(library, id, -before.start)
        with store.changing(id):
            store.set(id, **columns, media=kept, start=0, duration=max(duration, _last_time(library, id)) or None)
    if before.media and before.media != kept:
        library.media.discard(id, before.media)
    voiceprints.recognize(library, id)


def detach_media(library: Library, id: str) -> None:
    """Talktree's copy is erased. A file that was added by its path stays."""
    with library.store.changing(id):
        before = library.store.entry(id)
        library.store.set(id, media=None, duration=max(_last_time(library, id) - before.start, 0) or None)
    if before.media:
        library.media.discard(id, before.media)


def _last_time(library: Library, id: str) -> float:
    from talktree.library.replacing import last_time

    return last_time(library.load(id).timeline.sentences)


def refresh(library: Library, id: str, details: Details, media: Path | None) -> list[str]:
    """Give a known recording what was given with its file this time. Returns what that changed, in sentences."""
    entry, fields, changes = library.store.entry(id), dict(details.fields), []
    if (wanted := fields.get("collection")) and wanted.casefold() != (entry.collection or "").casefold():
        if entry.collection and not details.move:
            del fields["collection"]
            changes.append(f"It stays in the collection “{entry.collection}”.")
        else:
            origin = f" from “{entry.collection}”" if entry.collection else ""
            changes.append(f"It was moved{origin} to the collection “{wanted}”.")
    else:
        fields.pop("collection", None)
    fields = {name: value for name, value in fields.items() if value != getattr(entry, name)}
    changes += [f"Its {name} is now “{value}”." for name, value in fields.items() if name != "collection"]
    update(library, id, fields, media, copy=details.copy)
    if media and library.store.entry(id).media != entry.media:
        changes.append(f"It now plays {media.name}.")
    if names := _add_attendees(library, id, details.attendees):
        changes.append(f"Its attendees now include {', '.join(names)}.")
    return changes


def playing(library: Library, id: str) -> Path | None:
    """A recording's media, unless it has none or that has moved."""
    current = library.recording(library.store.entry(id)).media
    return Path(current) if current and Path(current).is_file() else None


def sounds_the_same(current: Path, media: MediaFile) -> bool:
    return filecmp.cmp(current, media.path, shallow=False) or media.same_sound(MediaFile(current, media.duration))


def _add_attendees(library: Library, id: str, attendees: Sequence[str]) -> list[str]:
    """The speakers are voted on again. Names that a person gave stay."""
    if not attendees:
        return []
    from talktree.speakers.naming import name_speakers

    store = library.store
    with library.database.transaction():
        transcript = parts.unpack_transcript(store.parts(id, "transcript")[0])
        if new := [name for name in dict.fromkeys(attendees) if name not in transcript.attendees]:
            timeline, everyone = library.load(id).timeline, (*transcript.attendees, *new)
            known = store.confirmed_names()
            votes = name_speakers(timeline.sentences, timeline.language, attendees=everyone, known=known)
            with store.changing(id):
                store.set_parts(id, {"transcript": parts.pack_transcript(replace(transcript, attendees=everyone))})
                store_votes(store, id, {label: vote for label, vote in votes.items() if vote.name or vote.suggestion})
    return new
