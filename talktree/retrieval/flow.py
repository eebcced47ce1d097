"""What the search needs to know of a recording's sentences, whatever the question."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from re import Pattern
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.cells import Cells
from talktree.transcript.terms import TOKEN
from talktree.transcript.timeline import Span, Timeline, Vectors, unit

_TURN_EDGE = 80


class Flow:
    """It holds no reference to its timeline, so that it is freed with it."""

    def __init__(self, timeline: Timeline) -> None:
        self._texts = [sentence.text for sentence in timeline.sentences]
        self.cells = Cells(timeline.offsets)
        self.content = np.bincount(timeline.postings.sentences, minlength=len(timeline))
        """How many search terms each sentence has."""
        self.centre: Vectors = unit(self.cells.weights @ timeline.vectors)
        self.asks = np.array([_asks(text) for text in self._texts])
        voices = timeline.speaker_ids - np.array([sentence.action for sentence in timeline.sentences])
        self.opens = np.diff(voices, prepend=-3) != 0
        self.turns = np.cumsum(self.opens) - 1
        """For each sentence the number of its speaker's turn."""
        self._edges = np.append(np.flatnonzero(self.opens), len(timeline))
        began, ended = timeline.offsets[self._edges[self.turns]], timeline.offsets[self._edges[self.turns + 1]]
        self.turn_words = ended - began
        self.closing = np.exp((timeline.offsets[1:] - ended) / _TURN_EDGE)
        """1 for the last sentence of a turn, and less the more words are still to come."""

    def turn(self, sentence: int) -> Span:
        number = self.turns[sentence]
        return Span(*self._edges[number : number + 2].tolist())

    @cached_property
    def _lowered(self) -> tuple[str, list[int]]:
        texts = [text.lower() for text in self._texts]
        return "\n".join(texts), list(accumulate((len(text) + 1 for text in texts), initial=0))

    @cached_property
    def vocabulary(self) -> list[str]:
        return sorted(set(TOKEN.findall(" ".join(set(self._lowered[0].split())))))

    def find(self, pattern: Pattern[str]) -> NDArray[np.intp]:
        """The sentence of each match of a pattern in lower case."""
        text, starts = self._lowered
        return np.array([bisect_right(starts, match.start()) - 1 for match in pattern.finditer(text)], np.intp)


def _asks(text: str) -> bool:
    """The mark in "$?" ends no question."""
    text = text.rstrip("\"'”’ ")
    return text.endswith(("?", "？")) and not text.endswith("$?")


_FLOWS: WeakKeyDictionary[Timeline, Flow] = WeakKeyDictionary()


def flow_of(timeline: Timeline) -> Flow:
    if (flow := _FLOWS.get(timeline)) is None:
        flow = _FLOWS[timeline] = Flow(timeline)
    return flow


def before(rows: Vectors, steps: int = 1) -> Vectors:
    """For each sentence, the value of the one that many steps before it."""
    moved = np.zeros_like(rows)
    moved[..., steps:] = rows[..., :-steps]
    return moved


def after(rows: Vectors) -> Vectors:
    return before(rows[..., ::-1])[..., ::-1]
