"""Chapters, their summaries, and minutes."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True)
class Point:
    """A point of a summary, with the moment that it rests on."""

    text: str
    start: float | None
    end: float | None
    line: int


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    start: float | None
    end: float | None
    lines: tuple[int, int]
    """The number of its first line, and of the first line after it."""
    summary: str | None = None
    points: tuple[Point, ...] = ()


@dataclass(frozen=True)
class MinutesItem:
    """One line of the minutes."""

    id: str
    kind: str
    """One of "points", "decisions", "actions" and "questions", or the heading of a template's own section."""
    text: str
    source: str
    """Who worded it: "transcript", "model" or "person"."""
    speaker: str | None = None
    """Who said it, if `text` is in their own words."""
    owner: str | None = None
    due: str | None = None
    """As it was said, such as "by Friday"."""
    done: bool = False
    answer: str | None = None
    """The answer to a quiz question."""
    likely: bool = False
    """Whether it is only the scorer's guess that this is a decision, a task or an open question."""
    doubtful: bool = False
    """Whether a model wrote it, and the check against its lines failed."""
    start: float | None = None
    end: float | None = None
    lines: tuple[int, int] | None = None
    quote: str | None = None
    """The transcript of `lines`."""
    url: str | None = None


@dataclass(frozen=True)
class Topic:
    """A chapter with its points."""

    title: str
    start: float | None
    lines: tuple[int, int]
    points: tuple[MinutesItem, ...]


@dataclass(frozen=True)
class MinutesSection:
    """A part of the minutes as a template lays them out."""

    heading: str
    kind: str = ""
    """The list that it shows, such as "actions". Empty for text alone."""
    text: str = ""
    items: tuple[MinutesItem, ...] = ()
    topics: tuple[Topic, ...] = ()


@dataclass(frozen=True)
class Minutes:
    recording: str
    title: str
    date: datetime.date | None
    template: str
    summary: str
    attendees: tuple[str, ...]
    overview: tuple[MinutesItem, ...]
    """The main points. Each also stands under its topic, or among the decisions and action items."""
    topics: tuple[Topic, ...]
    decisions: tuple[MinutesItem, ...]
    actions: tuple[MinutesItem, ...]
    questions: tuple[MinutesItem, ...]
    sections: tuple[MinutesSection, ...]
    """What the page and the exports show."""
    written_by: str | None
    notice: str
    """How the minutes were made, and what they may lack."""


@dataclass(frozen=True)
class Estimate:
    calls: int
    tokens: int


@dataclass(frozen=True)
class UpgradeStatus:
    """The chat model's work in the background."""

    recording: str | None = None
    stage: str = ""
    share: float = 0.0
    seconds_left: float | None = None
    """For this recording and all that are waiting."""
    waiting: tuple[str, ...] = ()
    error: str | None = None
    """Why the work has stopped."""
