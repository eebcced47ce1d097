"""Search one recording or many: the indexes name the likely ones, and each of those is read sentence by sentence."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.library.library import Library
from talktree.library.parts import LEVELS, IndexRows
from talktree.library.shortlist import Shortlist
from talktree.retrieval.keywords import keywords_of
from talktree.retrieval.passages import best_passages
from talktree.retrieval.query import Query, parse, without_names
from talktree.retrieval.reading import Reading
from talktree.retrieval.signals import Person, Signals, Summaries
from talktree.speakers.lookup import mentions
from talktree.transcript.timeline import Span, Timeline

_READ = 5
"""How many recordings one search reads."""
_KEPT = 3
_RANK_COST = 0.5
"""What each place further down the shortlist takes from a recording's odds."""
_RIVAL, _OUTSIDER = 1.0, 4.0
"""How far behind the best a recording may be and still be quoted, or still give passages."""
_UNSAID = 4.0
"""How much surer a sweep must be of a recording that lacks one of the topic's words."""
_MOST_QUOTES = 5
_MOST_SUMMARIES = 6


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


class _Rated(NamedTuple):
    id: str
    reading: Reading
    behind: float
    """How far its odds lie behind those of the recording that answers best."""


def search(library: Library, query: str, scope: Scope, words: int = 1000) -> Findings:
    shortlist = Shortlist(library, scope.recordings)
    readings = dict(islice(_readings(library, shortlist.likely(query), query, scope, shortlist), _READ))
    if not readings:
        return Findings([], [], [], found=False)
    odds = {id: reading.odds - _RANK_COST * rank for rank, (id, reading) in enumerate(readings.items())}
    rated = sorted((_Rated(id, readings[id], max(odds.values()) - odds[id]) for id in odds), key=lambda r: r.behind)
    return _findings([each for each in rated[:_KEPT] if each.behind < _OUTSIDER], words, _bar(len(shortlist.ids)))


def sweep(library: Library, query: str, scope: Scope, words: int = 300) -> list[Findings]:
    """The findings of each recording in scope that discusses `query`, best first."""
    shortlist = Shortlist(library, scope.recordings)
    bar = _bar(len(shortlist.ids))
    found = [
        (reading.odds, _findings([_Rated(id, reading, 0)], words, bar))
        for id, reading in _readings(library, shortlist.possible(query), query, scope, shortlist)
        if reading.answers(bar + _UNSAID * reading.lacks_a_word)
    ]
    return [findings for _, findings in sorted(found, key=lambda pair: -pair[0])]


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


def _bar(recordings: int) -> float:
    """The odds that an answer needs. The more recordings, the likelier that one of them seems to answer by chance."""
    return min(0.5 * math.log(max(recordings, 1)), 2.0)


def _readings(
    library: Library, ids: Iterable[str], question: str, scope: Scope, shortlist: Shortlist
) -> Iterator[tuple[str, Reading]]:
    for id in ids:
        loaded = library.load(id)
        allowed = _allowed(loaded.timeline, scope.focus.get(id, Focus()))
        if allowed.any():
            query, people = understand(question, loaded.timeline, loaded.names)
            meaning = shortlist.meanings[loaded.embedder]
            yield id, Reading(Signals(loaded.timeline, summaries_in(loaded.rows), query, meaning, people, allowed))


def _allowed(timeline: Timeline, focus: Focus) -> NDArray[np.bool_]:
    allowed = np.zeros(len(timeline), bool)
    allowed[slice(*(focus.span or timeline.whole))] = True
    if focus.speakers is not None:
        allowed &= np.isin(timeline.speaker_ids, list(focus.speakers))
    return allowed


def _findings(rated: list[_Rated], words: int, bar: float) -> Findings:
    timelines = [each.reading.signals.timeline for each in rated]
    passages = best_passages(timelines, [each.reading.scores - each.behind for each in rated], words)
    answering = [each for each in rated if each.reading.answers(bar)]
    quoted = [each for each in answering if each.behind < answering[0].behind + _RIVAL] or rated[:1]
    quotes = [
        Match(id, span, score - reading.quotes[0][1] - behind)
        for id, reading, behind in quoted
        for span, score in reading.quotes
    ]
    summaries = [Match(id, span, score - behind) for id, reading, behind in rated for span, score in reading.summaries]
    return Findings(
        [Match(rated[number].id, span, score) for number, span, score in passages],
        sorted(quotes, key=lambda match: -match.score)[:_MOST_QUOTES],
        sorted(summaries, key=lambda match: -match.score)[:_MOST_SUMMARIES],
        found=bool(answering),
    )
