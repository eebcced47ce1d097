"""A transcript as its source gives it. Times are seconds, and None where the source has none."""

import datetime
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Word(NamedTuple):
    text: str
    start: float | None
    end: float | None


@dataclass(frozen=True, slots=True)
class Utterance:
    """A cue or a turn. `words`, where the source times them, spell `text` apart from spacing and punctuation."""

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None
    words: tuple[Word, ...] = ()


@dataclass(frozen=True, slots=True)
class Action:
    """Something done on a shared screen."""

    kind: Literal["window", "url", "command"]
    text: str
    start: float


@dataclass(frozen=True, slots=True)
class Transcript:
    utterances: tuple[Utterance, ...]
    actions: tuple[Action, ...] = ()
    title: str | None = None
    date: datetime.date | None = None
    language: str | None = None
    url: str | None = None
    attendees: tuple[str, ...] = ()


class Sentence(NamedTuple):
    """The unit that is embedded, quoted and chaptered: one speaker's sentence, or one screen action."""

    speaker: str | None
    text: str
    start: float | None
    end: float | None
    words: int
    utterance: int
    """The index of the utterance in which it starts, or before which an action falls."""
    action: bool = False
