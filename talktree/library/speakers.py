"""A recording's speakers as users see and edit them."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from talktree.errors import InputError, NotFoundError
from talktree.library import voiceprints
from talktree.library.fields import one_line
from talktree.library.history import undo_step
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.roster import Roster, SpeakerRow
from talktree.library.store import Store
from talktree.results import Speaker
from talktree.speakers.labels import fold
from talktree.speakers.lookup import candidates
from talktree.transcript.timeline import Span

if TYPE_CHECKING:
    from talktree.speakers.naming import Naming


def speakers_of(loaded: LoadedRecording, span: Span | None = None) -> list[Speaker]:
    """Their talk time is that within `span`. One whose lines were all given to others is left out."""
    timeline, roster, part = loaded.timeline, loaded.entry.roster, slice(*(span or loaded.timeline.whole))
    lengths = [0.0 if s.start is None or s.end is None else s.end - s.start for s in timeline.sentences[part]]
    words, seconds = (
        np.bincount(timeline.speaker_ids[part] + 1, weights, len(timeline.labels) + 1)[1:]
        for weights in (timeline.words[part], np.array(lengths))
    )
    heard, found = set(timeline.speaker_ids.tolist()), []
    for speaker, rows in roster.people.items():
        if heard.isdisjoint(numbers := [row.number for row in rows]):
            continue
        row = roster.named_by(speaker)
        open_to_votes = row.given is None and not row.named
        voted = open_to_votes or (row.given is not None and row.given == (row.voted or row.suggestion))
        found.append(
            Speaker(
                label=speaker.label,
                name=row.name,
                evidence=[loaded.quote(Span(line, line + 1)) for line in json.loads(row.evidence) if voted],
                confidence=row.confidence if open_to_votes else 1.0 if row.name else None,
                suggestion=row.suggestion if open_to_votes and not row.name else None,
                source=row.source,
                words=int(words[numbers].sum()),
                seconds=round(float(seconds[numbers].sum()), 2) if seconds.any() else None,
                merged=[each.label for each in rows[1:]],
            )
        )
    return found


def store_votes(store: Store, id: str, votes: Mapping[str, "Naming"]) -> None:
    for label, vote in votes.items():
        store.set_speaker(id, label, **vote_columns(vote))
    voiceprints.add_votes(store, id)


def vote_columns(vote: "Naming") -> dict[str, Any]:
    return {
        "voted": vote.name,
        "suggestion": vote.suggestion,
        "confidence": round(float(vote.confidence), 3) if vote.name or vote.suggestion else None,
        "evidence": json.dumps([int(line) for line in vote.evidence]),
    }


def rename(library: Library, id: str, speaker: str, name: str) -> None:
    if not (name := one_line(name, "name")):
        raise InputError("The name is empty. Give one, or clear the speaker's name instead.")
    with undo_step(library, id, f"Name a speaker {name}"):
        roster = library.store.entry(id).roster
        library.store.set_speaker(id, roster.speaker(_find(roster, speaker).number).label, given=name)


def clear(library: Library, id: str, speaker: str) -> None:
    """Leave the speaker unnamed, whatever the votes say. A merged label is set apart instead, with its own name."""
    store = library.store
    with library.database.transaction():
        roster = store.entry(id).roster
        row = _find(roster, speaker)
        if row.merged_into is not None:
            with undo_step(library, id, f"Set {row.label} apart"):
                store.set_speaker(id, row.label, merged_into=None)
            return
        with undo_step(library, id, f"Clear the name of {roster.shown[row.number]}"):
            for each in roster.people[row]:
                if each == row or each.name:  # A merged label's name would show in its place.
                    store.set_speaker(id, each.label, given="")


def merge(library: Library, id: str, speaker: str, into: str) -> None:
    """No name is written, so that setting the label apart gives both speakers back as they were."""
    with library.database.transaction():
        roster = library.store.entry(id).roster
        gone, kept = (roster.speaker(_find(roster, name).number) for name in (speaker, into))
        if gone == kept:
            raise InputError(f"{speaker} and {into} are one speaker already. Choose two different ones.")
        with undo_step(library, id, f"Merge {roster.shown[gone.number]} into {roster.shown[kept.number]}"):
            library.store.set_speaker(id, gone.label, merged_into=kept.number)


def speaker_called(roster: Roster, name: str) -> SpeakerRow | None:
    """The speaker with just this label or name, whatever its case. A part of a name may be another person's."""
    named = [(row.label, row) for row in roster.rows] + [(roster.shown[row.number], row) for row in roster.people]
    fitting = [row for text, row in named if text == name] or [row for text, row in named if fold(text) == fold(name)]
    return fitting[0] if fitting else None


def _find(roster: Roster, asked: str) -> SpeakerRow:
    if asked in roster.labels:
        return roster.rows[roster.labels.index(asked)]
    for rows in (list(roster.people), roster.rows):  # A merged speaker is also found by the name they had.
        known = [(name, row) for row in rows for name in (_name(roster, row), row.label) if name]
        fitting = candidates(asked, dict(known))
        if found := list(dict.fromkeys(row for name, row in known if name in fitting)):
            break
    if len(found) == 1:
        return found[0]
    choices = ", ".join(
        row.label if (name := _name(roster, row)) in (None, row.label) else f"{row.label} ({name})"
        for row in found or roster.people
    )
    if not choices:
        raise NotFoundError("This recording doesn't tell its speakers apart. Add one with speaker labels.")
    raise NotFoundError(
        f"{'Several speakers match' if found else 'No speaker matches'} {asked!r}. Choose from {choices}."
    )


def _name(roster: Roster, row: SpeakerRow) -> str | None:
    return (roster.named_by(row) if row.merged_into is None else row).name
