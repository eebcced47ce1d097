"""The writer that needs no model: everything is made from the recording's own words."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from talktree.summaries import overview, points, questions, titles
from talktree.summaries.reading import reading_of
from talktree.summaries.types import Candidate, Digest, Item, Kind, Point, Section
from talktree.transcript.timeline import Span, Timeline

_FACTS = 0.5
"""Sections are indexed for search, so they lean towards sentences with names, numbers and dates."""


class ExtractiveWriter:
    def digest(self, timeline: Timeline, sections: Sequence[Span]) -> Digest:
        reading = reading_of(timeline)
        main = overview.main_topics(timeline, reading, sections)
        chosen = (
            points.spread(timeline, reading, np.arange(*span), points.section_count(timeline.size(span)), _FACTS)
            for span in sections
        )
        return Digest(
            title=overview.title(timeline, reading, main),
            synopsis=overview.synopsis(timeline, reading, main),
            keywords=[topic.text for topic in main[: overview.KEYWORDS]],
            sections=[Section(s, points.as_points(timeline, row)) for s, row in zip(sections, chosen, strict=True)],
            questions=questions.suggested(timeline, reading, main),
            reading=reading.packed(),
        )

    def titles(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[str]:
        if list(spans) == [timeline.whole]:
            return [digest.title]
        return titles.unique_titles([titles.choices(timeline, reading_of(timeline, digest), span) for span in spans])

    def summaries(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[list[Point]]:
        reading = reading_of(timeline, digest)
        chosen = (
            points.spread(timeline, reading, np.arange(*span), points.point_count(timeline.size(span), len(spans)))
            for span in spans
        )
        return [points.as_points(timeline, row) for row in chosen]

    def speaker_summary(self, timeline: Timeline, speakers: Collection[int], span: Span) -> list[Point]:
        numbers = points.spoken_by(timeline, speakers, span)
        count = points.point_count(int(timeline.words[numbers].sum()))
        return points.as_points(timeline, points.spread(timeline, reading_of(timeline), numbers, count))

    def items(self, timeline: Timeline, kind: Kind, span: Span, names: Mapping[str, str] | None = None) -> list[Item]:
        from talktree.summaries.items import find_items

        return find_items(timeline, kind, span, names or {})

    def related(
        self, question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
    ) -> list[str]:
        return questions.related(question, answer, candidates, names)

    def estimate(self, timeline: Timeline, sections: Sequence[Span]) -> tuple[int, int]:
        return 0, 0
