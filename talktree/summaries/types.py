"""What is written about a recording. Text names speakers only by their placeholders."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from talktree.transcript.timeline import Span, Timeline

Kind = Literal["decisions", "actions"]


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
    """A decision or an action item."""

    text: str
    owner: int | None
    """An index into the timeline's labels."""
    span: Span
    """The sentences to quote for it."""


class Digest(NamedTuple):
    """What is written once, when a recording is added."""

    title: str
    synopsis: str
    keywords: list[str]
    sections: list[Section]
    questions: list[Question]
    reading: str = ""
    """The packed `Reading`, so that titles and summaries at another depth need no second one."""

    def to_json(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Digest":
        stored = cls(**json.loads(text))
        return stored._replace(
            sections=[Section(Span(*span), [Point(*point) for point in points]) for span, points in stored.sections],
            questions=[Question(question, answer, Span(*span)) for question, answer, span in stored.questions],
        )

    def points(self, span: Span) -> list[Point]:
        """The points of the sections that fall within `span`, in order."""
        near = (s for s in self.sections if s.span.first < span.stop and span.first < s.span.stop)
        return [point for section in near for point in section.points if span.first <= point.sentence < span.stop]


Candidate = tuple[Timeline, Digest, Span]


class Writer(Protocol):
    def digest(self, timeline: Timeline, sections: Sequence[Span]) -> Digest: ...

    def titles(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[str]:
        """A title for each of `spans`, no two alike."""

    def summaries(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[list[Point]]:
        """The points of each of `spans`, in order. The more spans, the fewer points each."""

    def speaker_summary(self, timeline: Timeline, speakers: Collection[int], span: Span) -> list[Point]:
        """What the speakers, indexes into the timeline's labels, say within `span`."""

    def items(self, timeline: Timeline, kind: Kind, span: Span, names: Mapping[str, str] | None = None) -> list[Item]:
        """`names`, by label, give an owner to a task that is assigned by name."""

    def related(
        self, question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
    ) -> list[str]:
        """Questions that the candidates answer and `answer` doesn't, filled in with each candidate's `names`."""

    def estimate(self, timeline: Timeline, sections: Sequence[Span]) -> tuple[int, int]:
        """About how many model calls and tokens `digest` takes."""
