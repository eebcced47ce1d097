"""From windows to an answer: the reranker orders them, and the reader judges whether the best ones answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from talktree.models.answering import load_reader, load_reranker
from talktree.retrieval.quotes import quotes_in, short_answer, stands_in
from talktree.retrieval.short_answers import is_addressed, is_beyond_doubt
from talktree.retrieval.signals import Signals
from talktree.retrieval.windows import Window
from talktree.transcript.timeline import Place

RERANKED = 20
_FIRST_WEIGHT, _READER_WEIGHT = 3.0, 1.5
"""What the first ranking and the reader's odds count for beside the reranker's score."""
_ROUNDS = (slice(0, 2), slice(2, 4), slice(4, 6), slice(6, 8))
"""The reader takes windows two at a time, until it is sure of one."""
_SURE = 1.6
_UNRELATED = 0.6
"""A window that the first ranking scores lower isn't read, and isn't shown as the closest."""
_MATCH_WEIGHT, _COVERAGE_WEIGHT, _UNREAD_WEIGHT = 0.1, 3.0, 4.0
"""In a window's odds: the reranker's score, a topic's words, and the first ranking in a language with no reader."""
_FACT_BAR, _TOPIC_BAR, _UNREAD_BAR = -0.85, 1.5, 0.7
"""What those sums must reach. All of the weights and bars were chosen on the tuning questions of the benchmark."""
_MISSING_NAME = 4.0
"""What it takes from a window's odds to lack a version, a numbered name or a symbol that the question has."""
_SHORT_BAR, _CERTAIN = 3.5, 3.0
"""The odds from which the short answer is given, and from which fewer further quotes are."""
_FURTHER = 14.0
"""How far behind the best a further quote may rank."""
_GOING_ON = 200
"""In words."""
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
        read = _READER_WEIGHT * ((self.reading or 0) + stands_in(self.signals, self.window.span, self.answer))
        return self.match + _FIRST_WEIGHT * self.window.score + read - _MISSING_NAME * self.lacks_name

    @property
    def odds(self) -> float:
        """Above 0, it answers."""
        if self.reading is None:
            odds = self.match + _UNREAD_WEIGHT * self.window.score - _UNREAD_BAR
        elif self.signals.query.broad:
            words = _COVERAGE_WEIGHT * self.signals.coverage(self.window.span)
            odds = self.reading + _MATCH_WEIGHT * self.match + words - _TOPIC_BAR
        else:
            odds = self.reading + _MATCH_WEIGHT * self.match - _FACT_BAR
        return odds - _MISSING_NAME * self.lacks_name

    @property
    def is_certain(self) -> bool:
        """Whether the reader has given an answer, and has next to no doubt."""
        return bool(self.answer) and self.odds > _CERTAIN

    @property
    def unread(self) -> bool:
        """Whether the reader could read it, and hasn't."""
        return self.reading is None and self.signals.timeline.language == "en"


class Outcome(NamedTuple):
    """Answered, if `found`. Otherwise the quotes are the closest passages, and with none there is nothing near."""

    found: bool
    quotes: Sequence[Place] = ()
    short: str = ""
    """The answer in a few words, if it is beyond doubt."""
    marked: str = ""
    """The words of the first quote that the reader took for the answer."""


def answer(candidates: Sequence[Candidate], *, strict: bool = False) -> Outcome:
    """With `strict`, only a sure answer counts."""
    ranked = rerank(candidates)
    for batch in _ROUNDS:
        read(ranked[batch])
        if any(not each.unread and each.odds > _SURE for each in ranked[: batch.stop]):
            break
    answering = sorted(
        (each for each in ranked if not each.unread and each.odds > _SURE * strict), key=lambda each: -each.rank
    )
    if not answering:
        return Outcome(False, quotes_of(ranked, _MOST_FOR_FACT))
    best, broad = answering[0], answering[0].signals.query.broad
    # The reader misses some answers and doesn't read all. The less sure it is, the more of the rest is worth showing.
    least = best.rank - (_FURTHER / 2 if best.is_certain else _FURTHER)
    rest = [each for each in ranked if each not in answering and not each.lacks_name]
    rest = [each for each in rest if not broad or each.signals.coverage(each.window.span) > 0.5]
    shown = [each for each in [*answering, *sorted(rest, key=lambda each: -each.rank)] if each.rank > least]
    quotes = quotes_of(shown, _MOST_FOR_TOPIC if broad else _MOST_FOR_FACT)
    marked = short_answer(best.signals, quotes[0].span, best.answer) if best.odds > _SURE else ""
    rivals = [each.answer for each in answering[1:] if each.odds > _SURE]
    leads = marked and best.odds > _SHORT_BAR and is_beyond_doubt(best.signals, marked, quotes[0].span, rivals)
    return Outcome(True, quotes, marked if leads else "", marked)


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
            cases = [(f"Do they mention {signals.query.discussed}?", each.text) for each in group]
            for each, odds in zip(group, load_reader().affirms(cases), strict=True):
                each.reading = odds
        else:
            replies = load_reader().read(signals.question, [each.text for each in group])
            for each, reply in zip(group, replies, strict=True):
                misled = is_addressed(signals, reply.answer, each.text)  # It takes whoever is spoken to for the answer.
                each.reading, each.answer = (min(reply.odds, 0), "") if misled else reply


def _by_recording(candidates: Sequence[Candidate]) -> list[tuple[Signals, list[Candidate]]]:
    ordered = sorted(candidates, key=lambda each: each.recording)
    return [(signals, list(group)) for signals, group in groupby(ordered, lambda each: each.signals)]


def quotes_of(candidates: Sequence[Candidate], most: int) -> list[Place]:
    """The best quote of each window, and the first window's second too, less those that repeat an earlier one."""
    quotes: list[Place] = []
    for number, each in enumerate(candidates):
        vector = each.signals.timeline.vector
        for span in quotes_in(each.signals, each.window.span, each.answer)[: 1 if number or each.is_certain else 2]:
            others = (other for id, other in quotes if id == each.recording)
            if not any(other.overlaps(span) or vector(other) @ vector(span) > _REPEATS for other in others):
                quotes.append(Place(each.recording, span))
        if len(quotes) >= most:
            break
    return quotes[:most]
