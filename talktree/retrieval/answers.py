"""From windows to an answer: the reranker orders them, and the reader judges whether the best ones answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from talktree.models.answering import load_reader, load_reranker
from talktree.retrieval.quotes import quote_in, short_answer
from talktree.retrieval.signals import Signals
from talktree.retrieval.windows import Window
from talktree.transcript.timeline import Place

RERANKED = 20
_FIRST_WEIGHT, _READER_WEIGHT = 3.0, 2.0
"""What the first ranking and the reader's odds count for beside the reranker's score."""
_ROUNDS = (slice(0, 2), slice(2, 4), slice(4, 6))
"""The reader takes windows two at a time, until it is sure of one."""
_SURE = 1.2
_UNRELATED = 0.6
"""A window that the first ranking scores lower isn't read, and isn't shown as the closest."""
_MATCH_WEIGHT, _COVERAGE_WEIGHT = 0.1, 3.0
_FACT_BAR, _TOPIC_BAR, _UNREAD_BAR = -0.75, 1.6, -4.0
_MISSING_NAME = 4.0
"""What it takes from a window's odds to lack a version, a numbered name or a symbol that the question has."""
_SHORT_BAR = 1.5
_NEARLY = 3.0
_FURTHER = 10.0
"""How far behind the best a further quote may rank."""
_GOING_ON = 200
_REPEATS = 0.85
_MOST_FOR_FACT, _MOST_FOR_TOPIC = 3, 5


@dataclass(eq=False)
class Candidate:
    recording: str
    signals: Signals
    window: Window
    match: float = 0.0
    """The reranker's score."""
    reading: float | None = None
    """The reader's log odds, once it has read the window."""
    answer: str = ""

    @cached_property
    def text(self) -> str:
        return self.signals.text(self.window.span)

    @cached_property
    def lacks_name(self) -> bool:
        return self.signals.lacks_literal(self.window.span)

    @property
    def rank(self) -> float:
        read = _READER_WEIGHT * (self.reading or 0)
        return self.match + _FIRST_WEIGHT * self.window.score + read - _MISSING_NAME * self.lacks_name

    @property
    def odds(self) -> float:
        """Above 0, it answers."""
        if self.reading is None:
            odds = self.match + 2 * self.window.score - _UNREAD_BAR
        elif self.signals.query.broad:
            words = _COVERAGE_WEIGHT * self.signals.coverage(self.window.span)
            odds = self.reading + _MATCH_WEIGHT * self.match + words - _TOPIC_BAR
        else:
            odds = self.reading + _MATCH_WEIGHT * self.match - _FACT_BAR
        return odds - _MISSING_NAME * self.lacks_name

    @property
    def unread(self) -> bool:
        """Whether the reader could read it, and hasn't."""
        return self.reading is None and self.signals.timeline.language == "en"


class Outcome(NamedTuple):
    """Answered, if `found`. Otherwise the quotes are the closest passages, and with none there is nothing near."""

    found: bool
    quotes: Sequence[Place] = ()
    short: str = ""
    """The answer in a few words, as they stand in the first quote."""


def answer(candidates: Sequence[Candidate], *, strict: bool = False) -> Outcome:
    """With `strict`, only a sure answer counts."""
    ranked = rerank(candidates)
    for round in _ROUNDS:
        read(ranked[round])
        if any(not each.unread and each.odds > _SURE for each in ranked[: round.stop]):
            break
    answering = sorted(
        (each for each in ranked if not each.unread and each.odds > _SURE * strict), key=lambda each: -each.rank
    )
    if not answering:
        return Outcome(False, quotes_of(ranked, _MOST_FOR_FACT))
    best = answering[0]
    # Windows that weren't read may follow the answer, where the reranker likes them nearly as much.
    unread = [each for each in ranked if each.unread and not each.lacks_name and each.match > best.match - _NEARLY]
    further = [each for each in answering if each.rank > best.rank - _FURTHER]
    quotes = quotes_of([*further, *unread], _MOST_FOR_TOPIC if best.signals.query.broad else _MOST_FOR_FACT)
    sure = best.odds > _SHORT_BAR
    return Outcome(True, quotes, short_answer(best.signals, quotes[0].span, best.answer) if sure else "")


def further(candidates: Sequence[Candidate], seen: Sequence[Place], count: int) -> list[Place]:
    """More on a topic, after the quotes in `seen`: from windows that name it, or that go on from those quotes."""

    def belongs(each: Candidate) -> bool:
        offsets, span = each.signals.timeline.offsets, each.window.span
        gaps = (abs(offsets[span.first] - offsets[other.first]) for id, other in seen if id == each.recording)
        return each.signals.coverage(span) > 0.5 or any(gap < _GOING_ON for gap in gaps)

    ordered = list(filter(belongs, related(candidates)))
    return [place for place in quotes_of(ordered, RERANKED) if not any(map(place.overlaps, seen))][:count]


def related(candidates: Sequence[Candidate]) -> list[Candidate]:
    """In the order of the first ranking, less those that have nothing to do with the question."""
    return sorted((each for each in candidates if each.window.score > _UNRELATED), key=lambda each: -each.window.score)


def rerank(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best of the first ranking, in the reranker's order."""
    chosen = related(candidates)[:RERANKED]
    for signals, group in _by_recording(chosen):
        scores = load_reranker(signals.timeline.language).scores(signals.question, [each.text for each in group])
        for each, score in zip(group, scores, strict=True):
            each.match = score
    return sorted(chosen, key=lambda each: -each.rank)


def read(candidates: Sequence[Candidate]) -> None:
    for signals, group in _by_recording([each for each in candidates if each.unread]):
        if signals.query.broad:
            cases = [(f"Do they mention {signals.query.topic}?", each.text) for each in group]
            for each, odds in zip(group, load_reader().affirms(cases), strict=True):
                each.reading = odds
        else:
            replies = load_reader().read(signals.question, [each.text for each in group])
            for each, reply in zip(group, replies, strict=True):
                each.reading, each.answer = reply


def _by_recording(candidates: Sequence[Candidate]) -> list[tuple[Signals, list[Candidate]]]:
    ordered = sorted(candidates, key=lambda each: each.recording)
    return [(signals, list(group)) for signals, group in groupby(ordered, lambda each: each.signals)]


def quotes_of(candidates: Sequence[Candidate], most: int) -> list[Place]:
    """One from each window in turn, less those that repeat an earlier one."""
    quotes: list[Place] = []
    for each in candidates:
        if len(quotes) == most:
            break
        place = Place(each.recording, quote_in(each.signals, each.window.span, each.answer))
        timeline = each.signals.timeline
        others = [other.span for other in quotes if other.recording == place.recording]
        repeats = (
            span.overlaps(place.span) or timeline.vector(span) @ timeline.vector(place.span) > _REPEATS
            for span in others
        )
        if not any(repeats):
            quotes.append(place)
    return quotes
