"""Two ways to tell how alike the voices of two stretches are."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from talktree.models.encoders import WORKERS
from talktree.transcript.speech.stretches import MARGIN, STEP, Segmenter, Stretch
from talktree.transcript.speech.voice_encoder import VoiceEncoder

CLEAR = 1.5
"""The seconds that a stretch needs for its voice to be judged well."""
Scores = NDArray[np.float32]


class Likeness(Protocol):
    seeds: int
    """How many stretches it can afford to compare each with each."""
    examples: int
    """With how many stretches of each speaker it can afford to compare the rest."""
    threshold: float
    """Above this, two voices are taken to be one."""
    certain: float
    """Above this they are one even if that leaves fewer speakers than were asked for, as some hardly talk."""

    def between(self, rows: Sequence[int], columns: Sequence[int]) -> Scores: ...


class Spliced:
    """Plays two stretches to the segmentation model, one after the other, and sees whether it hears a change."""

    seeds, examples, threshold, certain = 36, 4, 0.5, 0.8

    def __init__(self, stretches: Sequence[Stretch], segmenter: Segmenter) -> None:
        self._stretches, self._segmenter = stretches, segmenter
        self._known: dict[frozenset[int], float] = {}

    def between(self, rows: Sequence[int], columns: Sequence[int]) -> Scores:
        pairs = [frozenset(pair) for pair in product(rows, columns)]
        new = list({pair for pair in pairs if pair not in self._known})
        with ThreadPoolExecutor(WORKERS) as pool:
            self._known.update(zip(new, pool.map(self._score, new), strict=True))
        return np.array([self._known[pair] for pair in pairs], np.float32).reshape(len(rows), len(columns))

    def _score(self, pair: frozenset[int]) -> float:
        first, second = self._stretches[min(pair)], self._stretches[max(pair)]
        if first.window == second.window:  # It has heard them together already.
            return float(first.voice == second.voice)
        alone = self._segmenter.chances(np.concatenate([first.sound(), second.sound()]))[:, 1:4]
        seam = max(1, len(first.frames) - MARGIN // STEP - 1)
        before, after = alone[:seam].sum(axis=0), alone[seam:].sum(axis=0)
        return float(before @ after / max(before.sum() * after.sum(), 1e-9))


class Embedded:
    """The cosine of a speaker model's vectors."""

    seeds, examples = 600, 100

    def __init__(self, stretches: Sequence[Stretch], encoder: VoiceEncoder, done: Callable[[float], None]) -> None:
        vectors: list[Scores] = []
        with ThreadPoolExecutor(WORKERS) as pool:
            for first in range(0, len(stretches), 32):
                vectors += pool.map(lambda stretch: encoder.encode(stretch.sound()), stretches[first : first + 32])
                done(first / len(stretches))
        self._vectors = np.array(vectors)
        self.threshold, self.certain = self._calibrate(stretches)

    def _calibrate(self, stretches: Sequence[Stretch]) -> tuple[float, float]:
        """Each model has its own scale, so see what one voice and two voices score within a window."""
        scores: dict[bool, list[float]] = {True: [], False: []}
        clear = (number for number, stretch in enumerate(stretches) if stretch.seconds >= CLEAR)
        for a, b in pairwise(clear):
            if stretches[a].window == stretches[b].window:
                scores[stretches[a].voice == stretches[b].voice].append(self._vectors[a] @ self._vectors[b])
        one = float(np.median(scores[True] or [0.7]))
        return (one + float(np.median(scores[False] or [one / 2]))) / 2, one

    def between(self, rows: Sequence[int], columns: Sequence[int]) -> Scores:
        return np.asarray(self._vectors[list(rows)] @ self._vectors[list(columns)].T)
