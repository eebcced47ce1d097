"""Which recordings discuss a topic, and where each does so most."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from talktree.language.questions import ALTERNATIVE
from talktree.library.candidates import Candidates
from talktree.library.library import Library
from talktree.library.search import Focus, Scope, search, signals_of
from talktree.retrieval.answers import answer
from talktree.retrieval.mentions import discussion
from talktree.transcript.timeline import Place, Span

_SCANNED = 12
"""So few recordings are all scanned, which also finds a word that is spelled or spaced in another way."""
_READ = 4
"""How many recordings that never name the topic, but come close in meaning, go to the reader."""
_FIRST = 5
_QUOTES = 3
_MOST_ALTERNATIVES = 12
_PASSAGE = (-60, 160)
"""The words before and after a quote that a chat model reads with it."""


class Found(NamedTuple):
    recording: str
    mentions: int
    """0 where it is discussed in other words."""
    weight: float
    """How much it is discussed."""
    quotes: list[Place]
    passage: Place
    """The talk around the first quote."""

    @property
    def in_passing(self) -> bool:
        return self.mentions == 1

    def joined(self, other: "Found") -> "Found":
        """With what the same recording has on another of the topics."""
        more, less = sorted([self, other], key=lambda each: -each.weight)
        quotes = [*more.quotes, *(quote for quote in less.quotes if not any(map(quote.overlaps, more.quotes)))]
        return more._replace(mentions=more.mentions + less.mentions, weight=more.weight + less.weight, quotes=quotes)


def sweep(library: Library, topic: str, scope: Scope, early: Callable[[list[Found]], None]) -> list[Found]:
    """Those that discuss it most come first. `early` is given the first few while the rest are looked at."""
    found: dict[str, Found] = {}
    for each in chain.from_iterable(_discussing(library, one, scope) for one in _alternatives(topic)):
        earlier = found.get(each.recording)
        found[each.recording] = each.joined(earlier) if earlier else each
        if not earlier and len(found) == _FIRST:
            early(sorted(found.values(), key=lambda each: -each.weight))
    return sorted(found.values(), key=lambda each: -each.weight)


def _alternatives(topic: str) -> list[str]:
    """A list, such as "AI, LLMs or Copilot", stands for any of its topics."""
    return [one for one in ALTERNATIVE.split(topic) if one.strip()][:_MOST_ALTERNATIVES]


def _discussing(library: Library, topic: str, scope: Scope) -> Iterator[Found]:
    def found(id: str, mentions: int, weight: float, quotes: Sequence[Span]) -> Found:
        timeline, (first, stop) = library.load(id).timeline, quotes[0]
        span = scope.focus.get(id, Focus()).span or timeline.whole
        edges = np.searchsorted(timeline.offsets, timeline.offsets[[first, stop]] + _PASSAGE).clip(*span)
        return Found(id, mentions, weight, [Place(id, quote) for quote in quotes], Place(id, Span(*edges.tolist())))

    question = f"What was said about {topic}?"
    candidates, entries = Candidates(library, scope.recordings, topic), library.entries(scope.recordings)
    naming, alike, named = candidates.naming(), candidates.alike(), set()
    for id in dict.fromkeys([*naming, *alike, *(entry.id for entry in entries if len(entries) <= _SCANNED)]):
        loaded = library.load(id)
        allowed = scope.focus.get(id, Focus()).mask(loaded.timeline)
        signals = signals_of(loaded, question, candidates.meanings[loaded.embedder], allowed)
        if talk := discussion(signals, _QUOTES):
            named.add(id)
            yield found(id, talk.mentions, talk.density + talk.mentions / 2, talk.quotes)
    for id in [id for id in alike if id not in named][:_READ]:
        narrowed = Scope((id,), {id: scope.focus[id]} if id in scope.focus else {})
        outcome = answer(search(library, question, narrowed).candidates[:2], strict=True)
        if outcome.found:
            yield found(id, 0, 1, [span for _, span in outcome.quotes])
