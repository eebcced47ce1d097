"""TreeSeg: split a timeline where that lowers its clustering loss most, and go on with the best split left."""

import heapq

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.timeline import Vectors

Floats = NDArray[np.float64]


def split_order(vectors: Vectors, weights: Floats, least: float) -> list[int]:
    sums = np.concatenate([np.zeros((1, vectors.shape[1])), np.cumsum(vectors * weights[:, None], axis=0)])
    mass = np.concatenate([[0], np.cumsum(weights)])
    heap: list[tuple[float, int, int, int]] = []

    def offer(a: int, b: int) -> None:
        low, high = np.searchsorted(mass, mass[a] + least), np.searchsorted(mass, mass[b] - least, "right")
        if low < high:
            left, total = mass[low:high] - mass[a], mass[b] - mass[a]
            drift = sums[low:high] - sums[a] - np.outer(left / total, sums[b] - sums[a])
            gains = (drift**2).sum(axis=1) * total / (left * (total - left))
            heapq.heappush(heap, (-gains.max(), int(low + gains.argmax()), a, b))

    order = []
    offer(0, len(weights))
    while heap:
        _, at, a, b = heapq.heappop(heap)
        order.append(at)
        offer(a, at)
        offer(at, b)
    return order
