"""Find where the language changes. Whisper writes one language for a chunk, and drops or translates the rest."""

import threading
from collections import Counter
from itertools import groupby, pairwise
from typing import TypeVar

from talktree.transcript.speech.chunks import Chunk
from talktree.transcript.speech.whisper import Encoded, Whisper

T = TypeVar("T")
_JUDGED_SECONDS = 3.0
"""How much speech it takes to tell its language."""
_SURE, _LIKELY, _UNLIKELY = 0.85, 0.5, 0.05
_LONG_SECONDS = 10
"""Over this much speech, it is enough that the usual language is unlikely. Close languages share their chances."""


class LanguageFinder:
    """Noise and accents are often taken for a rare language, so a change from the usual one needs clear evidence."""

    def __init__(self, whisper: Whisper) -> None:
        self._whisper, self._lock = whisper, threading.Lock()
        self._seconds: Counter[str] = Counter()

    def parts(self, encoded: Encoded) -> list[tuple[Chunk, str]]:
        chunk, spans = encoded.chunk, _judged_spans(encoded.chunk)
        times = [(chunk.speech[first][0], chunk.speech[stop - 1][1]) for first, stop in spans]
        glances = [self._whisper.language_chances(encoded, start, end) for start, end in times]
        usual = self._usual(encoded, glances)
        guesses = [usual if each[usual] >= _LIKELY else _sure(each) for each in glances]
        languages: list[str] = []
        for guess, (first, stop) in _ranges(guesses):
            part = chunk.part(spans[first][0], spans[stop - 1][1])
            languages += [usual if guess == usual else self._judged(part, usual)] * (stop - first)
        parts = [(chunk.part(spans[a][0], spans[b - 1][1]), language) for language, (a, b) in _ranges(languages)]
        with self._lock:
            for part, language in parts:
                self._seconds[language] += round(part.seconds)
        return parts

    def _usual(self, encoded: Encoded, glances: list[dict[str, float]]) -> str:
        """The language that is clear in most of this chunk, or else in the recording so far."""
        clear = Counter(filter(None, map(_sure, glances)))
        with self._lock:
            likeliest = (clear if clear.total() > 1 or not self._seconds else self._seconds).most_common(1)
        return likeliest[0][0] if likeliest else _best(self._whisper.language_chances(encoded))

    def _judged(self, part: Chunk, usual: str) -> str:
        chances = self._whisper.language_chances(self._whisper.encode(part, padded=False))
        changed = _sure(chances) or (chances[usual] < _UNLIKELY and part.seconds >= _LONG_SECONDS)
        return _best(chances) if changed else usual


def _best(chances: dict[str, float]) -> str:
    return max(chances, key=chances.__getitem__)


def _sure(chances: dict[str, float]) -> str | None:
    return _best(chances) if max(chances.values()) >= _SURE else None


def _ranges(values: list[T]) -> list[tuple[T, tuple[int, int]]]:
    """Each run of equal values, with its first place and the place after it."""
    runs = [(value, list(places)) for value, places in groupby(range(len(values)), values.__getitem__)]
    return [(value, (places[0], places[-1] + 1)) for value, places in runs]


def _judged_spans(chunk: Chunk) -> list[tuple[int, int]]:
    """Ranges of runs that are just long enough to tell their language. A longer pause is a likelier change."""
    spans = [(number, number + 1) for number in range(len(chunk.runs))]

    def seconds(span: tuple[int, int]) -> float:
        return sum(end - start for start, end in chunk.speech[slice(*span)])

    while joins := [
        (chunk.runs[b[0]].start - chunk.runs[a[1] - 1].stop, at)
        for at, (a, b) in enumerate(pairwise(spans))
        if min(seconds(a), seconds(b)) < _JUDGED_SECONDS
    ]:
        at = min(joins)[1]
        spans[at : at + 2] = [(spans[at][0], spans[at + 1][1])]
    return spans
