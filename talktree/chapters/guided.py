"""Talktree's own method: TreeSeg's loss and tree, with each split guided by the prior."""

import math
from bisect import bisect_left, bisect_right

import numpy as np

from talktree.chapters.posterior import GAIN_ODDS, LEAST_WORDS, strongest
from talktree.chapters.treeseg import Cohesion, Floats, Places, split_order

_REFINING_WORDS = 40
_REFINING_SHARE = 1 / 300
_GAIN_POWER = 3
_SIZE_POWER = 8


def coarse_order(cohesion: Cohesion, odds: Floats, offsets: Places) -> list[int]:
    """The strongest boundaries, each moved to the exact sentence once the chapters on both sides are known."""
    order = strongest(cohesion, odds, offsets)
    ends, moved = [0, *sorted(order), len(odds)], {}
    words = max(_REFINING_WORDS, _REFINING_SHARE * offsets[-1])
    for number, at in enumerate(ends[1:-1], 1):
        first, scores = nearby(cohesion, odds, offsets, (ends[number - 1], at, ends[number + 1]), words)
        ends[number] = moved[at] = first + int(scores.argmax())
    return [moved[at] for at in order]


def nearby(
    cohesion: Cohesion, odds: Floats, offsets: Places, ends: tuple[int, int, int], words: float
) -> tuple[int, Floats]:
    """The log odds of the sentences to which the middle of three boundaries could move, and the first of these."""
    before, at, after = ends
    # It stays in the nearer part of each chapter, so that none becomes tiny.
    low = offsets[at] - min(words, (offsets[at] - offsets[before]) / 4)
    high = offsets[at] + min(words, (offsets[after] - offsets[at]) / 4)
    near = slice(int(np.searchsorted(offsets, low)), int(np.searchsorted(offsets, high, "right")))
    return near.start, odds[near] + GAIN_ODDS * (cohesion.reaching(before, near) + cohesion.reaching(after, near))


def fine_order(given: list[int], cohesion: Cohesion, odds: Floats, offsets: Places) -> list[int]:
    """The boundaries that follow the `given` ones, until no chapter can be split into two of `LEAST_WORDS`."""
    words = offsets.tolist()

    def viable(first: int, stop: int) -> tuple[int, int]:
        least = max(LEAST_WORDS, (words[stop] - words[first]) // 5)
        return bisect_left(words, words[first] + least), bisect_right(words, words[stop] - least)

    def splittable(first: int, stop: int) -> bool:
        low, high = viable(first, stop)
        return low < high

    def likeliest(first: int, stop: int, gains: Floats) -> tuple[float, int]:
        low, high = viable(first, stop)
        scores = odds[low:high] + _GAIN_POWER * np.log(gains[low - first - 1 : high - first - 1] + 0.1)
        best = int(scores.argmax())
        # Long chapters go first, which keeps those of one depth alike in length.
        return scores[best] + _SIZE_POWER * math.log(words[stop] - words[first]), low + best

    return split_order(cohesion, likeliest, splittable, given)
