"""One recording read for one question. Each stage is worked out when it is first needed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from talktree.retrieval.answers import Candidates, rank_answers
from talktree.retrieval.quotes import pick_quotes
from talktree.retrieval.signals import Signals
from talktree.retrieval.topics import topic_chances
from talktree.retrieval.verdict import answer_odds
from talktree.transcript.timeline import Span, Vectors

_NARROWED = 1.5
_TELLING = 0.4
_CONTEXT_WORDS = 25
"""Over so many words, what a likely answer lends to the talk around it falls by a factor of e."""


@dataclass(frozen=True, eq=False)
class Reading:
    signals: Signals

    @cached_property
    def odds(self) -> float:
        signals, odds = self.signals, answer_odds(self.signals)
        if not -_NARROWED < odds <= 0 or signals.allowed.all():
            return odds
        # The scorer was fitted on whole recordings, and one speaker's or one chapter's share of a topic looks thinner.
        whole = answer_odds(replace(signals, allowed=np.ones_like(signals.allowed)))
        return odds + _NARROWED * (whole > 0)

    def answers(self, bar: float) -> bool:
        """Whether its odds clear `bar`. If one sentence has every word of the question, even odds are enough."""
        counts = self.signals.keywords.counts[:, self.signals.allowed]
        return self.odds > (0 if len(counts) and counts.all(axis=0).any() else bar)

    @property
    def lacks_a_word(self) -> bool:
        """Whether one of the question's telling words is never said."""
        words, counts, _ = self.signals.keywords
        return any(word.weight >= _TELLING and not row.any() for word, row in zip(words, counts, strict=True))

    @property
    def summaries(self) -> list[tuple[Span, float]]:
        """The sections that lie wholly in scope, each with how like the question its summary is."""
        rated = zip(self.signals.summaries.spans, self.signals.summary_similarity.tolist(), strict=True)
        return [(span, score) for span, score in rated if self.signals.allowed[span.first : span.stop].all()]

    @cached_property
    def topic(self) -> Vectors:
        return topic_chances(self.signals)

    @cached_property
    def candidates(self) -> Candidates:
        return rank_answers(self.signals, self.topic)

    @cached_property
    def quotes(self) -> list[tuple[Span, float]]:
        return pick_quotes(self.signals, self.candidates)

    @cached_property
    def scores(self) -> Vectors:
        """The order in which sentences are worth their words: the first quote at 1, and the rest from 0 down."""
        signals, flow = self.signals, self.signals.flow
        scores = self.topic - self.topic[signals.allowed].max()
        if not signals.query.broad:
            scores = np.maximum(scores - 1, self._around_answers())
        for rank, (span, _) in enumerate(self.quotes):
            scores[span.first : span.stop] = np.maximum(scores[span.first : span.stop], 1 if rank == 0 else -0.5)
        # With the other speakers left out, a lone "mm-hmm" is no passage.
        lone = ~np.r_[False, signals.allowed[:-1]] & ~np.r_[signals.allowed[1:], False] & (flow.content == 0)
        return np.where(signals.allowed & (~lone | (scores == 1)), scores, -np.inf)

    def _around_answers(self) -> Vectors:
        sentences, scores = self.candidates.sentences[:12], self.candidates.scores[:12]
        offsets = self.signals.timeline.offsets
        gaps = np.maximum(offsets[sentences, None] - offsets[1:], offsets[:-1] - offsets[sentences + 1, None]) + 10
        lent = (scores - scores[0])[:, None] * 0.6 - gaps.clip(0) / _CONTEXT_WORDS
        around: Vectors = lent.max(axis=0).astype(np.float32)
        return around
