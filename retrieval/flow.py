"""What the search needs to know of a recording whatever the question, and sums over the talk around each sentence."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from re import Pattern
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.timeline import Span, Timeline, Vectors, unit

REACHES = (25, 75, 200, 500, 1200)
"""How far the windows around a sentence reach, in words."""
_FULL_WEIGHT = 25
_TURN_EDGE = 80


class Flow:
    def __init__(self, timeline: Timeline) -> None:
        middles = (timeline.offsets[:-1] + timeline.offsets[1:]) / 2
        reaches = np.array(REACHES)[:, None]
        self._firsts = np.searchsorted(middles, middles - reaches)
        self._stops = np.searchsorted(middles, middles + reaches)
        self._texts = [sentence.text.lower() for sentence in timeline.sentences]
        self.place = middles / max(timeline.offsets[-1], 1)
        self.content = np.bincount(timeline.postings.sentences, minlength=len(timeline))
        """How many search terms each sentence has."""
        self.weights = np.minimum(timeline.words, _FULL_WEIGHT).astype(np.float32)
        self.centre: Vectors = unit(self.weights @ timeline.vectors)
        self.asks = np.array([text.rstrip("\"'”’ ").endswith(("?", "？")) for text in self._texts])
        voices = timeline.speaker_ids - np.array([sentence.action for sentence in timeline.sentences])
        changes = np.diff(voices, prepend=-3) != 0
        self._turn_edges = np.append(np.flatnonzero(changes), len(timeline))
        self.turns = np.cumsum(changes) - 1
        """For each sentence the number of its speaker's turn."""
        said = timeline.offsets
        self.opening = np.exp((said[np.searchsorted(self.turns, self.turns)] - said[:-1]) / _TURN_EDGE)
        """1 for the first sentence of a turn, fading with the words since. `closing` is the like for its last."""
        self.closing = np.exp((said[1:] - said[np.searchsorted(self.turns, self.turns, "right")]) / _TURN_EDGE)
        self.masses = self.sides(self.weights[None])

    def turn(self, sentence: int) -> Span:
        number = self.turns[sentence]
        return Span(*self._turn_edges[number : number + 2].tolist())

    def sides(self, rows: Vectors) -> Vectors:
        """Each row summed up to each sentence and from it, at every reach: rows × 2 × reaches × sentences."""
        totals = np.zeros((len(rows), rows.shape[1] + 1))
        np.cumsum(rows, axis=1, out=totals[:, 1:])
        before = totals[:, None, 1:] - totals.take(self._firsts, axis=1)
        after = totals.take(self._stops, axis=1) - totals[:, None, :-1]
        return np.stack([before, after], axis=1, dtype=np.float32)

    def means(self, rows: Vectors) -> Vectors:
        """As `sides`, but means in which a sentence counts by its length."""
        return self.sides(rows * self.weights) / self.masses

    @cached_property
    def text(self) -> str:
        return "\n".join(self._texts)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(text) + 1 for text in self._texts), initial=0))

    def find(self, pattern: Pattern[str]) -> NDArray[np.intp]:
        """The sentence of each match of a pattern in lower case."""
        return np.array([bisect_right(self._starts, m.start()) - 1 for m in pattern.finditer(self.text)], np.intp)


_FLOWS: WeakKeyDictionary[Timeline, Flow] = WeakKeyDictionary()


def flow_of(timeline: Timeline) -> Flow:
    if (flow := _FLOWS.get(timeline)) is None:
        flow = _FLOWS[timeline] = Flow(timeline)
    return flow
