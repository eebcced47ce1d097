"""A recording in memory, and the public types that point into it."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from talktree.chapters.outline import Outline
from talktree.errors import InputError, NotFoundError
from talktree.library.parts import IndexRows
from talktree.library.store import RecordingRow
from talktree.results import Line, Moment, Passage, Quote
from talktree.summaries.types import Digest
from talktree.transcript.clock import clock
from talktree.transcript.links import moment_url
from talktree.transcript.timeline import Span, Timeline

_QUOTE_LIKENESS = 60
"""Out of 100. Lines that are less like a stored quote than this are not that quote, corrected."""


@dataclass(frozen=True, eq=False)
class LoadedRecording:
    entry: RecordingRow
    timeline: Timeline
    rows: IndexRows
    stored_outline: bytes
    stored_digest: bytes
    """A search reads many recordings, and needs neither of these two."""

    @cached_property
    def outline(self) -> Outline:
        return Outline.from_json(self.stored_outline.decode(), self.timeline.offsets)

    @cached_property
    def digest(self) -> Digest:
        return Digest.from_json(self.stored_digest.decode())

    @property
    def id(self) -> str:
        return self.entry.id

    @cached_property
    def passages(self) -> list[Span]:
        """Their vectors are the first of `rows`."""
        return self.rows.passages

    @property
    def embedder(self) -> str:
        return self.entry.embedder

    @property
    def names(self) -> dict[str, str]:
        return self.entry.roster.names

    def fill(self, text: str) -> str:
        return self.entry.roster.fill(text)

    def speaker(self, sentence: int) -> str | None:
        label = self.timeline.sentences[sentence].speaker
        return None if label is None else self.names[label]

    def line(self, number: int) -> Line:
        said = self.timeline.sentences[number]
        label = None if said.speaker is None else self.entry.roster.speaker(self.timeline.speaker_ids[number]).label
        return Line(number, self.speaker(number), label, said.text, said.start, said.end, said.action)

    def quote(self, span: Span) -> Quote:
        start, end = self.timeline.times(span)
        link = self.entry.url
        url = moment_url(link, start - self.entry.start) if link and start is not None else None
        return Quote(self.id, self.speaker(span.first), self.timeline.text(span), start, end, _pair(span), url)

    def passage(self, span: Span) -> Passage:
        speakers = list(dict.fromkeys(filter(None, map(self.speaker, range(*span)))))
        return Passage(self.id, self.timeline.text(span), *self.timeline.times(span), _pair(span), speakers)

    def check(self, span: Span) -> None:
        if not 0 <= span.first < span.stop <= len(self.timeline):
            raise NotFoundError(f"There is no such line. The transcript has {len(self.timeline):,}.")

    def turn_at(self, line: int) -> Span:
        """The lines around this one that its speaker says in a row."""
        self.check(Span(line, line + 1))
        others = [number for number in range(len(self.timeline)) if self.speaker(number) != self.speaker(line)]
        at = bisect_left(others, line)
        return Span(others[at - 1] + 1 if at else 0, others[at] if at < len(others) else len(self.timeline))

    def clamp(self, span: Span) -> Span:
        """A span that was noted earlier, brought within the lines that there are now."""
        first = min(span.first, len(self.timeline) - 1)
        return Span(first, max(first + 1, min(span.stop, len(self.timeline))))

    def current_quote(self, quote: Quote) -> Quote:
        """A stored quote with today's lines, words and speaker. One that is no longer said keeps its words."""
        span = self.clamp(Span(*quote.lines))
        if not self.entry.text_version or self.timeline.text(span) == quote.text:
            return replace(self.quote(span), text=quote.text, highlight=quote.highlight, inline=quote.inline)
        from rapidfuzz import fuzz

        near = self._line_near(span.first, quote.start)
        if quote.start is None or not self._timed[0]:  # Without times, it may have moved anywhere.
            firsts, sizes = range(len(self.timeline)), [span.stop - span.first]
        else:
            firsts, sizes = range(max(near - 3, 0), near + 4), list(range(1, span.stop - span.first + 3))
        spans = [self.clamp(Span(first, first + size)) for first in firsts for size in sizes]
        likeness, _, best = max((fuzz.ratio(quote.text, self.timeline.text(s)), -abs(s.first - near), s) for s in spans)
        if likeness < _QUOTE_LIKENESS:
            return replace(quote, lines=(near, near + 1))
        found = self.quote(best)
        return replace(found, highlight=quote.highlight if found.text == quote.text else None, inline=quote.inline)

    def current_moment(self, moment: Moment) -> Moment:
        return replace(moment, line=self._line_near(moment.line, moment.start))

    def _line_near(self, line: int, start: float | None) -> int:
        """The line that had this number and this start."""
        line, (numbers, starts) = min(line, len(self.timeline) - 1), self._timed
        if start is None or not starts or not self.entry.text_version or self.timeline.sentences[line].start == start:
            return line
        return numbers[max(bisect_right(starts, start) - 1, 0)]

    @cached_property
    def _timed(self) -> tuple[list[int], list[float]]:
        """The sentences that have a time, and their starts. Where people talk at once, those never run backwards."""
        timed = {number: s.start for number, s in enumerate(self.timeline.sentences) if s.start is not None}
        return list(timed), list(accumulate(timed.values(), max))

    def extent(self, span: Span) -> tuple[float | None, float | None]:
        """From the start of `span` to the start of what follows it, so that chapters leave no gap."""
        numbers, starts = self._timed
        first, stop = (bisect_left(numbers, edge) for edge in span)
        if first == stop:
            return None, None
        return starts[first], starts[stop] if stop < len(starts) else self.entry.end

    def sentence_at(self, seconds: float) -> int:
        """The last sentence that starts by `seconds`, or the first if none does."""
        numbers, starts = self._timed
        if not starts:
            raise InputError(f"{self.entry.shown_title} has no times. Name a chapter or a line instead.")
        start, end = self.entry.start, self.entry.end
        seconds += start * (seconds < start / 2)  # Among times of day, "5:00" is five minutes in.
        if not 0 <= seconds <= end + 1:
            raise InputError(f"The recording runs from {clock(start)} to {clock(end)}. Choose a time in it.")
        return numbers[max(bisect_right(starts, seconds) - 1, 0)]

    def between(self, start: float | None, end: float | None) -> Span:
        """The sentences that are heard from `start` to `end`."""
        if start is not None and end is not None and end < start:
            raise InputError("The end comes before the start. Swap them.")
        first = self.sentence_at(start or 0)
        stop = len(self.timeline) if end is None else self.sentence_at(min(end, self.entry.end)) + 1
        if stop > first + 1 and start and (self.timeline.sentences[first].end or math.inf) <= start:
            first += 1
        return Span(first, stop)


def _pair(span: Span) -> tuple[int, int]:
    return int(span.first), int(span.stop)
