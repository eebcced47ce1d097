"""Search one recording or many: the indexes name the likely ones, and each of those is read sentence by sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.library.library import Library
from talktree.library.loaded import Loaded
from talktree.library.shortlist import Shortlist
from talktree.retrieval.passages import best_passages
from talktree.retrieval.query import Query, parse, without_names
from talktree.retrieval.keywords import keywords_of
from talktree.library.parts import LEVELS, IndexRows
from talktree.retrieval.reading import Reading, best_quotes, standing
from talktree.retrieval.signals import Person, Signals, Summaries
from talktree.speakers.lookup import mentions
from talktree.transcript.timeline import Span, Timeline

_READ = 6
"""How many recordings one search reads."""
_SUMMARIES = 6


class Focus(NamedTuple):
    """Only these speakers' sentences, and only this stretch."""

    speakers: frozenset[int] | None = None
    span: Span | None = None


@dataclass(frozen=True)
class Scope:
    recordings: tuple[str, ...] | None
    """None is the whole library."""
    focus: Mapping[str, Focus] = field(default_factory=dict)


class Match(NamedTuple):
    recording: str
    span: Span
    score: float


class Findings(NamedTuple):
    """Each list is best first. When nothing is `found`, they hold what comes closest."""

    passages: list[Match]
    quotes: list[Match]
    summaries: list[Match]
    found: bool


def search(library: Library, query: str, scope: Scope, words: int = 1000) -> Findings:
    shortlist = Shortlist(library, scope.recordings)
    readings: dict[str, Reading] = {}
    for id in shortlist.likely(query):
        if reading := _read(library.load(id), query, scope, shortlist):
            readings[id] = reading
        if len(readings) == _READ:
            break
    return _findings(readings, words)


def sweep(library: Library, query: str, scope: Scope, words: int = 300) -> list[Findings]:
    """The findings of each recording in scope that discusses `query`, best first."""
    shortlist = Shortlist(library, scope.recordings)
    found = []
    for id in shortlist.possible(query):
        reading = _read(library.load(id), query, scope, shortlist)
        if reading and reading.odds > 0:
            found.append((reading.odds, _findings({id: reading}, words)))
    return [findings for _, findings in sorted(found, key=lambda pair: -pair[0])]


def _read(loaded: Loaded, question: str, scope: Scope, shortlist: Shortlist) -> Reading | None:
    allowed = _allowed(loaded, scope.focus.get(loaded.id, Focus()))
    if not allowed.any():
        return None
    query, people = understand(question, loaded.timeline, loaded.names)
    summaries = summaries_in(loaded.rows)
    return Reading(Signals(loaded.timeline, summaries, query, shortlist.meanings[loaded.embedder], people, allowed))


def summaries_in(rows: IndexRows) -> Summaries:
    chosen = rows.places[:, 0] == LEVELS.index("summary")
    return Summaries([Span(*span) for span in rows.places[chosen, 1:].tolist()], rows.vectors[chosen])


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


def _allowed(loaded: Loaded, focus: Focus) -> NDArray[np.bool_]:
    allowed = np.zeros(len(loaded.timeline), bool)
    allowed[slice(*(focus.span or loaded.timeline.whole))] = True
    if focus.speakers is not None:
        allowed &= np.isin(loaded.timeline.speaker_ids, list(focus.speakers))
    return allowed


def _findings(by_id: Mapping[str, Reading], words: int) -> Findings:
    if not by_id:
        return Findings([], [], [], found=False)
    ids, readings = list(by_id), list(by_id.values())
    standings = standing(readings)
    summaries = [
        (number, span, similarity)
        for number, reading in enumerate(readings)
        for span, similarity in reading.summaries
        if reading.signals.allowed[span.first : span.stop].all()
    ]

    def matches(found: Sequence[tuple[int, Span, float]]) -> list[Match]:
        return [Match(ids[number], span, score) for number, span, score in found]

    return Findings(
        matches(best_passages(readings, standings, words)),
        matches(best_quotes(readings, standings)),
        matches(sorted(summaries, key=lambda summary: -summary[2])[:_SUMMARIES]),
        found=any(reading.odds > 0 for reading in readings),
    )
