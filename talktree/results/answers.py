"""Answers, their quotes, and conversations."""

import datetime
from dataclasses import dataclass, field
from typing import Literal

EditAction = Literal["rename_speaker", "replace_text", "rename_chapter", "split_chapter", "merge_chapters"]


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
    highlight: tuple[int, int] | None = None
    """The characters of `text` that the reader took for the answer."""
    inline: bool = False
    """Whether a line of the answer's text only repeats this quote."""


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
class Proposal:
    """An edit that a chat model suggests. Nothing changes until it is given to `Talktree.apply`."""

    text: str
    recording: str
    action: EditAction
    """The method of `Talktree` that makes the edit."""
    arguments: list[str]
    """What that method is given, after the recording."""


@dataclass(frozen=True)
class ToolResult:
    """What one of the agent's tools gave."""

    text: str
    """`[2]` cites `passages[1]`."""
    passages: list[Quote]
    moments: list[Moment] = field(default_factory=list)


@dataclass(frozen=True)
class Answer:
    text: str
    """Lines of plain text, or of Markdown. `[2]` cites `quotes[1]`, and `[12:34]` is the label of one of `moments`."""
    found: bool
    quotes: list[Quote]
    related: list[str]
    basis: str
    """What it drew on: the whole recording, or which parts."""
    moments: list[Moment]
    """In the order in which their labels stand in `text`."""
    unsupported: list[str]
    """The claims in `text` that no quote supports. Each is followed there by `[no quote]`."""
    short: str = ""
    """The answer in a few of the speaker's words, such as "October 1st", if it has such a form."""
    markdown: bool = False
    """Whether `text` is Markdown, as a chat model's answers are."""
    proposals: list[Proposal] = field(default_factory=list)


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
class Step:
    """Event: a tool was called. `text` says what it does, in plain words."""

    tool: str
    text: str

    @property
    def is_progress(self) -> bool:
        """Whether it only tells of a wait, for a download or the chat model. The next step takes its place."""
        return self.tool in ("download", "model")


@dataclass(frozen=True)
class Text:
    """Event: more of the answer. With `replace`, it stands in place of all that came before."""

    text: str
    replace: bool = False
    markdown: bool = False


@dataclass(frozen=True)
class Quotes:
    """Event: the quotes were found."""

    quotes: list[Quote]


Event = Step | Text | Quotes | Answer
"""What `Talktree.stream` yields. The last event is the `Answer`, whose text has the citations."""
