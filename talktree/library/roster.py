"""Who is who in a recording: the file's labels, the votes, and a person's edits, which win."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from talktree.transcript.timeline import fill_names


class SpeakerRow(NamedTuple):
    """One of the file's labels, as a row of the `speakers` table."""

    number: int
    label: str
    named: bool
    voted: str | None
    suggestion: str | None
    confidence: float | None
    evidence: str
    given: str | None
    merged_into: int | None

    @property
    def source(self) -> Literal["file", "person", "votes"] | None:
        if self.given is not None:
            return "person" if self.given else None
        return "file" if self.named else "votes" if self.voted else None

    @property
    def name(self) -> str | None:
        return {"person": self.given, "file": self.label, "votes": self.voted, None: None}[self.source]


@dataclass(frozen=True)
class Roster:
    rows: tuple[SpeakerRow, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(row.label for row in self.rows)

    @cached_property
    def people(self) -> dict[SpeakerRow, list[SpeakerRow]]:
        """Each speaker with all of their labels: their own first, then those merged into it."""
        people = {row: [row] for row in self.rows if row.merged_into is None}
        for row in self.rows:
            if row.merged_into is not None:
                people[self.speaker(row.number)].append(row)
        return people

    def speaker(self, number: int) -> SpeakerRow:
        """The speaker that a label belongs to."""
        row = self.rows[number]
        while row.merged_into is not None:
            row = self.rows[row.merged_into]
        return row

    def named_by(self, speaker: SpeakerRow) -> SpeakerRow:
        """The label that gives a speaker their name: their own, or else one that was merged into it."""
        return next((row for row in self.people[speaker] if row.name), speaker)

    @cached_property
    def shown(self) -> list[str]:
        """What each label is shown as: the name if known, else a label."""
        shown = {speaker: self.named_by(speaker).name or speaker.label for speaker in self.people}
        return [shown[self.speaker(row.number)] for row in self.rows]

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.labels, self.shown, strict=True))

    @cached_property
    def known(self) -> dict[str, str]:
        """Each name or label that a speaker can be asked for by, with what they are shown as."""
        return self.names | {shown: shown for shown in self.shown}

    def numbers(self, name: str) -> frozenset[int]:
        """The labels of whoever is `known` as `name`."""
        shown = self.known[name]
        return frozenset(number for number, other in enumerate(self.shown) if other == shown)

    def fill(self, text: str) -> str:
        return fill_names(text, self.shown)
