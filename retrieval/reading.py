"""One recording read for one question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from talktree.retrieval.answers import Candidates, rank_answers
from talktree.retrieval.quotes import pick_quotes
from talktree.retrieval.signals import Signals
from talktree.retrieval.topics import topic_chances
from talktree.retrieval.verdict import answer_odds
from talktree.transcript.timeline import Span, Vectors

_MOST_QUOTES = 5
_RIVAL = 1.0


@dataclass(frozen=True, eq=False)
class Reading:
    signals: Signals

    @property
    def summaries(self) -> list[tuple[Span, float]]:
        return list(zip(self.signals.summaries.spans, self.signals.summary_similarity.tolist(), strict=True))

    @cached_property
    def topic(self) -> Vectors:
        return topic_chances(self.signals)

    @cached_property
    def candidates(self) -> Candidates:
        return rank_answers(self.signals, self.topic)

    @cached_property
    def quotes(self) -> list[tuple[Span, float]]:
        return pick_quotes(self.signals, self.topic, self.candidates)

    @cached_property
    def odds(self) -> float:
        return answer_odds(self.signals)

    @cached_property
    def scores(self) -> Vectors:
        """The order in which sentences are worth their words: the quotes, and then the talk on the topic."""
        scores = self.topic.copy()
        for rank, (span, _) in enumerate(self.quotes[:3]):
            scores[span.first : span.stop] = scores.max() + 1 if rank == 0 else self.topic.max()
        return np.where(self.signals.allowed, scores, -np.inf)


def standing(readings: Sequence[Reading]) -> list[float]:
    """How far each recording lies behind the one that answers best."""
    best = max(reading.odds for reading in readings)
    return [reading.odds - best for reading in readings]


def best_quotes(readings: Sequence[Reading], standings: Sequence[float]) -> list[tuple[int, Span, float]]:
    """The quotes of the recordings that answer about as well as the best, each with the number of its reading."""
    quotes = [
        (number, span, behind + score - reading.quotes[0][1])
        for number, (reading, behind) in enumerate(zip(readings, standings, strict=True))
        if behind == 0 or (behind > -_RIVAL and reading.odds > 0)
        for span, score in reading.quotes
    ]
    return sorted(quotes, key=lambda quote: -quote[2])[:_MOST_QUOTES]
