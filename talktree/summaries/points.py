"""Choose the sentences that best stand for a span."""

import math
from collections.abc import Collection, Iterable
from itertools import pairwise

import numpy as np

from talktree.summaries.reading import Reading
from talktree.summaries.tables import Numbers, Table
from talktree.summaries.tidy import attributed
from talktree.summaries.types import Point
from talktree.transcript.timeline import Span, Timeline, Vectors, unit

_CENTRAL = 2.5
_PIECES = 4
_EVEN = 0.01
"""Added to how far stretches differ, so that talk on one topic is divided evenly."""
_TERMS = 1.5
_LEARNED = 0.5
_ALIKE = 0.6
"""The similarity beyond which a sentence repeats one that is already chosen."""
_WEAKEST = 2.5
"""How far a point may score below the best one."""
_LEAST_MERIT = -0.3


def point_count(words: int, spans: int = 1) -> int:
    """How many points a span gets: more as it grows, and fewer when many spans are shown together."""
    alone = 3.5 + 1.2 * math.log2(max(words, 100) / 250)
    return max(1, min(round(alone), max(2, round(20 / math.sqrt(spans) / 2)), math.ceil(words / 40)))


def section_count(words: int) -> int:
    """How many points make a section's summary: about a fifth of its words."""
    return max(1, round(words / 125))


def spoken_by(timeline: Timeline, speakers: Collection[int], span: Span) -> Numbers:
    return span.first + np.flatnonzero(np.isin(timeline.speaker_ids[span.first : span.stop], list(speakers)))


def spread(
    timeline: Timeline, reading: Reading, numbers: Numbers, count: int, facts: float = 0.2, learned: Table | None = None
) -> list[int]:
    """Up to `count` of the sentences `numbers`: the best from each of as many stretches, in order.

    `facts` is what a sentence gains by holding names and numbers. `learned` has the scorer's log odds of each.
    """
    if not len(numbers):
        return []
    judged, vectors = reading.sentences[numbers], timeline.vectors[numbers]
    weights = timeline.words[numbers].astype(np.float32) * np.where(judged["chatter"], 0.1, 1.0).astype(np.float32)
    scores = (
        judged["merit"]
        + _TERMS * _key_terms(timeline, numbers)
        - 2.5 * judged["agenda"]  # A list of what is to come has all of the key words, and says nothing of any.
        + facts * np.log1p(judged["facts"].astype(np.float64))
    )
    if learned is not None:
        scores += _LEARNED * learned[numbers]
    whole = unit(weights @ vectors)
    chosen: list[int] = []
    for first, stop in pairwise(_stretches(vectors, weights, count)):
        here = vectors[first:stop]
        repeats = (here @ vectors[chosen].T).max(axis=1, initial=_ALIKE) - _ALIKE
        scores[first:stop] += _CENTRAL * here @ (whole + unit(weights[first:stop] @ here)) / 2
        chosen.append(first + int(np.argmax(scores[first:stop] - 6 * repeats)))
    # A stretch of nothing but small talk or fragments gives no point, unless all are such.
    least = scores[chosen].max() - _WEAKEST
    rows = [row for row in chosen if scores[row] >= least]
    return [int(numbers[row]) for row in [row for row in rows if judged["merit"][row] > _LEAST_MERIT] or rows]


def _stretches(vectors: Vectors, weights: Vectors, count: int) -> list[int]:
    """The edges of up to `count` stretches on one topic each: equal pieces, merged where neighbours are alike."""
    pieces = ((np.cumsum(weights) - weights / 2) * (count * _PIECES) / weights.sum()).astype(np.int64)
    edges = [0, *(np.flatnonzero(np.diff(pieces)) + 1).tolist(), len(weights)]
    if len(edges) - 1 > count:
        sizes = np.add.reduceat(weights, edges[:-1])
        means = np.array([weights[a:b] @ vectors[a:b] for a, b in pairwise(edges)]) / sizes[:, None]
    while len(edges) - 1 > count:
        joint = sizes[1:] + sizes[:-1]
        at = int(np.argmin(sizes[1:] * sizes[:-1] / joint * (np.square(np.diff(means, axis=0)).sum(axis=1) + _EVEN)))
        means[at], sizes[at] = sizes[at : at + 2] @ means[at : at + 2] / joint[at], joint[at]
        means, sizes = np.delete(means, at + 1, axis=0), np.delete(sizes, at + 1)
        del edges[at + 1]
    return edges


def _key_terms(timeline: Timeline, numbers: Numbers) -> Table:
    """For each sentence, how much of what these sentences keep talking about it mentions, from 0 to about 1."""
    first, stop = np.searchsorted(timeline.postings.sentences, np.array([numbers[0], numbers[-1] + 1], np.uint32))
    terms, holders = (column[first:stop].astype(np.int64) for column in timeline.postings)
    rows = np.searchsorted(numbers, holders)
    pairs = np.unique((terms << 24 | rows)[numbers[rows] == holders])
    _, which, counts = np.unique(pairs >> 24, return_inverse=True, return_counts=True)
    totals = np.bincount(pairs & (1 << 24) - 1, np.log(counts)[which], len(numbers))
    density = totals / np.sqrt(np.maximum(timeline.words[numbers], 15))
    scaled: Table = density / max(density.max(), 1e-9)
    return scaled


def as_points(timeline: Timeline, numbers: Iterable[int]) -> list[Point]:
    return [Point(attributed(timeline, number), number) for number in numbers]
