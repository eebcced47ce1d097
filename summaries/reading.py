"""One reading of a timeline, shared by everything that is written about it without a model."""

from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np
from numpy.typing import NDArray

from talktree.summaries.languages import wording_of
from talktree.summaries.phrases import Phrases
from talktree.summaries.tagging import Tagged, tag
from talktree.summaries.tidy import tidy
from talktree.summaries.wording import plain
from talktree.transcript.timeline import Timeline

Scores = NDArray[np.float64]


class Reading:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline: Timeline = proxy(timeline)  # A strong reference would keep the cache's key alive.
        self.wording = wording_of(timeline.language)
        self.tagged = tag([sentence.text for sentence in timeline.sentences], timeline.language)
        self._codes = np.frombuffer(self.tagged.tags.encode(), np.uint8)
        self._ends = np.flatnonzero(self._codes == ord("."))
        self.starts = np.concatenate([[0], self._ends + 1])
        """Where in `tagged` each sentence starts, and last its length."""
        self._tidied: dict[int, str] = {}

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.timeline, self.tagged, self._ends)

    @cached_property
    def announced(self) -> NDArray[np.bool_]:
        """For each time that a phrase is said, whether it follows words such as "let's talk about"."""
        words = self.tagged.words
        places = np.cumsum([len(word) + 1 for word in words])
        cues = self.wording.announcement.pattern.finditer(plain(" ".join(words)))
        after = np.searchsorted(places, [cue.end() for cue in cues]) + 1
        return np.isin(self.phrases.places, np.concatenate([after, after + 1, after + 2]))

    def sentence(self, number: int) -> Tagged:
        part = slice(self.starts[number], self._ends[number])
        return Tagged(self.tagged.words[part], self.tagged.tags[part])

    def count(self, tags: str) -> Scores:
        """How many words of these classes each sentence has."""
        return np.add.reduceat(np.isin(self._codes, list(tags.encode())).astype(np.float64), self.starts[:-1])

    def tidied(self, number: int) -> str:
        if number not in self._tidied:
            self._tidied[number] = tidy(self.timeline.sentences[number].text, self.timeline.language)
        return self._tidied[number]

    def attributed(self, number: int) -> str:
        """A tidied sentence after its speaker's placeholder, unless only one person speaks."""
        speaker = self.timeline.placeholder(number) if len(self.timeline.labels) > 1 else None
        return f"{speaker}: {self.tidied(number)}" if speaker else self.tidied(number)


_READINGS: WeakKeyDictionary[Timeline, Reading] = WeakKeyDictionary()


def reading_of(timeline: Timeline) -> Reading:
    if timeline not in _READINGS:
        _READINGS[timeline] = Reading(timeline)
    return _READINGS[timeline]
