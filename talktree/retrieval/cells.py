"""A recording in cells of equal length, so that "the talk around here" means the same however short its sentences."""

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.timeline import Vectors

CELL_WORDS = 25
REACHES = np.array([1, 3, 8, 20, 48])
"""How many cells the windows before and after a cell reach."""


class Cells:
    def __init__(self, offsets: NDArray[np.int64]) -> None:
        self.of = (offsets[:-1] + offsets[1:]) // 2 // CELL_WORDS
        """For each sentence the cell that holds its middle. A long sentence leaves the cells beside it empty."""
        self.count = int(self.of[-1]) + 1
        self.weights = np.minimum(np.diff(offsets), CELL_WORDS).astype(np.float32)
        self._filled, self._firsts = np.unique(self.of, return_index=True)
        numbers = np.arange(self.count)
        self._starts = np.maximum(numbers - REACHES[:, None], 0)
        self._stops = np.minimum(numbers + REACHES[:, None] + 1, self.count)
        self._masses = self.sides(self.gather(self.weights[None])) + 3

    def gather(self, rows: Vectors, how: np.ufunc = np.add) -> Vectors:
        """From a column for each sentence to one for each cell."""
        gathered = np.zeros((len(rows), self.count), np.float32)
        gathered[:, self._filled] = how.reduceat(rows, self._firsts, axis=1)
        return gathered

    def sides(self, gathered: Vectors) -> Vectors:
        """Each row summed up to each cell and from it, at every reach: rows × 2 × reaches × cells."""
        totals = np.zeros((len(gathered), self.count + 1), np.float32)
        np.cumsum(gathered, axis=1, out=totals[:, 1:])
        up_to = totals[:, None, 1:] - totals.take(self._starts, axis=1)
        onward = totals.take(self._stops, axis=1) - totals[:, None, :-1]
        return np.stack([up_to, onward], axis=1)

    def means(self, rows: Vectors) -> Vectors:
        """As `sides`, but from sentences, and as means in which a sentence counts by its length."""
        return self.sides(self.gather(rows * self.weights)) / self._masses
