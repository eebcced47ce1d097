"""The first ranking, with no model but the embedder: overlapping windows of sentences, by meaning and by words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Span, Timeline, Vectors

_WORDS, _STEP = 80, 20
_NEW = 0.6
"""A window is kept if this share of its words is in no better window."""
_VOICE = 0.2
_FACT_STRETCH, _TOPIC_STRETCH = 0.05, 0.15
"""The weight of lying in the stretch of talk that the question is about."""
_CONTEXT_WORDS = 25
"""Over so many words, what a window lends to the talk around it falls by a factor of e."""


class Window(NamedTuple):
    span: Span
    score: float
    """About 0 for unrelated talk, and up to about 3. Scores compare between recordings."""


def best_windows(signals: Signals, stretch: Vectors, count: int) -> list[Window]:
    """Best first. `stretch` is from `topic_chances`."""
    timeline, shown = signals.timeline, signals.shown
    firsts, stops = _tiles(timeline, shown)

    def total(rows: NDArray[np.number]) -> NDArray[np.float64]:
        sums = np.insert(np.cumsum(rows * shown, axis=-1, dtype=np.float64), 0, 0, axis=-1)
        return sums[..., stops] - sums[..., firsts]

    def peak(row: Vectors) -> Vectors:
        padded = np.append(np.where(shown, row, -np.inf), 0)
        peaks: Vectors = np.maximum.reduceat(padded, np.c_[firsts, stops].ravel())[::2]
        return peaks

    scores = (
        peak(signals.similarity)
        + total(signals.similarity * timeline.words) / np.maximum(total(timeline.words), 1)
        + signals.keywords.weights @ (total(signals.keywords.said) > 0)
        + (_TOPIC_STRETCH if signals.query.broad else _FACT_STRETCH) * peak(np.maximum(stretch - stretch.max(), -10))
        + _VOICE * peak(signals.voices[0])
    )
    scores[total(signals.allowed.astype(np.int8)) == 0] = -np.inf
    windows, unseen, sizes = list[Window](), shown.copy(), timeline.words * shown
    for at in np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]:
        own = slice(firsts[at], stops[at])
        if len(windows) == count:
            break
        if sizes[own] @ unseen[own] >= _NEW * sizes[own].sum():
            windows.append(Window(Span(int(own.start), int(own.stop)), float(scores[at])))
            unseen[own] = False
    return windows


def sentence_priorities(signals: Signals, stretch: Vectors, windows: list[Window]) -> Vectors:
    """The priority of each sentence within a word budget: 1 for the best sentence, and the rest from 0 down."""
    allowed, offsets = signals.allowed, signals.timeline.offsets
    priorities = stretch - stretch[allowed].max()
    edges, scores = np.array([window.span for window in windows]), np.array([window.score for window in windows])
    gaps = np.maximum(offsets[edges[:, :1]] - offsets[:-1], offsets[1:] - offsets[edges[:, 1:]]).clip(0)
    lent = (6 * (scores - scores[0])[:, None] - gaps / _CONTEXT_WORDS).max(axis=0)
    priorities = np.maximum(priorities, lent - 2) if signals.query.broad else np.maximum(priorities - 1, lent)
    # With the other speakers left out, a lone "mm-hmm" is no passage.
    lone = ~np.r_[False, allowed[:-1]] & ~np.r_[allowed[1:], False] & (signals.flow.content == 0)
    priorities = np.where(allowed & ~lone, priorities, -np.inf).astype(np.float32)
    best = slice(*windows[0].span)
    priorities[best.start + np.argmax(np.where(allowed[best], signals.fit[best], -np.inf))] = 1
    return priorities


def _tiles(timeline: Timeline, shown: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first and stop of each window. Together they hold every sentence that is `shown`."""
    offsets = timeline.offsets
    steps = np.searchsorted(offsets[:-1], np.arange(0, offsets[-1] + 1, _STEP), "right") - 1
    firsts = np.union1d(steps, np.flatnonzero(shown & ~np.r_[False, shown[:-1]]))
    stops = np.searchsorted(offsets, offsets[firsts] + _WORDS, "right") - 1
    stops = np.maximum(stops, np.append(firsts[1:], len(timeline)))
    firsts, stops = firsts[shown[firsts]], stops[shown[firsts]]
    longer = np.diff(stops, prepend=0) > 0
    return firsts[longer], stops[longer]
