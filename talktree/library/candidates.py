"""The passages that are worth reading for a question, by Chroma and by BM25. Every search starts here."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from talktree.library.index import Hit
from talktree.library.library import Library
from talktree.retrieval.keywords import Keyword, keywords_of
from talktree.retrieval.meaning import Meaning
from talktree.transcript.terms import term_id
from talktree.transcript.timeline import Place

_VOTING = 40
_RANK_DAMPING = 8
_RANKED_WORDS = 6
_TELLING = 0.6
"""A sweep looks up the words that tell at least this share of what the question's best word does."""
_ALIKE = 0.6
"""A sweep takes the rows that are at least this like the question, on the scale of `Meaning`."""
_EVERY_ROW = 10**9


class Candidates:
    """Lasts for one search."""

    def __init__(self, library: Library, recordings: Sequence[str] | None, topic: str) -> None:
        self._library, self._recordings, self._topic = library, recordings, topic
        self.meanings = {name: Meaning(name, embedder) for name, embedder in library.embedders(recordings).items()}

    def recordings(self) -> list[str]:
        """Those with a likely passage, the likeliest first. Scores of different indexes don't compare, so ranks do."""
        if len(entries := self._library.entries(self._recordings)) == 1:
            return [entries[0].id]
        votes: defaultdict[str, float] = defaultdict(float)
        for ranking in self._rankings(self._recordings, _VOTING):
            hits: Counter[str] = Counter()
            for rank, (id, _) in enumerate(ranking):
                hits[id] += 1
                votes[id] += 1 / (_RANK_DAMPING + rank) / hits[id]
        return sorted(votes, key=lambda id: -votes[id])

    def passages(self, recordings: Sequence[str], limit: int) -> list[Place]:
        """The best `limit` passages of these recordings by each index."""
        return [place for ranking in self._rankings(recordings, limit, wholes=False) for place in ranking]

    def naming(self) -> list[str]:
        """The recordings that say all of the topic's telling words, those with the most such passages first."""
        counts: Counter[str] = Counter()
        for words in filter(None, self._keywords(self._recordings)):
            telling = [word for word in words if word.weight >= _TELLING * words[0].weight]
            found = [set(self._saying([word], self._recordings, _EVERY_ROW)) for word in telling]
            counts.update(set.intersection(*({id for id, _ in places} for places in found)))
            counts.update(id for id, _ in set.intersection(*found))
        return sorted(counts, key=lambda id: (-counts[id], id))

    def alike(self) -> list[str]:
        """The recordings with a passage that is much like the topic, whatever its words."""
        ids: list[str] = []
        for name, meaning in self.meanings.items():
            hits = self._nearest(name, self._recordings, _VOTING)
            likeness = meaning.scaled(np.array([hit.similarity for hit in hits], np.float32))
            ids += [hit.recording for hit, alike in zip(hits, likeness >= _ALIKE, strict=True) if alike]
        return list(dict.fromkeys(ids))

    def _rankings(self, recordings: Sequence[str] | None, limit: int, *, wholes: bool = True) -> Iterator[list[Place]]:
        for name in self.meanings:
            hits = self._nearest(name, recordings, limit)
            yield [Place(hit.recording, hit.span) for hit in hits if wholes or hit.level != "whole"]
        words = [word for words in self._keywords(recordings) for word in words[:_RANKED_WORDS]]
        yield self._saying(words, recordings, limit)

    def _nearest(self, embedder: str, recordings: Sequence[str] | None, limit: int) -> list[Hit]:
        return self._library.index.query(embedder, self.meanings[embedder].vector(self._topic), recordings, limit)

    def _keywords(self, recordings: Sequence[str] | None) -> list[tuple[Keyword, ...]]:
        return [keywords_of(self._topic, language) for language in self._library.languages(recordings)]

    def _saying(self, words: Sequence[Keyword], recordings: Sequence[str] | None, limit: int) -> list[Place]:
        terms = {term_id(term) for word in words for term in word.terms}
        return [Place(id, span) for id, span, _ in self._library.keyword_hits(terms, recordings, limit)]
