"""Which recordings are worth reading for a question, by the vector index and the keyword index."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from talktree.library.index import Hit
from talktree.library.library import Library
from talktree.retrieval.keywords import Keyword, keywords_of
from talktree.retrieval.meaning import Meaning
from talktree.retrieval.query import topic_of
from talktree.transcript.terms import term_id

_HITS = 40
_RANK_DAMPING = 8
_RANKED_WORDS = 5
_READ_ALL = 12
"""A sweep of no more recordings than this reads them all."""
_TELLING = 0.6
"""A sweep looks up the words that tell at least this share of what the question's best word does."""
_ALIKE = 0.7
"""A sweep takes the rows that are at least this like the question, on the scale of `Meaning`."""
_EVERY_ROW = 10**9
_MOST_NEIGHBOURS = 16_000


class Shortlist:
    """Lasts for one search."""

    def __init__(self, library: Library, recordings: Sequence[str] | None) -> None:
        self._library, self._recordings = library, recordings
        self.ids = library.ids() if recordings is None else list(dict.fromkeys(recordings))
        self.meanings = {name: Meaning(name, embedder) for name, embedder in library.embedders(recordings).items()}

    def likely(self, question: str) -> Iterator[str]:
        """Every recording in scope, the likeliest first. Scores of different indexes don't compare, so ranks do."""
        votes: defaultdict[str, float] = defaultdict(float)
        for ranking in self._rankings(topic_of(question)) if len(self.ids) > 1 else ():
            hits: defaultdict[str, int] = defaultdict(int)
            for rank, id in enumerate(ranking):
                hits[id] += 1
                votes[id] += 1 / (_RANK_DAMPING + rank) / hits[id]
        yield from sorted(votes, key=lambda id: -votes[id])
        yield from (id for id in self.ids if id not in votes)

    def possible(self, question: str) -> list[str]:
        """The recordings in scope that say the telling words of the question anywhere, or say anything like it."""
        if len(self.ids) <= _READ_ALL:
            return self.ids
        topic = topic_of(question)
        found = {id for name in self.meanings for id in self._alike(name, topic)}
        for words in filter(None, self._keywords(topic)):
            telling = (word for word in words if word.weight >= _TELLING * words[0].weight)
            found |= set.intersection(*(set(self._saying([word], _EVERY_ROW)) for word in telling))
        return [id for id in self.ids if id in found]

    def _rankings(self, topic: str) -> Iterator[list[str]]:
        for name in self.meanings:
            yield [hit.recording for hit in self._nearest(name, topic, _HITS)]
        yield self._saying([word for words in self._keywords(topic) for word in words[:_RANKED_WORDS]], _HITS)

    def _alike(self, embedder: str, topic: str) -> set[str]:
        """Asks the index for ever more rows, until they are no longer like the question."""
        limit = 250
        while True:
            hits = self._nearest(embedder, topic, limit)
            alike = self.meanings[embedder].scaled(np.array([hit.similarity for hit in hits], np.float32)) >= _ALIKE
            if len(hits) < limit or not alike.all():
                return {hit.recording for hit in hits[: max(alike.sum(), _HITS)]}
            if (limit := limit * 4) > _MOST_NEIGHBOURS:
                return set(self.ids)

    def _nearest(self, embedder: str, topic: str, limit: int) -> list[Hit]:
        return self._library.index.query(embedder, self.meanings[embedder].vector(topic), self._recordings, limit)

    def _keywords(self, topic: str) -> list[tuple[Keyword, ...]]:
        return [keywords_of(topic, language) for language in self._library.languages(self._recordings)]

    def _saying(self, words: Sequence[Keyword], limit: int) -> list[str]:
        terms = {term_id(term) for word in words for term in word.terms}
        return [id for id, _, _ in self._library.keyword_hits(terms, self._recordings, limit)]
