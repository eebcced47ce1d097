"""Where the lines and words of a transcript are after it has changed."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from talktree.transcript.matching import Replacement
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.types import Sentence
from talktree.transcript.words import CJK, WORD

_EDGES = "\"'“”‘’«»()[]{}.,;:!?…。，、？！"
_LONGEST_CORRECTION = 4
_SPACED_CJK = re.compile(f"(?<=[{CJK}]) (?=[{CJK}])")


class Words:
    """The words of some sentences, without the punctuation around them."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        found = [(line, word) for line, said in enumerate(sentences) for word in WORD.finditer(said.text)]
        self.texts = [word[0].strip(_EDGES) for _, word in found]
        self.folded = [text.casefold().replace("’", "'") for text in self.texts]
        self.lines = np.array([line for line, _ in found], np.int64)
        self.spans = [word.span() for _, word in found]
        self.firsts = np.searchsorted(self.lines, np.arange(len(sentences) + 1))
        """For each line the number of its first word, and last the total."""


def places(old: Sequence[Hashable], new: Sequence[Hashable]) -> NDArray[np.int64]:
    """For each item of `old`, and for its end, where it is in `new`. One that is gone is where the next one is."""
    found = np.full(len(old) + 1, len(new), np.int64)
    for step in Levenshtein.opcodes(old, new):
        onward = np.arange(step.src_end - step.src_start) * (step.tag != "delete")
        found[step.src_start : step.src_end] = step.dest_start + onward
    return found


class Alignment:
    """From `old` to `new`. An edit that knows the old line of each new one gives them as `origins`."""

    def __init__(
        self, old: Timeline, new: Timeline, origins: Sequence[int] | None = None, replacement: Replacement | None = None
    ) -> None:
        self.old, self.new, self._origins, self._replacement = old, new, origins, replacement

    @cached_property
    def _words(self) -> tuple[Words, Words]:
        return Words(self.old.sentences), Words(self.new.sentences)

    @cached_property
    def _starts(self) -> list[int]:
        """The new number of each old line, and of the end."""
        if self._origins is not None:
            return [bisect_left(self._origins, line) for line in range(len(self.old) + 1)]
        old, new = self._words
        return list(np.append(new.lines, len(self.new))[places(old.folded, new.folded)[old.firsts]].tolist())

    def boundary(self, line: int) -> int:
        """Where a stretch starts or stops that did so at `line`. The first and the end stay the first and the end."""
        return line and self._starts[line]

    def line(self, line: int) -> int:
        """A line that was deleted gives the next one."""
        return min(self._starts[line], len(self.new) - 1)

    def span(self, span: Span) -> Span:
        """Never empty, and always within the new transcript."""
        first = self.line(span.first)
        return Span(first, max(first + 1, self._starts[span.stop]))

    def changed(self, span: Span) -> bool:
        return self.old.text(span) != self.new.text(self.span(span))

    @cached_property
    def kept(self) -> float:
        """The share of the longer transcript's words that are in both."""
        return float(Levenshtein.normalized_similarity(*(words.folded for words in self._words)))

    def text(self, text: str, span: Span | None = None) -> str:
        """`text`, which was written about `span` or else the whole, with the words and speakers that are said now."""
        if span and (speakers := self._speaker_change(span)):
            text = re.sub(rf"{speakers[0]}\b", speakers[1], text)
        if self._replacement:
            return self._replacement.apply(text)
        for line, correction in self._corrections:
            if next(correction.matches(text), None):
                is_near = span is not None and span.first <= line < span.stop
                said = self.new.text(self.span(span)) if span and is_near else self._all_said
                # Words that are still said there may be what the text refers to.
                if not next(correction.matches(said), None):
                    text = correction.apply(text)
        return text

    def _speaker_change(self, span: Span) -> tuple[str, str] | None:
        """The old and the new placeholder, if one speaker has taken another's place within `span`."""
        before = {self.old.placeholder(line) for line in range(*span)}
        after = {self.new.placeholder(line) for line in range(*self.span(span))}
        gone, come = [*filter(None, before - after)], [*filter(None, after - before or after)]
        return (gone[0], come[0]) if len(gone) == len(come) == 1 else None

    @cached_property
    def _all_said(self) -> str:
        return self.new.text(self.new.whole)

    @cached_property
    def _corrections(self) -> list[tuple[int, Replacement]]:
        """Each short phrase that another has replaced, with its old line."""
        old, new = self._words
        found = []
        for first, stop, start, end in _differences(old.folded, new.folded):
            was, now = (_SPACED_CJK.sub("", " ".join(each)) for each in (old.texts[first:stop], new.texts[start:end]))
            if now and max(stop - first, end - start) <= _LONGEST_CORRECTION and terms(was, self.old.language):
                found.append((int(old.lines[first]), Replacement((was,), now)))
        return found


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    for is_equal, group in groupby(Levenshtein.opcodes(old, new), lambda step: step.tag == "equal"):
        if not is_equal:
            steps = list(group)
            yield steps[0].src_start, steps[-1].src_end, steps[0].dest_start, steps[-1].dest_end
