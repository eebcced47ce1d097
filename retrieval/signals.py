"""How a question bears on each sentence of a recording: by meaning, by its words and by who is speaking."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.flow import Flow, flow_of
from talktree.retrieval.keywords import Keywords, match
from talktree.retrieval.meaning import Meaning
from talktree.retrieval.query import Query
from talktree.transcript.timeline import Timeline, Vectors


@dataclass(frozen=True, eq=False)
class Signals:
    timeline: Timeline
    query: Query
    meaning: Meaning
    named: Collection[int]
    """The speakers whom the question names."""
    allowed: NDArray[np.bool_]
    """The sentences that may be returned."""

    @cached_property
    def flow(self) -> Flow:
        return flow_of(self.timeline)

    @cached_property
    def keywords(self) -> Keywords:
        return match(self.timeline, self.query.topic)

    @cached_property
    def setting_keywords(self) -> Keywords:
        return match(self.timeline, self.query.setting) if self.query.setting else self.keywords

    @cached_property
    def similarity(self) -> Vectors:
        return self.meaning.similarity(self.timeline.vectors, self.query.topic)

    @cached_property
    def distinctive(self) -> Vectors:
        return self._distinctive(self.query.topic)

    @cached_property
    def setting_distinctive(self) -> Vectors:
        return self._distinctive(self.query.setting) if self.query.setting else self.distinctive

    @cached_property
    def voice(self) -> Vectors:
        """1 where a speaker whom the question names is speaking."""
        return np.isin(self.timeline.speaker_ids, list(self.named)).astype(np.float32)

    def _distinctive(self, text: str) -> Vectors:
        """Similarity less the part that comes from the subject of the whole recording, in standard deviations."""
        vector = self.meaning.vector(text)
        return standard(self.timeline.vectors @ (vector - (vector @ self.flow.centre) * self.flow.centre))


def standard(rows: Vectors) -> Vectors:
    """Each row with a mean of 0 and a standard deviation of 1."""
    centred = rows - rows.mean(axis=-1, keepdims=True)
    scaled: Vectors = centred / (np.sqrt((centred * centred).mean(axis=-1, keepdims=True)) + 1e-6)
    return scaled
