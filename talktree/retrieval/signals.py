"""How a question bears on each sentence of a recording: by meaning, by its words and by who is speaking."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.flow import Flow, flow_of
from talktree.retrieval.keywords import Keywords, match
from talktree.retrieval.meaning import Meaning
from talktree.retrieval.query import Query
from talktree.transcript.timeline import Span, Timeline, Vectors

_LITERAL_REACH = 100
_CLOSE_WORDS, _WORD_REACH = 3, 150


class Summaries(NamedTuple):
    """The sections of the chapter tree, in order and covering it all, and a vector for the summary of each."""

    spans: Sequence[Span]
    vectors: Vectors


class Person(NamedTuple):
    """A speaker whom a question names."""

    name: str
    speakers: Collection[int]


@dataclass(frozen=True, eq=False)
class Signals:
    timeline: Timeline
    summaries: Summaries
    query: Query
    meaning: Meaning
    people: Sequence[Person]
    allowed: NDArray[np.bool_]
    """The sentences that may be returned."""
    question: str = ""
    """As the reranker and the reader are asked it."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The name of each speaker's label."""

    @cached_property
    def shown(self) -> NDArray[np.bool_]:
        """The sentences that may be read: those that are allowed, and a question that one of them replies to."""
        shown: NDArray[np.bool_] = self.allowed | (self.flow.asks & np.r_[self.allowed[1:], False])
        return shown

    @cached_property
    def fit(self) -> Vectors:
        """How well each sentence matches by itself, in meaning and in words."""
        return self.similarity + self.keywords.weights @ self.keywords.said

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
        return self.meaning.similarity(self.timeline.vectors, self.query.text)

    @cached_property
    def summary_similarity(self) -> Vectors:
        """One for each summary."""
        return self.meaning.similarity(self.summaries.vectors, self.query.topic)

    @cached_property
    def distinctive(self) -> Vectors:
        return standard(self.apart(self.query.topic))

    @cached_property
    def setting_distinctive(self) -> Vectors:
        return standard(self.apart(self.query.setting)) if self.query.setting else self.distinctive

    @cached_property
    def voices(self) -> Vectors:
        """Two rows: 1 where the first person whom the question names is speaking, and 1 where another of them is."""
        theirs = np.zeros((2, len(self.timeline.labels) + 1), np.float32)
        for number, person in enumerate(self.people):
            theirs[min(number, 1), list(person.speakers)] = 1
        return theirs[:, self.timeline.speaker_ids]

    def text(self, span: Span) -> str:
        """What is shown of `span`, with each turn under its speaker's name."""
        sentences = (self.timeline.sentences[number] for number in range(*span) if self.shown[number])
        return " ".join(
            f"{self.names.get(label, label)}: " * bool(label) + " ".join(sentence.text for sentence in turn)
            for label, turn in groupby(sentences, lambda sentence: sentence.speaker or "")
        )

    def coverage(self, span: Span) -> float:
        """The share of the topic's words that `span` has, by how much they tell. Many words may lie further apart."""
        keywords = self.keywords if self.query.discussed == self.query.topic else self.setting_keywords
        offsets, reach = self.timeline.offsets, _WORD_REACH * max(len(keywords.words) - _CLOSE_WORDS, 0)
        own = slice(*np.searchsorted(offsets, [offsets[span.first] - reach, offsets[span.stop] + reach]))
        return float(keywords.weights @ (keywords.counts[:, own] * self.shown[own]).any(axis=1))

    def lacks_literal(self, span: Span) -> bool:
        """Whether the question has a name such as "DevNet 3" that isn't said in `span` or shortly before it."""
        offsets = self.timeline.offsets
        first = int(np.searchsorted(offsets, offsets[span.first] - _LITERAL_REACH))
        rows = zip(self.keywords.words, self.keywords.counts, strict=True)
        return any(word.literal and not row[first : span.stop].any() for word, row in rows)

    def apart(self, text: str) -> Vectors:
        """Each sentence's cosine to `text`, less the part that comes from the subject of the whole recording."""
        vector = self.meaning.vector(text)
        return self.timeline.vectors @ (vector - (vector @ self.flow.centre) * self.flow.centre)


def standard(rows: Vectors) -> Vectors:
    """Each row with a mean of 0 and a standard deviation of 1."""
    count = rows.shape[-1]
    centred = rows - rows.sum(axis=-1, keepdims=True) / count
    scaled: Vectors = centred / np.sqrt((centred * centred).sum(axis=-1, keepdims=True) / count + 1e-8)
    return scaled
