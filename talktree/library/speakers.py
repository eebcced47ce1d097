"""A recording's speakers as users see and edit them."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from talktree.errors import InputError, NotFoundError
from talktree.library.fields import one_line
from talktree.library.loaded import LoadedRecording
from talktree.library.roster import Roster, SpeakerRow
from talktree.library.store import Store
from talktree.results import Speaker
from talktree.speakers.lookup import candidates
from talktree.transcript.timeline import Span

if TYPE_CHECKING:
    from talktree.speakers.naming import Naming


def speakers_of(loaded: LoadedRecording, span: Span | None = None) -> list[Speaker]:
    """Their talk time is that within `span`."""
    timeline, part = loaded.timeline, slice(*(span or loaded.timeline.whole))
    lengths = [0.0 if s.start is None or s.end is None else s.end - s.start for s in timeline.sentences[part]]
    words, seconds = (
        np.bincount(timeline.speaker_ids[part] + 1, weights, len(timeline.labels) + 1)[1:]
        for weights in (timeline.words[part], np.array(lengths))
    )
    found = []
    for seat, seats in loaded.entry.roster.people.items():
        numbers = [each.number for each in seats]
        open_to_votes = seat.given is None and not seat.named
        voted = open_to_votes or (seat.given is not None and seat.given == (seat.voted or seat.suggestion))
        found.append(
            Speaker(
                label=seat.label,
                name=seat.name,
                evidence=[loaded.quote(Span(line, line + 1)) for line in json.loads(seat.evidence) if voted],
                confidence=seat.confidence if open_to_votes else 1.0 if seat.name else None,
                suggestion=seat.suggestion if open_to_votes and not seat.name else None,
                source=seat.source,
                words=int(words[numbers].sum()),
                seconds=round(float(seconds[numbers].sum()), 2) if seconds.any() else None,
                merged=[each.label for each in seats[1:]],
            )
        )
    return found


def store_votes(store: Store, id: str, votes: Mapping[str, "Naming"]) -> None:
    for label, vote in votes.items():
        store.set_speaker(
            id,
            label,
            voted=vote.name,
            suggestion=vote.suggestion,
            confidence=round(float(vote.confidence), 3) if vote.name or vote.suggestion else None,
            evidence=json.dumps([int(line) for line in vote.evidence]),
        )


def rename(store: Store, id: str, speaker: str, name: str) -> None:
    if not (name := one_line(name, "name")):
        raise InputError("The name is empty. Give one, or clear the speaker's name instead.")
    with store.changing(id):
        roster = store.entry(id).roster
        store.set_speaker(id, roster.speaker(_seat(roster, speaker).number).label, given=name)


def clear(store: Store, id: str, speaker: str) -> None:
    """Leave the speaker unnamed, whatever the votes say. A label that was merged into another is set apart again."""
    with store.changing(id):
        store.set_speaker(id, _seat(store.entry(id).roster, speaker).label, given="", merged_into=None)


def merge(store: Store, id: str, speaker: str, into: str) -> None:
    with store.changing(id):
        roster = store.entry(id).roster
        gone, kept = (roster.speaker(_seat(roster, name).number) for name in (speaker, into))
        if gone == kept:
            raise InputError(f"{speaker} and {into} are one speaker already. Choose two different ones.")
        if gone.name and not kept.name:
            store.set_speaker(id, kept.label, given=gone.name)
        for seat in roster.people[gone]:
            store.set_speaker(id, seat.label, merged_into=kept.number)


def _seat(roster: Roster, asked: str) -> SpeakerRow:
    if seat := next((seat for seat in roster.seats if seat.label == asked), None):
        return seat
    known = [(name, seat) for seat in roster.people for name in (seat.name, seat.label) if name]
    fitting = candidates(asked, dict(known))
    seats = list(dict.fromkeys(seat for name, seat in known if name in fitting))
    if len(seats) == 1:
        return seats[0]
    choices = ", ".join(
        f"{seat.label} ({seat.name})" if seat.name not in (None, seat.label) else seat.label
        for seat in seats or roster.people
    )
    if not choices:
        raise NotFoundError("This recording doesn't tell its speakers apart. Add one with speaker labels.")
    raise NotFoundError(
        f"{'Several speakers match' if seats else 'No speaker matches'} {asked!r}. Choose from {choices}."
    )
