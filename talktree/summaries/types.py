"""What is written about a recording. Text names speakers only by their placeholders."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from talktree.transcript.timeline import Span, Timeline

OUTCOMES = ("decisions", "actions", "questions")


class Point(NamedTuple):
    text: str
    sentence: int
    """The sentence that it rests on."""


class Section(NamedTuple):
    span: Span
    points: list[Point]


class Question(NamedTuple):
    question: str
    answer: str
    span: Span
    """Where the recording answers it."""


class Item(NamedTuple):
    """A line of the minutes."""

    kind: str
    """One of `OUTCOMES`, or "points", or the heading of a template's own section."""
    text: str
    span: Span
    """The sentences to quote for it."""
    source: str = "transcript"
    """Or "model", or "person"."""
    speaker: str = ""
    """Who said `text`, if it is in their own words."""
    owner: str = ""
    """A placeholder, or the name of someone who doesn't speak."""
    due: str = ""
    answer: str = ""
    main: bool = False
    """Whether it belongs in the overview."""
    likely: bool = False
    doubtful: bool = False
    done: bool = False
    key: int = -1
    """The sentence that the scorer picked. The rest of `span` is its context."""

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Item":
        return cls(**stored)._replace(span=Span(*stored["span"]))


class Draft(NamedTuple):
    """A recording's minutes before people's edits."""

    genre: str
    items: list[Item]
    written_by: str | None = None
    scored: bool = True
    """False if nothing could look for decisions and action items in this language."""

    def to_json(self) -> str:
        return json.dumps(self._asdict() | {"items": [item._asdict() for item in self.items]}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Draft":
        stored = json.loads(text)
        return cls(**stored | {"items": list(map(Item.of, stored["items"]))})


class Digest(NamedTuple):
    """What is written once, when a recording is added."""

    title: str
    synopsis: str
    keywords: list[str]
    sections: list[Section]
    questions: list[Question]
    reading: str = ""
    """The packed `Reading`, so that titles and summaries at another depth need no second one."""
    titles: Sequence[tuple[Span, str]] = ()
    """A model's titles of the natural chapters."""

    def to_json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Digest":
        stored = cls(**json.loads(text))
        return stored._replace(
            sections=[Section(Span(*span), [Point(*point) for point in points]) for span, points in stored.sections],
            questions=[Question(question, answer, Span(*span)) for question, answer, span in stored.questions],
            titles=tuple((Span(*span), title) for span, title in stored.titles),
        )

    def points(self, span: Span) -> list[Point]:
        """The points of the sections that fall within `span`, in order."""
        near = (s for s in self.sections if s.span.first < span.stop and span.first < s.span.stop)
        return [point for section in near for point in section.points if span.first <= point.sentence < span.stop]


Candidate = tuple[Timeline, Digest, Span]
