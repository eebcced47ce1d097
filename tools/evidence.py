"""What a tool brings back, and what is remembered of it for the next question."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from talktree.transcript.timeline import Span


class Place(NamedTuple):
    recording: str
    span: Span

    def overlaps(self, other: "Place") -> bool:
        return self.recording == other.recording and max(self.span[0], other.span[0]) < min(self.span[1], other.span[1])


class Note(NamedTuple):
    """A line of a reply, with the places that it quotes, or the moment that it leads to."""

    text: str
    quotes: Sequence[Place] = ()
    moment: Place | None = None
    joined: bool = False
    """Whether it goes on with the line before."""
    unsupported: bool = False


@dataclass(frozen=True)
class Memory:
    """What "she", "why?" and "the third" refer to."""

    tool: str = ""
    arguments: dict[str, object] = field(default_factory=dict)
    topic: str = ""
    recording: str | None = None
    speaker: str | None = None
    quoted: list[Place] = field(default_factory=list)
    """By the last answer, and by those that it continued."""
    chapters: dict[str, str] = field(default_factory=dict)
    """The id of each chapter that was listed, by its number there: "3", or "3.1" for a part of that."""
    listed: list[str] = field(default_factory=list)
    """The numbers in the last list."""


@dataclass(frozen=True)
class Evidence:
    notes: Sequence[Note]
    """The reply, as it is given with no chat model."""
    covered: str = ""
    """What was looked at: "the whole recording", "Ana's words in 3 recordings"."""
    found: bool = True
    searched: bool = False
    """Whether only the best of what is `covered` was taken."""
    passages: Sequence[Place] = ()
    """Transcript for a model to read: all of it, or the best first if it was `searched`."""
    summaries: Sequence[Note] = ()
    entire: Place | None = None
    """What a model had better read in place of the passages, if it fits."""
    offers: Sequence[str] = ()
    """What to ask next."""
    chapters: dict[str, str] = field(default_factory=dict)
    """The chapters that it lists, as `Memory` has them."""
    recording: str | None = None
    """The recording that it is about, if that is one."""
    short: str = ""
    """The answer in a few words, such as "October 1st". They stand in the first quote."""
    failed: bool = False
    """Whether the call couldn't be made, as for an unknown speaker. The notes then say why."""
