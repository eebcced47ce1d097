"""Turn the scores of sentences into passages that fit a number of words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.reading import Reading
from talktree.transcript.timeline import Span, Timeline

_LONGEST = 220


def best_passages(readings: Sequence[Reading], standings: Sequence[float], words: int) -> list[tuple[int, Span, float]]:
    """Passages of `words` words in all, best first, each with the number of its reading."""
    timelines = [reading.signals.timeline for reading in readings]
    scores = [r.scores - r.scores.max() + behind for r, behind in zip(readings, standings, strict=True)]
    pooled = np.concatenate(scores)
    order = np.argsort(-pooled, kind="stable")[: np.isfinite(pooled).sum()]
    taken = _fill(np.concatenate([timeline.words for timeline in timelines]), order, words)
    passages = [
        (number, span, float(scores[number][span.first : span.stop].max()))
        for number, part in enumerate(np.split(taken, np.cumsum([len(timeline) for timeline in timelines])[:-1]))
        for span in _runs(timelines[number], part)
    ]
    return sorted(passages, key=lambda passage: -passage[2])


def _fill(sizes: NDArray[np.int64], order: NDArray[np.intp], words: int) -> NDArray[np.bool_]:
    """Take sentences in `order` until the next no longer fits. One that alone is too long is passed over."""
    order = order[sizes[order] <= words]
    taken = np.zeros(len(sizes), bool)
    taken[order[np.cumsum(sizes[order]) <= words]] = True
    return taken


def _runs(timeline: Timeline, taken: NDArray[np.bool_]) -> Iterator[Span]:
    """The stretches of taken sentences, with long ones divided evenly so that each can be read at a glance."""
    edges = np.flatnonzero(np.diff(taken, prepend=False, append=False)).tolist()
    for first, stop in zip(edges[::2], edges[1::2], strict=True):
        parts = -(-timeline.size(Span(first, stop)) // _LONGEST)
        marks = np.linspace(timeline.offsets[first], timeline.offsets[stop], parts + 1)
        cuts: Sequence[int] = np.searchsorted(timeline.offsets, marks).tolist()
        yield from (Span(*pair) for pair in pairwise(cuts))
