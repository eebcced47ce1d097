"""Grow the best sentences into quotes that stand on their own and don't repeat each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval import cues
from talktree.retrieval.answers import Candidates
from talktree.retrieval.quotable import MOST_WORDS, quotable
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Span, Vectors

_REPEATS = 0.82
_ON_TOPIC = 0.45
"""A further quote must have this share of the question's words, or be this like it."""
_NEIGHBOUR = 2.0
"""A sentence beside a quote joins it if it scores within this of the quote's best."""


class _Style(NamedTuple):
    most: int
    margin: float
    """How far behind the best a further quote may score."""
    words: int
    """A quote with fewer words takes in what follows."""


_FACT, _TOPIC = _Style(3, 0.9, 8), _Style(5, 1.8, 30)


def pick_quotes(signals: Signals, candidates: Candidates) -> list[tuple[Span, float]]:
    """The quotes that together make the answer, best first."""
    style, timeline = _TOPIC if signals.query.broad else _FACT, signals.timeline
    candidates = _statements(signals, candidates)
    scores = np.full(len(timeline), -np.inf, np.float32)
    scores[candidates.sentences] = candidates.scores
    free = signals.allowed.copy()
    quotes: list[tuple[Span, float]] = []
    for sentence, score in zip(candidates.sentences.tolist(), candidates.scores.tolist(), strict=True):
        if len(quotes) == style.most or score < candidates.scores[0] - style.margin:
            break
        if not free[sentence]:
            continue
        span = _joined(signals, quotable(timeline, sentence, style.words, free), scores > score - _NEIGHBOUR, free)
        if not quotes or _adds(signals, span, [other for other, _ in quotes]):
            quotes.append((span, score))
            free[span.first : span.stop] = False
    return quotes


def _statements(signals: Signals, candidates: Candidates) -> Candidates:
    """Without the questions that a statement nearly matches: to quote the question is not to answer it."""
    asks = signals.flow.asks[candidates.sentences]
    if signals.query.wants_question or asks.all() or candidates.scores[~asks][0] < candidates.scores[0] - 3:
        return candidates
    return Candidates(candidates.sentences[~asks], candidates.scores[~asks])


def _joined(signals: Signals, span: Span, good: NDArray[np.bool_], free: NDArray[np.bool_]) -> Span:
    turn, size = signals.flow.turn(span.first), signals.timeline.size
    first, stop = span
    while stop < turn.stop and good[stop] and free[stop] and size(Span(first, stop + 1)) <= MOST_WORDS:
        stop += 1
    while first > turn.first and good[first - 1] and free[first - 1] and size(Span(first - 1, stop)) <= MOST_WORDS:
        first -= 1
    return Span(first, stop)


def _adds(signals: Signals, span: Span, others: list[Span]) -> bool:
    """Whether a further quote says something on the topic, and something new."""
    timeline, flow = signals.timeline, signals.flow
    if flow.content[span.first : span.stop].sum() < 3 or all(flow.says(cues.ANNOUNCES, n) for n in range(*span)):
        return False
    said = signals.keywords.weights @ signals.keywords.counts[:, slice(*span)].any(axis=1)
    if said < _ON_TOPIC and signals.similarity[slice(*span)].max() < _ON_TOPIC:
        return False
    vector: Vectors = timeline.vector(span)
    return all(vector @ timeline.vector(other) < _REPEATS for other in others)
