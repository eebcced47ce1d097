"""Pack a source's speech into chunks of the length that a transcriber takes, leaving out silence and music."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from talktree.transcript.tracks import RATE, Channel, Sound, as_float
from talktree.transcript.types import Utterance, Word

_PAD = 3 * RATE // 10
_SHORTEST_PAUSE = RATE // 10
_LONGEST_RUN = 10 * RATE
_LONGEST_WORD = 1.0
_MISSED = 12 * RATE // 10
"""This much speech without a word is heard again by itself."""


class Run(NamedTuple):
    """Speech without a pause, from `start` to `stop`, with the quiet around it from `first` to `last`. In samples."""

    first: int
    start: int
    stop: int
    last: int

    @property
    def spoken(self) -> int:
        return self.stop - self.start


@dataclass(frozen=True)
class Chunk:
    """Runs of speech that are heard one straight after the other. Its own times count from 0 in that sound."""

    source: Channel
    runs: tuple[Run, ...]

    @cached_property
    def _offsets(self) -> list[float]:
        return [samples / RATE for samples in accumulate((run.last - run.first for run in self.runs), initial=0)]

    @property
    def seconds(self) -> float:
        return self._offsets[-1]

    @cached_property
    def speech(self) -> list[tuple[float, float]]:
        """When each run starts and stops, in the chunk's own time."""
        pairs = zip(self.runs, self._offsets, strict=False)
        return [(at + (run.start - run.first) / RATE, at + (run.stop - run.first) / RATE) for run, at in pairs]

    def sound(self) -> Sound:
        return np.concatenate([self.source.read(run.first, run.last) for run in self.runs])

    def is_noise(self) -> bool:
        """A second opinion for doubtful text. Silero misses quiet speech, but doesn't take music for it."""
        return not get_speech_timestamps(as_float(self.sound()), VadOptions(threshold=0.3))

    def part(self, first: int, stop: int) -> "Chunk":
        return Chunk(self.source, self.runs[first:stop])

    def place(self, word: Word) -> Word:
        """A word with the chunk's times, in the recording's. It never spans a pause that was left out."""
        start, end = max(word.start or 0, (word.end or 0) - _LONGEST_WORD), word.end or 0
        number = int(np.argmax([min(end, stop) - max(start, first) for first, stop in self.speech]))
        run, shift = self.runs[number], self.runs[number].first / RATE - self._offsets[number]
        start, end = start + shift, end + shift
        if start < run.start / RATE < end:  # Whisper counts the pause before a word as part of it.
            start = max(start, run.start / RATE - 0.05)
        start, end = (round(min(max(time, run.first / RATE), run.last / RATE), 3) for time in (start, end))
        return Word(word.text, start, max(start, end))

    def placed(self, utterance: Utterance) -> Utterance:
        if words := tuple(map(self.place, utterance.words)):
            return replace(utterance, start=words[0].start, end=words[-1].end, words=words)
        start, end = utterance.start or 0, utterance.end or 0
        first, last = self.place(Word("", start, min(end, start + _LONGEST_WORD))), self.place(Word("", start, end))
        return replace(utterance, start=first.start, end=last.end)

    def missed(self, utterances: Iterable[Utterance]) -> list[Run]:
        """Speech that has no words. Whisper passes over a sentence now and then, above all in another language."""
        spans = [(each.start or 0, each.end or 0) for said in utterances for each in said.words or (said,)]
        edges = [0.0, *(time * RATE for span in sorted(spans) for time in span), float(self.runs[-1].last)]
        found: list[Run] = []
        for after, before in zip(edges[::2], edges[1::2], strict=True):
            if before - after >= _MISSED:
                clipped = ((run, Run(*(round(min(max(at, after), before)) for at in run))) for run in self.runs)
                # What is left of a run at the edge of the gap may only be the rest of a word that was heard.
                runs = [part for run, part in clipped if part.spoken >= min(run.spoken, RATE)]
                found += runs if sum(run.spoken for run in runs) >= _MISSED else []
        return found


def runs_of(source: Channel, speech: Iterable[tuple[int, int]]) -> Iterator[Run]:
    """None is longer than ten seconds, and no two share a sample."""
    held: Run | None = None
    for start, stop in speech:
        if held and start - held.stop < _SHORTEST_PAUSE:
            held = held._replace(stop=stop, last=stop)
        elif held:
            middle = (held.stop + start) // 2
            yield held._replace(last=min(held.stop + _PAD, middle))
            held = Run(max(start - _PAD, middle), start, stop, stop)
        else:
            held = Run(max(0, start - _PAD), start, stop, stop)
        while held.stop - held.start > _LONGEST_RUN:
            cut = _quietest(source, held.start + _LONGEST_RUN // 2, held.start + _LONGEST_RUN * 9 // 10)
            yield held._replace(stop=cut, last=cut)
            held = held._replace(first=cut, start=cut)
    if held:
        yield held._replace(last=max(held.stop, min(held.stop + _PAD, len(source))))


def _quietest(source: Channel, start: int, stop: int) -> int:
    loudness = as_float(source.read(start, stop)).reshape(-1, _SHORTEST_PAUSE).std(axis=1)
    return start + int(loudness.argmin()) * _SHORTEST_PAUSE + _SHORTEST_PAUSE // 2


def packed(source: Channel, runs: Iterable[Run], seconds: float) -> Iterator[Chunk]:
    """Chunks of at most `seconds`."""
    held: list[Run] = []
    for run in runs:
        held.append(run)
        while sum(run.last - run.first for run in held) > seconds * RATE:
            cut = _best_cut(held, seconds)
            yield Chunk(source, tuple(held[:cut]))
            del held[:cut]
    if held:
        yield Chunk(source, tuple(held))


def _best_cut(runs: Sequence[Run], seconds: float) -> int:
    """A long pause ends a sentence, and a full chunk saves time: Whisper takes as long over a short one."""
    ends = list(accumulate((run.last - run.first) / RATE for run in runs))
    pauses = [min(0.8, (runs[at + 1].start - runs[at].stop) / RATE) for at in range(bisect_right(ends, seconds))]
    return 1 + int(np.argmax([pause + 3 * end / seconds for pause, end in zip(pauses, ends, strict=False)]))
