"""Lay speech out as subtitles that a player can show: short cues, in order, one at a time."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from talktree.errors import InputError
from talktree.transcript.sentences import anchors, split_sentences
from talktree.transcript.timing import with_spans
from talktree.transcript.types import Transcript, Utterance
from talktree.transcript.words import CJK

LINE_WIDTH = 42
_LONGEST_CUE, _SHORTEST_CUE, _GLANCE = 7.0, 0.2, 0.7
_FEWEST_COLUMNS = 20
"""Less than this isn't divided to keep a cue brief."""
_BREAKS = re.compile(rf"(?<= )|(?<=[{CJK}，。？！、；：])(?=[{CJK}])")


class Caption(NamedTuple):
    start: float
    end: float
    speaker: str | None
    lines: list[str]


def captions_of(transcript: Transcript, *, labelled: bool) -> list[Caption]:
    """Cues of one or two lines. If they are to be `labelled`, the first line leaves room for "Name: "."""
    spoken = with_spans(transcript.utterances)
    if any(said.start is None or said.end is None for said in transcript.utterances):
        spoken = [Utterance(s.speaker, s.text, s.start, s.end) for s in split_sentences(transcript) if not s.action]
    captions = [caption for said in spoken if said.text for caption in _divided(said, labelled)]
    return _in_turn(sorted(captions, key=lambda caption: caption.start))


def _in_turn(captions: Sequence[Caption]) -> list[Caption]:
    """Each cue ends when the next starts. The next waits if this one would otherwise not be seen."""
    shown: list[Caption] = []
    for caption in captions:
        start = caption.start
        if shown:
            last = shown[-1]
            start = max(start, min(last.end, last.start + _GLANCE))
            shown[-1] = last._replace(end=min(last.end, start))
        shown.append(caption._replace(start=start, end=max(caption.end, start + _SHORTEST_CUE)))
    return shown


def _divided(said: Utterance, labelled: bool) -> Iterator[Caption]:
    if said.start is None or said.end is None:
        raise InputError("This transcript has no times, which subtitles need. Export it as text or json.")
    places, times = anchors(said, said.text)
    times = list(accumulate(times, max))
    indent = min(_width(f"{said.speaker}: "), LINE_WIDTH - 1) if labelled and said.speaker else 0
    text = _Text(said.text)

    def starts(token: int) -> float:
        return float(np.interp(text.places[token], places, times) if token else times[0])

    def ends(stop: int) -> float:
        at = text.places[stop] - text.tokens[stop - 1].endswith(" ")
        return float(np.interp(at, places, times) if stop < text.count else times[-1])

    first = 0
    while first < text.count:
        start, stop = starts(first), text.fill(text.fill(first, LINE_WIDTH - indent), LINE_WIDTH)
        while stop > first + 1 and ends(stop) - start > _LONGEST_CUE and text.width(first, stop - 1) > _FEWEST_COLUMNS:
            stop -= 1
        stop = stop if stop == text.count else text.best_end(first, stop)
        yield Caption(start, ends(stop), said.speaker, text.lines(first, stop, indent))
        first = stop


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


class _Text:
    """A line of speech as the tokens between which it may break, which are addressed by their numbers."""

    def __init__(self, text: str) -> None:
        words = filter(None, _BREAKS.split(text))
        self.tokens = [part for word in words for part in _cut(word)]
        self.count = len(self.tokens)
        self.places = list(accumulate(map(len, self.tokens), initial=0))
        self._columns = list(accumulate(map(_width, self.tokens), initial=0))

    def width(self, first: int, stop: int) -> int:
        return self._columns[stop] - self._columns[first] - self.tokens[stop - 1].endswith(" ")

    def fill(self, first: int, room: int) -> int:
        """Where a line from `first` has to stop."""
        stop = bisect_right(self._columns, self._columns[first] + room + 1) - 1
        stop -= stop > first and self.width(first, stop) > room
        return min(max(stop, first + 1), self.count)

    def best_end(self, first: int, stop: int) -> int:
        """A cue ends with a sentence or a clause where it can, and leaves no single word for the next."""
        ends = range(first + (stop - first + 2) // 3, stop + 1)
        return max(ends, key=lambda at: (self._pause(at), self.width(at, self.count) > _FEWEST_COLUMNS, at))

    def lines(self, first: int, stop: int, indent: int) -> list[str]:
        cuts = [first, stop]
        if indent + self.width(first, stop) > LINE_WIDTH and stop > first + 1:

            def cost(at: int) -> tuple[bool, int]:
                longest = max(indent + self.width(first, at), self.width(at, stop))
                return longest > LINE_WIDTH, longest - 6 * bool(self._pause(at))

            cuts.insert(1, min(range(first + 1, stop), key=cost))
        return ["".join(self.tokens[a:b]).strip() for a, b in pairwise(cuts)]

    def _pause(self, at: int) -> int:
        mark = self.tokens[at - 1].rstrip(" \"'”’)")[-1:] or " "
        return 2 if mark in ".?!…。？！" else 1 if mark in ",;:—，、；：" else 0


def _cut(word: str) -> list[str]:
    """A word is cut only if it is longer than a line."""
    if _width(word.rstrip()) <= LINE_WIDTH:
        return [word]
    return [word[at : at + _FEWEST_COLUMNS] for at in range(0, len(word), _FEWEST_COLUMNS)]
