"""Grow the best sentences into quotes that stand on their own and don't repeat each other."""

import re

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.answers import Candidates
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Span, Vectors

MOST_WORDS = 80
_REPEATS = 0.85
_LEANS_BACK = re.compile(
    r"""\W*(?:(?:and|but|so|um|uh|well|yeah|now|und|aber|also|y|pero)\W+)*
    (?:(?:it|that|this|these|those|they|he|she|which|because|otherwise|of\s(?:these|those)|as\ssuch|das|es|dafür|deshalb|eso|esto)\b
    |[这它那])""",
    re.IGNORECASE | re.VERBOSE,
)


def pick_quotes(signals: Signals, topic: Vectors, candidates: Candidates) -> list[tuple[Span, float]]:
    """Up to five quotes on a topic, or up to three for a fact: those that are nearly as good as the best."""
    most, margin = (5, 1.5) if signals.query.broad else (3, 1.0)
    timeline = signals.timeline
    free = signals.allowed.copy()
    quotes: list[tuple[Span, float]] = []
    for sentence, score in zip(candidates.sentences.tolist(), candidates.scores.tolist(), strict=True):
        if len(quotes) == most or score < candidates.scores[0] - margin:
            break
        if not free[sentence]:
            continue
        span = _grow(signals, sentence, free)
        if all(timeline.vector(span) @ timeline.vector(other) < _REPEATS for other, _ in quotes):
            quotes.append((span, score))
            free[span.first : span.stop] = False
    return quotes


def _grow(signals: Signals, sentence: int, free: NDArray[np.bool_]) -> Span:
    timeline, turns = signals.timeline, signals.flow.turns
    first, stop = sentence, sentence + 1

    def fits(other: int) -> bool:
        if not (0 <= other < len(timeline) and free[other] and turns[other] == turns[sentence]):
            return False
        return timeline.size(Span(first, stop)) + int(timeline.words[other]) <= MOST_WORDS

    if _LEANS_BACK.match(timeline.sentences[first].text) and fits(first - 1):
        first -= 1
    while timeline.size(Span(first, stop)) < 15 and fits(stop):
        stop += 1
    return Span(first, stop)
