"""What is written with no model: everything is made from the recording's own words."""

from collections.abc import Collection, Sequence

import numpy as np

from talktree.summaries import overview, points, questions, titles
from talktree.summaries.moments import Moments, quoted, worth
from talktree.summaries.reading import reading_of
from talktree.summaries.scorer import Scores
from talktree.summaries.tables import Numbers
from talktree.summaries.types import Digest, Draft, Item, Point, Section
from talktree.transcript.timeline import Span, Timeline, escape_placeholders

_FACTS = 0.5
"""Sections are indexed for search, so they lean towards sentences with names, numbers and dates."""


def digest(timeline: Timeline, sections: Sequence[Span]) -> Digest:
    reading = reading_of(timeline)
    main = overview.main_topics(timeline, reading, sections)
    chosen = (
        points.spread(timeline, reading, np.arange(*span), points.section_count(timeline.size(span)), _FACTS)
        for span in sections
    )
    return Digest(
        title=escape_placeholders(overview.title(timeline, reading, main)),
        synopsis=escape_placeholders(overview.synopsis(timeline, reading, main)),
        keywords=[topic.text for topic in main[: overview.KEYWORDS]],
        sections=[Section(s, points.as_points(timeline, row)) for s, row in zip(sections, chosen, strict=True)],
        questions=questions.suggested(timeline, reading, main),
        reading=reading.packed(),
    )


def chapter_titles(timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[str]:
    """A title for each of `spans`, no two alike. One that a model has written comes first."""
    if list(spans) == [timeline.whole]:
        return [digest.title]
    written, reading = dict(digest.titles), reading_of(timeline, digest)
    return titles.unique_titles(
        [titles.choices(timeline, reading, span, written.get(span)) for span in spans], written.values()
    )


def summary(timeline: Timeline, digest: Digest, scores: Scores | None, span: Span, count: int) -> list[Point]:
    return _spread(timeline, digest, scores, np.arange(*span), count)


def speaker_summary(
    timeline: Timeline, digest: Digest, scores: Scores | None, speakers: Collection[int], span: Span
) -> list[Point]:
    """What the speakers, indexes into the timeline's labels, say within `span`."""
    numbers = points.spoken_by(timeline, speakers, span)
    return _spread(timeline, digest, scores, numbers, points.point_count(int(timeline.words[numbers].sum())))


def _spread(timeline: Timeline, digest: Digest, scores: Scores | None, numbers: Numbers, count: int) -> list[Point]:
    reading = reading_of(timeline, digest)
    learned = worth(reading, scores) if scores else None
    return points.as_points(timeline, points.spread(timeline, reading, numbers, count, learned=learned))


def draft(
    timeline: Timeline, digest: Digest, scores: Scores | None, chapters: Sequence[Span], shown: Sequence[str]
) -> Draft:
    if scores:
        return Moments(timeline, reading_of(timeline, digest), scores).draft(chapters, shown)
    found = (summary(timeline, digest, None, span, 2) for span in chapters)
    items: list[Item] = [
        quoted(timeline, "points", Span(point.sentence, point.sentence + 1))._replace(main=not at)
        for row in found
        for at, point in enumerate(row)
    ]
    return Draft("meeting", items, scored=False)
