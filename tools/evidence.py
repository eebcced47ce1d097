"""What a tool brings back, and what is remembered of it for the next question."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from talktree.library.search import Scope
from talktree.results import Proposal
from talktree.transcript.timeline import Place


class Note(NamedTuple):
    """A line of a reply, with the places that it quotes, or the moment that it leads to."""

    text: str
    quotes: Sequence[Place] = ()
    moment: Place | None = None
    joined: bool = False
    """Whether it goes on with the line before."""
    unsupported: bool = False
    is_quote: bool = False
    """Whether it only repeats its quote, so that a page can show the quote in its place."""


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
    offers: Sequence[str] = ()
    """What to ask next."""
    chapters: dict[str, str] = field(default_factory=dict)
    """The chapters that it lists, as `Memory` has them."""
    recording: str | None = None
    """The recording that it is about, if that is one."""
    short: str = ""
    """The answer in a few words, such as "October 1st". They stand in the first quote."""
    marked: str = ""
    """The words to mark in the first quote: the short answer, or one that is too doubtful to lead with."""
    topic: str = ""
    """What was searched for, if that is more than the call's query."""
    proposals: Sequence[Proposal] = ()
    scope: Scope | None = None
    """What the call was narrowed to. The catalog sets it."""
    failed: bool = False
    """Whether the call couldn't be made, as for an unknown speaker. The notes then say why."""

    @property
    def text(self) -> str:
        return "\n".join(note.text for note in self.notes)

    @property
    def quotes(self) -> list[Place]:
        return [place for note in self.notes for place in note.quotes]
