"""Which recordings are worth reading for a question, by the vector index and the keyword index."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from talktree.library.index import Hit
from talktree.library.library import Library
from talktree.library.loaded import Loaded
from talktree.retrieval.keywords import keywords_of
from talktree.retrieval.meaning import Meaning
from talktree.retrieval.query import Query, parse
from talktree.transcript.terms import term_id
from talktree.transcript.timeline import Span

_HITS = 60
_HITS_IN_ONE = 24
_RANK_DAMPING = 5


class Shortlist:
    """Lasts for one search."""

    def __init__(self, library: Library, recordings: Sequence[str] | None) -> None:
        self._library, self._recordings = library, recordings
        self._ids = library.ids() if recordings is None else list(dict.fromkeys(recordings))
        self.meanings = {name: Meaning(name, embedder) for name, embedder in library.embedders(recordings).items()}
        self._hits: list[Hit] | None = None

    def likely(self, question: str) -> list[str]:
        """Every recording in scope, the likeliest first. Scores of different indexes don't compare, so ranks do."""
        if len(self._ids) <= 1:
            return self._ids
        query = parse(question)
        nearest = [self._nearest(name, query.text, _HITS) for name in self.meanings]
        self._hits = [hit for hits in nearest for hit in hits]
        rankings = [[hit.recording for hit in hits] for hits in nearest]
        rankings.append([id for id, _, _ in self._library.keyword_hits(self._terms(query), self._recordings, _HITS)])
        votes: defaultdict[str, float] = defaultdict(float)
        for ranking in rankings:
            for rank, id in enumerate(dict.fromkeys(ranking)):
                votes[id] += 1 / (_RANK_DAMPING + rank)
        return sorted(self._ids, key=lambda id: -votes[id])

    def possible(self, question: str) -> list[str]:
        self._hits = []
        return self._ids

    def summaries(self, loaded: Loaded, query: Query) -> list[tuple[Span, float]]:
        """The summaries of a recording that are like the question, with their similarities."""
        hits = self._nearest(loaded.embedder, query.topic, _HITS_IN_ONE) if self._hits is None else self._hits
        hits = [hit for hit in hits if hit.recording == loaded.id and hit.level != "passage"]
        similarities = self.meanings[loaded.embedder].scaled(np.array([hit.similarity for hit in hits], np.float32))
        return list(zip((hit.span for hit in hits), similarities.tolist(), strict=True))

    def _nearest(self, embedder: str, text: str, limit: int) -> list[Hit]:
        return self._library.index.query(embedder, self.meanings[embedder].vector(text), self._recordings, limit)

    def _terms(self, query: Query) -> Iterable[int]:
        languages = self._library.languages(self._recordings)
        return {term_id(t) for language in languages for word in keywords_of(query.text, language) for t in word.terms}
