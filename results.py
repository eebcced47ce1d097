"""What `Talktree` returns. Times are seconds, and None where the source has none."""

import datetime
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Recording:
    id: str
    title: str
    duration: float | None
    date: datetime.date | None
    collection: str | None
    language: str
    words: int
    synopsis: str
    keywords: list[str]
    source: str
    """The name of the file that it was added from."""
    media: str | None
    """The path of its audio or video."""
    url: str | None
    """Where it can be played on the web."""
    written_by: str | None = None
    """The chat model that wrote its summaries, if one has."""
    start: float = 0
    """The time at which it starts. It is 0, unless the source gives times of day."""


@dataclass(frozen=True)
class Line:
    """A sentence of a transcript, or a screen action."""

    number: int
    speaker: str | None
    label: str | None
    text: str
    start: float | None
    end: float | None
    action: bool = False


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
class Quote:
    recording: str
    speaker: str | None
    text: str
    start: float | None
    end: float | None
    lines: tuple[int, int]
    url: str | None = None
    """A link to this moment, if the recording has a URL."""


@dataclass(frozen=True)
class Speaker:
    label: str
    name: str | None
    evidence: list[Quote]
    """The quotes that voted for the name, or for the suggestion."""
    confidence: float | None
    suggestion: str | None
    """The best guess for a speaker who is left unnamed."""
    source: Literal["file", "person", "votes"] | None
    words: int
    seconds: float | None
    merged: list[str]
    """The labels that were merged into this one."""


@dataclass(frozen=True)
class Passage:
    recording: str
    text: str
    start: float | None
    end: float | None
    lines: tuple[int, int]
    speakers: list[str]


@dataclass(frozen=True)
class Suggestion:
    """A question that a recording answers, made when it was added."""

    question: str
    answer: str
    recording: str


@dataclass(frozen=True)
class Moment:
    """A place that an answer's text mentions, as `label`: a chapter, or a point of a summary."""

    recording: str
    label: str
    start: float | None
    end: float | None
    line: int


@dataclass(frozen=True)
class Answer:
    text: str
    """Plain text in lines. `[2]` cites `quotes[1]`, and `[12:34]` is the label of one of `moments`."""
    found: bool
    quotes: list[Quote]
    related: list[str]
    basis: str
    """What it drew on: the whole recording, or which parts."""
    moments: list[Moment]
    """In the order in which their labels stand in `text`."""
    unsupported: list[str]
    """The claims in `text` that no quote supports. Each is followed there by `[no quote]`."""


@dataclass(frozen=True)
class Turn:
    question: str
    answer: Answer
    steps: list[str]


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    recordings: list[str] | None
    """The scope of its last question. None is the whole library."""
    collection: str | None
    updated: datetime.datetime


@dataclass(frozen=True)
class Added:
    """What became of one file of a folder."""

    path: str
    recording: Recording | None
    known: bool = False
    error: str | None = None


@dataclass(frozen=True)
class Estimate:
    calls: int
    tokens: int


@dataclass(frozen=True)
class Step:
    """Event: a tool was called. `text` says what it does, in plain words."""

    tool: str
    text: str


@dataclass(frozen=True)
class Text:
    """Event: more of the answer. With `replace`, it stands in place of all that came before."""

    text: str
    replace: bool = False


@dataclass(frozen=True)
class Quotes:
    """Event: the quotes were found."""

    quotes: list[Quote]


Event = Step | Text | Quotes | Answer
"""What `Talktree.stream` yields. The last event is the `Answer`, whose text has the citations."""
