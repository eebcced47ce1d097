"""Search one recording or many. The indexes name passages, and the sentences in and around those are ranked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.library.candidates import Candidates
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.parts import LEVELS, IndexRows
from talktree.retrieval import answers
from talktree.retrieval.answers import Candidate, Outcome
from talktree.retrieval.keywords import keywords_of, literal_sentences
from talktree.retrieval.meaning import Meaning
from talktree.retrieval.passages import best_passages
from talktree.retrieval.query import Query, parse, topic_of, without_names
from talktree.retrieval.signals import Person, Signals, Summaries
from talktree.retrieval.topics import topic_chances
from talktree.retrieval.windows import Window, best_windows, sentence_priorities
from talktree.speakers.lookup import mentions
from talktree.transcript.timeline import Place, Span, Timeline, Vectors

_RECORDINGS = 5
"""How many recordings one search reads."""
_HITS, _WORDS_A_HIT = 30, 100
"""How many passages each index gives for a recording, and one more for so many words that are asked for."""
_AROUND = 250
"""A passage brings in so many words on either side, where the reply or the rest of the discussion may be."""
_RANK_COST = 0.1
"""What each place further down the indexes' ranking takes from the scores of a recording's windows."""
_BEHIND = 6.0
"""Turns the gap between two recordings' best windows into one between their sentences' priorities."""
_MOST_SUMMARIES = 6
_LIKELY = 3
_ALWAYS, _GOOD = 1000, 1.2
"""A chat model gets so many words, and beyond them the passages with a window that scores within this of the best."""


class Focus(NamedTuple):
    """Only these speakers' sentences, and only this stretch."""

    speakers: frozenset[int] | None = None
    span: Span | None = None

    def mask(self, timeline: Timeline) -> NDArray[np.bool_]:
        allowed = np.zeros(len(timeline), bool)
        allowed[slice(*(self.span or timeline.whole))] = True
        if self.speakers is not None:
            allowed &= np.isin(timeline.speaker_ids, list(self.speakers))
        return allowed


@dataclass(frozen=True)
class Scope:
    recordings: tuple[str, ...] | None
    """None is the whole library."""
    focus: Mapping[str, Focus] = field(default_factory=dict)


class _Ranked(NamedTuple):
    id: str
    signals: Signals
    stretch: Vectors
    windows: list[Window]


@dataclass(frozen=True)
class Search:
    """One question in one scope. `passages` takes milliseconds, and `answer` runs the reranker and the reader."""

    ranked: list[_Ranked]
    words: int

    @cached_property
    def passages(self) -> list[Place]:
        """Best first, of at most `words` words in all."""
        if not self.ranked:
            return []
        timelines = [each.signals.timeline for each in self.ranked]
        priorities = [
            sentence_priorities(signals, stretch, windows) + _BEHIND * windows[0].score
            for _, signals, stretch, windows in self.ranked
        ]
        return [Place(self.ranked[at].id, span) for at, span, _ in best_passages(timelines, priorities, self.words)]

    @property
    def summaries(self) -> list[Place]:
        """The sections whose summaries are most like the question."""
        rated = [
            (score, Place(id, span))
            for id, signals, _, _ in self.ranked
            for span, score in zip(signals.summaries.spans, signals.summary_similarity.tolist(), strict=True)
            if signals.allowed[span.first : span.stop].all()
        ]
        return [place for _, place in sorted(rated, reverse=True)[:_MOST_SUMMARIES]]

    @property
    def candidates(self) -> list[Candidate]:
        return [Candidate(id, signals, window) for id, signals, _, windows in self.ranked for window in windows]

    @property
    def likely_quotes(self) -> list[Place]:
        """By the first ranking alone, to show while the models work."""
        return answers.quotes_of(answers.related(self.candidates), _LIKELY)

    def further_quotes(self, seen: Sequence[Place], count: int) -> list[Place]:
        """The best that haven't been `seen`, and that lie in the discussion of those or name its topic."""
        return answers.further(self.candidates, seen, count)

    def passages_with(self, quotes: Sequence[Place]) -> list[Place]:
        """`passages`, led by those that hold `quotes`. Beyond the first 1,000 words, only the good ones."""
        best = answers.related(self.candidates)
        good = [
            Place(each.recording, each.window.span) for each in best if each.window.score > best[0].window.score - _GOOD
        ]
        timelines = {each.id: each.signals.timeline for each in self.ranked}
        totals = accumulate(timelines[id].size(span) for id, span in self.passages)
        kept = [
            p for p, words in zip(self.passages, totals, strict=True) if words <= _ALWAYS or any(map(p.overlaps, good))
        ]
        leading = [next((passage for passage in self.passages if passage.overlaps(quote)), quote) for quote in quotes]
        return list(dict.fromkeys([*leading, *kept]))

    def answer(self) -> Outcome:
        return answers.answer(self.candidates)


