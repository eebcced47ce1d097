"""The writer that needs no model: everything is made from the recording's own words."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice

import numpy as np

from talktree.summaries import points, titles
from talktree.summaries.reading import reading_of
from talktree.summaries.topics import distinct, topics
from talktree.summaries.types import Candidate, Digest, Item, Kind, Point, Question, Section
from talktree.transcript.timeline import Span, Timeline


class ExtractiveWriter:
    def digest(self, timeline: Timeline, sections: Sequence[Span]) -> Digest:
        reading = reading_of(timeline)
        parts = [Section(span, points.choose(reading, np.arange(*span), 4, span)) for span in sections]
        keywords = [topic.phrase.text for topic in islice(distinct(topics(reading, timeline.whole)), 8)]
        synopsis = reading.wording.topics.format(topics=reading.wording.listed(keywords))
        questions = [
            Question(reading.wording.question.format(topic=topic.phrase.text), part.points[0].text, part.span)
            for part in parts[:5]
            for topic in islice(topics(reading, part.span), 1)
            if reading.wording.question
        ]
        return Digest(next(titles.choices(reading, timeline.whole)), synopsis, keywords, parts, questions)

    def titles(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[str]:
        return titles.unlike([titles.choices(reading_of(timeline), span) for span in spans])

    def summaries(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[list[Point]]:
        reading = reading_of(timeline)
        return [
            points.choose(reading, np.arange(*s), points.point_count(timeline.size(s), len(spans)), s) for s in spans
        ]

    def speaker_summary(self, timeline: Timeline, speakers: Collection[int], span: Span) -> list[Point]:
        numbers = span.first + np.flatnonzero(np.isin(timeline.speaker_ids[span.first : span.stop], list(speakers)))
        return points.choose(
            reading_of(timeline), numbers, points.point_count(int(timeline.words[numbers].sum())), span
        )

    def items(self, timeline: Timeline, kind: Kind, span: Span) -> list[Item]:
        reading = reading_of(timeline)
        cue = reading.wording.decision if kind == "decisions" else reading.wording.promise
        found = (number for number in range(*span) if cue.within(timeline.sentences[number].text))
        return [
            Item(reading.tidied(n), int(timeline.speaker_ids[n]) if timeline.placeholder(n) else None, Span(n, n + 1))
            for n in found
        ]

    def related(
        self, question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
    ) -> list[str]:
        found = []
        for timeline, _, span in candidates:
            reading = reading_of(timeline)
            for topic in islice(topics(reading, span), 1):
                if reading.wording.question and topic.phrase.text.lower() not in (question + answer).lower():
                    found.append(reading.wording.question.format(topic=topic.phrase.text))
        return list(dict.fromkeys(found))[:3]

    def estimate(self, timeline: Timeline, sections: Sequence[Span]) -> tuple[int, int]:
        return 0, 0
