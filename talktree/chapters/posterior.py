"""The strongest boundaries, chosen by weighing every segmentation instead of trusting the one best split.

A segmentation is likely if its chapters are cohesive and start where the prior expects. Each next boundary goes
where it most probably puts talk that belongs together in one chapter, and talk that doesn't in two.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from talktree.chapters.treeseg import Cohesion, Floats, Places

GAIN_ODDS = 0.5
"""Log odds for each unit by which a split lowers the clustering loss."""
LEAST_WORDS = 25
_CANDIDATES = 160
_MOST_BOUNDARIES = 32
_EVENNESS = 0.7
"""A chapter is likelier by its length to this power, which favours even ones."""
_EXACTNESS = 1.5
"""The weight of being exactly on a boundary, relative to being near one."""
_BOLDNESS = 1.2
"""Keeps a doubtful boundary from being placed right next to one that is already chosen."""
_SMALLEST, _LARGEST = 0.1, 3.5
"""The limits on a chapter's length, in mean lengths."""
_PROBES = 320


def strongest(cohesion: Cohesion, odds: Floats, offsets: Places) -> list[int]:
    """Up to `_MOST_BOUNDARIES` sentences, strongest first. `odds` are the prior's, as logarithms."""
    places, priors = _candidates(odds, offsets)
    shares = offsets[places] / offsets[-1]
    cohesions = GAIN_ODDS * np.triu(cohesion.between(places), 1)
    # The finest segmentation is the most cohesive, so bounding its weight keeps every other from overflowing.
    cohesions *= 500 / max(500, np.trace(cohesions, 1))
    weights = np.exp(cohesions) * np.maximum(shares - shares[:, None], 0) ** _EVENNESS * priors
    chosen = [0, len(places) - 1]
    for chapters, chances in zip(range(2, _MOST_BOUNDARIES + 2), _chances(weights), strict=False):
        allowed = _allowed(shares, np.sort(shares[chosen]), chapters, LEAST_WORDS / offsets[-1])
        if not len(allowed):
            break
        worth = _agreement(shares, chances, chosen, 0.5 / chapters) + _EXACTNESS * chances
        chosen.append(int(allowed[worth[allowed].argmax()]))
    return [int(at) for at in places[chosen[2:]]]


def _candidates(odds: Floats, offsets: Places) -> tuple[Places, Floats]:
    """The two ends, and between them the likeliest sentence of each short stretch, with the odds of the stretch."""
    stretches = np.flatnonzero(np.diff(offsets[1:-1] * _CANDIDATES // offsets[-1], prepend=-1)) + 1
    best = [first + odds[first:stop].argmax() for first, stop in pairwise([*stretches.tolist(), len(odds)])]
    priors = np.add.reduceat(np.exp(odds - odds.max()), stretches)
    return np.array([0, *best, len(odds)]), np.concatenate([[1], priors, [1]])


def _chances(weights: Floats) -> Iterator[Floats]:
    """For 2, 3, ... chapters, each candidate's probability of being a boundary, by the forward-backward sums."""
    forward, backward = [weights[0]], [weights[:, -1]]
    for _ in range(len(weights) - 2):
        forward[-1], backward[-1] = forward[-1] / forward[-1].max(), backward[-1] / backward[-1].max()
        joint = np.array(forward) * backward[::-1]
        yield (joint / (joint.sum(axis=1, keepdims=True) + 1e-300)).sum(axis=0)
        forward.append(forward[-1] @ weights)
        backward.append(weights @ backward[-1])


def _agreement(shares: Floats, chances: Floats, chosen: list[int], width: float) -> Floats:
    """What each candidate would gain in pairs of places, `width` apart, that are rightly together or apart."""
    probes = np.linspace(0, 1 - width, _PROBES, endpoint=False)
    firsts, stops = np.searchsorted(shares, [probes, probes + width], "right")
    expected, made = np.zeros((2, len(shares) + 1))
    expected[1:], made[np.add(chosen, 1)] = chances.cumsum(), 1
    made = made.cumsum()
    apart = np.minimum(_BOLDNESS * (expected[stops] - expected[firsts]), 1)
    running = np.append(0, np.cumsum((2 * apart - 1) * (made[stops] == made[firsts])))
    gains: Floats = running[np.searchsorted(probes, shares)] - running[np.searchsorted(probes, shares - width)]
    return gains * (1 - width) / (width * _PROBES)


def _allowed(shares: Floats, ends: Floats, chapters: int, least: float) -> Places:
    """The candidates that make no chapter tiny, and that lie in the longest if that one is giant."""
    inside = np.searchsorted(ends, shares).clip(1, None)
    room = np.minimum(shares - ends[inside - 1], ends[inside] - shares)
    lengths, allowed = np.diff(ends), room >= max(least, _SMALLEST / chapters)
    if lengths.max() > _LARGEST / chapters:
        allowed &= inside == lengths.argmax() + 1
    return np.flatnonzero(allowed)
