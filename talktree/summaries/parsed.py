"""A recording's words with their classes, and ways to count in each sentence."""

import re
from collections.abc import Callable

import numpy as np

from talktree.language.wording import Cue
from talktree.language.wording_by_language import wording_of
from talktree.summaries.tables import Flags, Numbers
from talktree.summaries.tagging import tag
from talktree.transcript.timeline import Timeline


class Parsed:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.language = timeline, timeline.language
        self.wording = wording_of(self.language)
        self.words, self.tags = tag([sentence.text for sentence in timeline.sentences], self.language)
        self.vocabulary = list(dict.fromkeys(self.words))
        numbers = dict(zip(self.vocabulary, range(len(self.vocabulary)), strict=True))
        self.ids: Numbers = np.fromiter(map(numbers.__getitem__, self.words), np.int64, len(self.words))
        """For each word its place in the vocabulary."""
        self.codes = np.frombuffer(self.tags.encode(), np.uint8)
        self.ends: Numbers = np.flatnonzero(self.codes == ord("."))
        self.starts: Numbers = np.concatenate([[0], self.ends[:-1] + 1])
        pieces = [word if word[0] in "',\n" else self.wording.space + word.lower() for word in self.vocabulary]
        self._text = "".join(np.array(pieces, object)[self.ids].tolist())
        self._places = np.concatenate([[0], np.cumsum(np.array(list(map(len, pieces)))[self.ids])])

    def are(self, tags: str) -> Flags:
        """Which words are of these classes."""
        table = np.zeros(128, bool)
        table[list(tags.encode())] = True
        return table[self.codes]

    def where(self, test: Callable[[str], bool]) -> Flags:
        return np.fromiter(map(test, self.vocabulary), bool, len(self.vocabulary))[self.ids]

    def total(self, flags: Flags) -> Numbers:
        """How many of each sentence's words are flagged."""
        return np.add.reduceat(flags.astype(np.int64), self.starts)

    def sentence_of(self, places: Numbers) -> Numbers:
        return np.searchsorted(self.ends, places)

    def find(self, cue: Cue) -> Numbers:
        """Two rows: the first word of each match, and the word after it."""
        spans = [match.span() for match in cue.pattern.finditer(self._text)]
        return np.searchsorted(self._places, np.array(spans, np.int64).reshape(-1, 2).T)

    def count(self, cue: Cue) -> Numbers:
        return np.bincount(self.sentence_of(self.find(cue)[0]), minlength=len(self.ends))

    def follows(self, cue: Cue, places: Numbers) -> Flags:
        """Whether the cue starts at each of these words."""
        match, text = cue.pattern.match, self._text
        return np.array([match(text, at) is not None for at in self._places[places].tolist()], bool)

    def last_end(self, pattern: re.Pattern[str]) -> Numbers:
        """For each sentence, the word after the pattern's match on the tags at its start."""
        return np.array([match.end() for at in self.starts.tolist() if (match := pattern.match(self.tags, at))])
