"""Turn the scores of sentences into passages that fit a number of words."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.timeline import Span, Timeline, Vectors

_LONGEST = 150
_LEAD_IN = 30
"""How many words of a passage may come before its best sentence."""
_SHORTEST = 30


def best_passages(
    timelines: Sequence[Timeline], scores: Sequence[Vectors], words: int
) -> list[tuple[int, Span, float]]:
    """Passages of at most `words` words in all, best first, each with the number of its timeline."""
    pooled, sizes = np.concatenate(scores), np.concatenate([timeline.words for timeline in timelines])
    order = np.argsort(-pooled, kind="stable")[: np.isfinite(pooled).sum()]
    order = order[sizes[order] <= words]
    taken = np.zeros(len(sizes), bool)
    taken[order[np.cumsum(sizes[order]) <= words]] = True
    parts = np.split(taken, np.cumsum([len(timeline) for timeline in timelines])[:-1])
    passages = [
        (number, span, float(own[span.first : span.stop].max()))
        for number, (timeline, own, part) in enumerate(zip(timelines, scores, parts, strict=True))
        for run in _runs(part)
        for span in _divided(timeline, own, run)
    ]
    return sorted(passages, key=lambda passage: -passage[2])


def _runs(taken: NDArray[np.bool_]) -> list[Span]:
    edges = np.flatnonzero(np.diff(taken, prepend=False, append=False)).reshape(-1, 2)
    return [Span(*pair) for pair in edges.tolist()]


def _divided(timeline: Timeline, scores: Vectors, run: Span) -> Iterator[Span]:
    """A long stretch in parts that can be read at a glance, each starting shortly before its best sentence."""
    offsets, waiting = timeline.offsets, [run]
    while waiting:
        span = waiting.pop()
        if timeline.size(span) <= _LONGEST:
            yield span
            continue
        best = span.first + int(scores[span.first : span.stop].argmax())
        first = int(np.searchsorted(offsets, offsets[best] - _LEAD_IN))
        first = span.first if offsets[first] - offsets[span.first] < _SHORTEST else first
        stop = max(int(np.searchsorted(offsets, offsets[first] + _LONGEST, "right")) - 1, best + 1)
        stop = span.stop if offsets[span.stop] - offsets[stop] < _SHORTEST else stop
        yield Span(first, stop)
        waiting += [rest for rest in (Span(span.first, first), Span(stop, span.stop)) if rest.first < rest.stop]
