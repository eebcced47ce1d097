"""TreeSeg: split a timeline where that lowers its clustering loss most, and go on with the best split left."""

import heapq
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Places = NDArray[np.int64]
Chooser = Callable[[int, int, Floats], tuple[float, int]]
"""Given a segment's ends and the gain of each place inside it: how good its best split is, and where."""


class Cohesion:
    """Cumulative sums of weighted vectors.

    A segment's loss is a constant of its events, less its squared sum over its weight. Only that second part
    depends on where the boundaries are, so it is all that is computed.
    """

    def __init__(self, vectors: NDArray[np.floating], weights: Floats) -> None:
        self.mass = np.concatenate([[0.0], np.cumsum(weights)])
        self.sums = np.zeros((len(vectors) + 1, vectors.shape[1]))
        np.multiply(vectors, weights[:, None], out=self.sums[1:])
        # Row by row, as NumPy's own sum runs down the columns and takes several times as long.
        for before, row in pairwise(self.sums):
            row += before
        self._squares = np.einsum("ij,ij->i", self.sums, self.sums)

    def __len__(self) -> int:
        return len(self.mass) - 1

    def reaching(self, end: int, others: slice) -> Floats:
        """The cohesion of each segment between `end` and one of `others`, which must not include it."""
        squares = self._squares[others] + self._squares[end] - 2 * (self.sums[others] @ self.sums[end])
        cohesions: Floats = squares / np.abs(self.mass[others] - self.mass[end])
        return cohesions

    def between(self, places: Places) -> Floats:
        """The cohesion of the segment between each two of `places`."""
        sums, squares, mass = self.sums[places], self._squares[places], self.mass[places]
        distances = np.add.outer(squares, squares) - 2 * (sums @ sums.T)
        cohesions: Floats = distances / (np.abs(np.subtract.outer(mass, mass)) + np.eye(len(places)))
        return cohesions


def split_order(
    cohesion: Cohesion, choose: Chooser, splittable: Callable[[int, int], bool], given: Sequence[int] = ()
) -> list[int]:
    """The boundaries that follow the `given` ones, in the order in which they are made."""
    # For each place, the cohesion of what lies before it and after it in its segment. A split changes only one.
    before, after = np.zeros((2, len(cohesion) + 1))
    heap: list[tuple[float, int, int, int]] = []

    def offer(first: int, stop: int, whole: float) -> None:
        worth, at = choose(first, stop, before[first + 1 : stop] + after[first + 1 : stop] - whole)
        heapq.heappush(heap, (-worth, at, first, stop))

    for first, stop in pairwise([0, *sorted(given), len(cohesion)]):
        if splittable(first, stop):
            starting = cohesion.reaching(first, slice(first + 1, stop + 1))
            before[first + 1 : stop] = starting[:-1]
            after[first + 1 : stop] = cohesion.reaching(stop, slice(first + 1, stop))
            offer(first, stop, starting[-1])
    order = []
    while heap:
        _, at, first, stop = heapq.heappop(heap)
        order.append(at)
        if splittable(first, at):
            after[first + 1 : at] = cohesion.reaching(at, slice(first + 1, at))
            offer(first, at, before[at])
        if splittable(at, stop):
            before[at + 1 : stop] = cohesion.reaching(at, slice(at + 1, stop))
            offer(at, stop, after[at])
    return order


def treeseg(vectors: NDArray[np.floating], least: int) -> list[int]:
    """TreeSeg as published: all events weigh the same, and no segment has fewer than `least`."""

    def greatest_gain(first: int, stop: int, gains: Floats) -> tuple[float, int]:
        viable = gains[least - 1 : stop - first - least]
        best = int(viable.argmax())
        return viable[best], first + least + best

    cohesion = Cohesion(vectors, np.ones(len(vectors)))
    return split_order(cohesion, greatest_gain, lambda first, stop: stop - first >= 2 * least)
