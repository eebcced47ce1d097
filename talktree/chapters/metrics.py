"""How well found chapters agree with labelled ones. A boundary is the start of any chapter but the first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from talktree.transcript.timeline import Timeline
from talktree.transcript.types import Utterance
from talktree.transcript.words import count_words

_NEAR_SECONDS = 15
_NEAR_SENTENCES = 3
_WORDS_A_SECOND = 2.5


class Scores(NamedTuple):
    pk: float
    window_diff: float
    f1: float
    within_3_sentences: float


def window_errors(true: Sequence[int], found: Sequence[int], units: int) -> tuple[float, float]:
    """Pk and WindowDiff, with a window of half the mean length of a true chapter."""
    width = max(1, round(units / (len(true) + 1) / 2))
    chapters = [np.searchsorted(sorted(set(starts)), np.arange(units), "right") for starts in (true, found)]
    expected, given = (chapter[width:] - chapter[:-width] for chapter in chapters)
    return float(np.mean((expected > 0) != (given > 0))), float(np.mean(expected != given))


def matches(true: Sequence[float], found: Sequence[float], tolerance: float) -> int:
    """How many true boundaries have a found one of their own within `tolerance`."""
    waiting, count = sorted(found, reverse=True), 0
    for place in sorted(true):
        while waiting and waiting[-1] < place - tolerance:
            waiting.pop()
        if waiting and waiting[-1] <= place + tolerance:
            waiting.pop()
            count += 1
    return count


def nearest(places: ArrayLike, wanted: ArrayLike) -> NDArray[np.int64]:
    """For each of `wanted`, the index of the nearest of `places`."""
    found: NDArray[np.int64] = np.abs(np.subtract.outer(np.asarray(wanted), np.asarray(places))).argmin(axis=1)
    return found


def utterances_at(utterances: Sequence[Utterance], times: Sequence[float]) -> list[int]:
    """The boundaries that chapters starting at `times` make among timed utterances."""
    starts = [np.inf if utterance.start is None else utterance.start for utterance in utterances]
    return sorted(set(nearest(starts, times).tolist()) - {0})


class Reference:
    """A recording's labelled boundaries, which are utterances, to score found ones, which are sentences."""

    def __init__(self, utterances: Sequence[Utterance], timeline: Timeline, starts: Sequence[int]) -> None:
        self.starts = starts
        # Places are counted in spoken words, which utterances and sentences have in common.
        self._utterances = np.cumsum([0, *(count_words(utterance.text) for utterance in utterances)])
        self._sentences = np.cumsum([0, *(0 if said.action else said.words for said in timeline.sentences)])[:-1]
        self.sentences: list[int] = nearest(self._sentences, self._utterances[list(starts)]).tolist()
        true, every = [utterances[at].start for at in starts], [said.start for said in timeline.sentences]
        if None in (*true, *every):
            self._true_times = self._utterances[list(starts)] / _WORDS_A_SECOND
            self._times = self._sentences / _WORDS_A_SECOND
        else:
            self._true_times, self._times = np.array(true), np.array(every)

    def score(self, found: Sequence[int]) -> Scores:
        """For Pk and WindowDiff, an utterance belongs to the chapter that has most of it."""
        units = len(self._utterances) - 1
        snapped = nearest(self._utterances, self._sentences[list(found)]).tolist()
        timely = matches(self._true_times.tolist(), self._times[list(found)].tolist(), _NEAR_SECONDS)
        return Scores(
            *window_errors(self.starts, snapped, units),
            f1=2 * timely / (len(self.starts) + len(found)),
            within_3_sentences=matches(self.sentences, found, _NEAR_SENTENCES) / len(self.starts),
        )