def search(library: Library, question: str, scope: Scope, words: int = 1000) -> Search:
    candidates = Candidates(library, scope.recordings, topic_of(question))
    chosen = [library.load(id) for id in candidates.recordings()[:_RECORDINGS]]
    # The indexes don't know speakers or times, so with a focus they must give all that they have.
    limit = sum(len(each.rows.places) if each.id in scope.focus else _HITS + words // _WORDS_A_HIT for each in chosen)
    hits = candidates.passages([each.id for each in chosen], limit) if chosen else []
    ranked = []
    for rank, loaded in enumerate(chosen):
        near = _around(loaded.timeline, [span for id, span in hits if id == loaded.id])
        near[literal_sentences(loaded.timeline, question)] = True  # Older libraries have no symbols in their index.
        if (allowed := near & scope.focus.get(loaded.id, Focus()).mask(loaded.timeline)).any():
            signals = signals_of(loaded, question, candidates.meanings[loaded.embedder], allowed)
            stretch = topic_chances(signals)
            windows = best_windows(signals, stretch, answers.RERANKED)
            windows = [Window(span, score - _RANK_COST * rank) for span, score in windows]
            ranked.append(_Ranked(loaded.id, signals, stretch, windows))
    return Search(ranked, words)


def anonymous(library: Library, question: str, scope: Scope) -> str:
    """The question with "they" in place of the names of speakers."""
    entries = library.entries(scope.recordings)
    named = mentions(question, sorted({name for entry in entries for name in entry.roster.known}))
    return without_names(question, [(mention.start, mention.end) for mention in named], entries[0].language)


def signals_of(loaded: LoadedRecording, question: str, meaning: Meaning, allowed: NDArray[np.bool_]) -> Signals:
    query, people = understand(question, loaded.timeline, loaded.names)
    asked = query.text if query.broad else parse(question).as_question
    return Signals(loaded.timeline, summaries_in(loaded.rows), query, meaning, people, allowed, asked, loaded.names)


def understand(question: str, timeline: Timeline, names: Mapping[str, str]) -> tuple[Query, list[Person]]:
    """A question as it bears on one recording, and the speakers whom it names by their labels or their `names`."""
    known = [{label, names.get(label, label)} for label in timeline.labels]
    named = mentions(question, sorted(set().union(*known)))
    people = [
        Person(mention.names[0], [number for number, own in enumerate(known) if own.intersection(mention.names)])
        for mention in named
    ]
    query = parse(without_names(question, [(mention.start, mention.end) for mention in named], timeline.language))
    if people and not keywords_of(query.text, timeline.language):  # "Who is Ann?" is about the name.
        return parse(question), people
    return query, people


def summaries_in(rows: IndexRows) -> Summaries:
    chosen = rows.places[:, 0] == LEVELS.index("summary")
    return Summaries([Span(*span) for span in rows.places[chosen, 1:].tolist()], rows.vectors[chosen])


def _around(timeline: Timeline, spans: list[Span]) -> NDArray[np.bool_]:
    near, offsets = np.zeros(len(timeline), bool), timeline.offsets
    for span in spans:
        start, end = offsets.take(span, mode="clip")  # The recording may have been edited since the index was asked.
        near[slice(*np.searchsorted(offsets, [start - _AROUND, end + _AROUND]))] = True
    return near
