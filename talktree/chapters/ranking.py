"""A chapter tree as a ranking of its boundaries: the first N - 1 of them make N chapters.

Every sentence but the first is ranked, so any count can be met, any cut is a partition, and cuts are nested.
"""

import heapq
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.timeline import Span


@dataclass(frozen=True)
class Ranking:
    order: tuple[int, ...]
    """The sentences at which a chapter can start, strongest first."""
    counts: tuple[int, ...]
    """How many chapters each depth has."""
    natural_depth: int

    @cached_property
    def needs(self) -> NDArray[np.int64]:
        """For each sentence, and for the end, the least count of chapters at which it is a boundary."""
        needs = np.ones(len(self.order) + 2, np.int64)
        needs[list(self.order)] = np.arange(2, len(self.order) + 2)
        return needs

    @cached_property
    def chapters(self) -> frozenset[Span]:
        """Those of every depth."""
        return frozenset(span for count in self.counts for span in self.cut(count, Span(0, len(self.order) + 1)))

    def levels(self) -> list[set[int]]:
        """The boundaries of each depth."""
        return [set(self.order[: count - 1]) for count in self.counts]

    def with_levels(self, levels: Iterable[set[int]]) -> "Ranking":
        """With these boundaries at each depth, which must nest. Within a depth they keep their order."""
        inner = [level - {0, len(self.order) + 1} for level in levels]
        depths = {at: depth for depth in reversed(range(len(inner))) for at in inner[depth]}
        order = sorted(self.order, key=lambda at: depths.get(at, len(inner)))
        return Ranking(tuple(order), tuple(len(level) + 1 for level in inner), self.natural_depth)

    def cut(self, count: int, within: Span) -> list[Span]:
        """What lies `within` a span, when the whole recording has `count` chapters."""
        inner = np.flatnonzero(self._inside(within) <= count) + within.first + 1
        return [Span(*ends) for ends in pairwise([within.first, *inner.tolist(), within.stop])]

    def divide(self, span: Span, parts: int) -> list[Span]:
        """A span in so many parts, or in as many as it has sentences."""
        return self.cut(int(np.sort(self._inside(span))[: parts - 1].max(initial=1)), span)

    def is_chapter(self, span: Span) -> bool:
        return self.cut(int(self.needs[list(span)].max()), span) == [span]

    def count_of(self, view: Sequence[Span]) -> int | None:
        """The count of chapters that shows `view`, by preference that of a depth. None if there is none."""
        least = int(max(self.needs[list(span)].max() for span in view))
        extent = Span(view[0].first, view[-1].stop)
        counts = [*(count for count in reversed(self.counts) if count >= least), least]
        return next((count for count in counts if self.cut(count, extent) == list(view)), None)

    def adding(self, boundary: int, count: int) -> "Ranking":
        """With one more boundary in the cut of `count` chapters, and in every finer one."""
        counts = [1, *(old + (count <= old < self.needs[boundary]) for old in self.counts[1:])]
        if count == 1 and self.natural_depth == 0:
            # Depth 0 is always the whole, so the natural cut moves down.
            return Ranking(self._placing(boundary, 0), tuple(sorted({2, *map(int, counts)})), 1)
        return Ranking(self._placing(boundary, count - 1), tuple(map(int, counts)), self.natural_depth)

    def removing(self, boundary: int, count: int) -> "Ranking":
        """Without a boundary in the cut of `count` chapters, and in every coarser one. Finer cuts keep it."""
        counts = (old - int(self.needs[boundary] <= old <= count) for old in self.counts)
        return Ranking(self._placing(boundary, count - 2), tuple(counts), self.natural_depth)

    def swapping(self, one: int, other: int) -> "Ranking":
        swap = {one: other, other: one}
        return Ranking(tuple(swap.get(at, at) for at in self.order), self.counts, self.natural_depth)

    def _placing(self, boundary: int, place: int) -> tuple[int, ...]:
        rest = [at for at in self.order if at != boundary]
        return (*rest[:place], boundary, *rest[place:])

    def _inside(self, span: Span) -> NDArray[np.int64]:
        return self.needs[span.first + 1 : span.stop]


def completed(strongest: Iterable[int], offsets: Sequence[int]) -> tuple[int, ...]:
    """`strongest`, then every other sentence, in the order that halves the longest chapter each time."""
    last = len(offsets) - 1
    order = [at for at in dict.fromkeys(strongest) if 0 < at < last]
    heap = [(offsets[a] - offsets[b], a, b) for a, b in pairwise([0, *sorted(order), last]) if b - a > 1]
    heapq.heapify(heap)
    while heap:
        _, first, stop = heapq.heappop(heap)
        middle = (offsets[first] + offsets[stop]) / 2
        at = bisect_left(offsets, middle, first + 1, stop - 1)
        at -= at > first + 1 and middle - offsets[at - 1] < offsets[at] - middle
        order.append(at)
        for a, b in ((first, at), (at, stop)):
            if b - a > 1:
                heapq.heappush(heap, (offsets[a] - offsets[b], a, b))
    return tuple(order)
