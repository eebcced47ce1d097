"""Choose the sentences that best stand for a span."""

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from talktree.summaries.reading import Reading, Scores
from talktree.summaries.types import Point
from talktree.transcript.timeline import Span, Timeline

Numbers = NDArray[np.int64]
_SHORTLIST = 6


def point_count(words: int, spans: int = 1) -> int:
    """How many points a span gets: more as it grows, and fewer when many spans are shown together."""
    alone = 2 + 1.4 * math.log2(max(words, 250) / 250)
    return max(1, min(round(alone), max(2, round(20 / math.sqrt(spans) / 2)), math.ceil(words / 40)))


def section_count(words: int) -> int:
    """How many points make a section's summary: about a fifth of its words."""
    return max(1, round(words / 125))


def spoken_by(timeline: Timeline, speakers: Collection[int], span: Span) -> Numbers:
    return span.first + np.flatnonzero(np.isin(timeline.speaker_ids[span.first : span.stop], list(speakers)))


def choose(reading: Reading, numbers: Numbers, count: int, span: Span) -> list[Point]:
    """Up to `count` of the sentences `numbers`: the best from each of as many stretches of equal length."""
    timeline = reading.timeline
    if not len(numbers):
        return []
    vectors = timeline.vectors[numbers]
    scores = _substance(reading, numbers) + 3 * (vectors @ timeline.vector(span))
    stretches = (np.arange(len(numbers)) * count) // len(numbers)
    chosen: list[int] = []
    repeats = np.zeros(len(numbers))
    for stretch in np.unique(stretches):
        rows = np.flatnonzero(stretches == stretch)
        fresh = scores - 6 * np.maximum(repeats - 0.6, 0)
        shortlist = rows[np.argsort(-fresh[rows])[:_SHORTLIST]]
        best = max(shortlist, key=lambda row: fresh[row] + _manner(reading, numbers[row]))
        chosen.append(int(numbers[best]))
        repeats = np.maximum(repeats, vectors @ vectors[best])
    return [Point(reading.attributed(number), number) for number in chosen]


def _substance(reading: Reading, numbers: Numbers) -> Scores:
    words = reading.timeline.words[numbers]
    nouns = reading.count("NP")[numbers]
    return np.log1p(np.minimum(nouns, 8)) - 0.2 * np.maximum(10 - words, 0) - 0.04 * np.maximum(words - 30, 0)


def _manner(reading: Reading, number: int) -> float:
    text, wording = reading.tidied(number), reading.wording
    return (
        0.4 * wording.gist.within(text)
        - 3 * wording.small_talk.within(text)
        - wording.dangling.opens(text)
        - 0.5 * wording.unsure.within(text)
        - 1.5 * text.endswith(("?", "？"))
    )
