"""How much a recording discusses a topic, and where most. With no model, it can run over a whole library."""

from typing import NamedTuple

import numpy as np

from talktree.retrieval.keywords import match
from talktree.retrieval.quotable import quotable
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Span

_COVERED = 0.75
"""The share of the topic's words, by what they tell, that a sentence and its neighbours must have."""
_REACH = 200
"""Mentions support each other over about so many words."""
_SUBSTANCE = 12
_QUOTE_WORDS = 40


class Discussion(NamedTuple):
    mentions: int
    """How many sentences name the topic."""
    density: float
    """About how many of them lie together at the best place."""
    quotes: list[Span]
    """Best first, and well apart."""


def discussion(signals: Signals, quotes: int) -> Discussion | None:
    timeline, flow = signals.timeline, signals.flow
    keywords = match(timeline, signals.query.topic, strict=True)
    if not keywords.words:
        return None
    weights, near = np.array([word.weight for word in keywords.words]) ** 2, keywords.near
    named = signals.allowed & (keywords.counts[0] > 0) & (weights @ near >= _COVERED * weights.sum())
    named &= near[[word.literal is not None for word in keywords.words]].all(axis=0)
    if not len(places := np.flatnonzero(named)):
        return None
    offsets = timeline.offsets[places]
    density = np.array([np.exp(-np.abs(offsets - offset) / _REACH).sum() for offset in offsets])
    substance = np.minimum(flow.content[places], _SUBSTANCE) / _SUBSTANCE
    scores = np.log(density) + signals.similarity[places] + substance - flow.asks[places]
    chosen: list[Span] = []
    while len(chosen) < quotes and np.isfinite(scores).any():
        best = int(scores.argmax())
        chosen.append(quotable(timeline, int(places[best]), _QUOTE_WORDS, signals.allowed))
        scores[np.abs(offsets - offsets[best]) < _REACH] = -np.inf
    return Discussion(len(places), float(density.max()), chosen)
