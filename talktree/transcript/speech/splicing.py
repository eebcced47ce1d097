"""Group stretches by voice with the segmentation model alone, for when there is no speaker model."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
from numpy.typing import NDArray

from talktree.models.encoders import WORKERS
from talktree.transcript.speech.stretches import MARGIN, STEP, Segmenter, Stretch

STRETCH_SECONDS = 3.4
_CLEAR_SECONDS = 1.5
"""What a stretch needs for its voice to be judged well."""
_LEAST_SECONDS = 4.0
"""A smaller group is more often a cough or a laugh than a person."""
_SEEDS, _EXAMPLES = 36, 4
"""How many stretches are compared each with each, and with how many of each group the rest are."""
_SAME, _CERTAIN = 0.5, 0.8
"""Above the first, two voices are one. Above the second, even if that leaves fewer speakers than were asked for."""
Groups = list[list[int]]
Scores = NDArray[np.float32]


class Spliced:
    """Plays two stretches to the segmentation model, one after the other, and sees whether it hears a change."""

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


def cluster_by_splicing(
    stretches: Sequence[Stretch], likeness: Spliced, speakers: int | None, done: Callable[[float], None]
) -> list[int]:
    """A number for the voice of each stretch. A sample is compared each with each, and the rest with those groups."""
    seconds = np.array([stretch.seconds for stretch in stretches], np.float32)
    clear = [number for number in range(len(stretches)) if seconds[number] >= min(_CLEAR_SECONDS, seconds.max())]
    least = min(_LEAST_SECONDS, 0.15 * seconds[clear].sum())

    def solid(groups: Groups) -> Groups:
        return [group for group in groups if seconds[group].sum() >= least]

    def closest(number: int, groups: Groups) -> tuple[float, int]:
        examples = [group[:_EXAMPLES] for group in groups]
        scores = likeness.between([number], [example for group in examples for example in group])[0]
        means = [part.mean() for part in np.split(scores, np.cumsum([len(group) for group in examples[:-1]]))]
        return max(means), int(np.argmax(means))

    # The longest of each part of the recording, so that late speakers are among them.
    seeds = [int(part[seconds[part].argmax()]) for part in np.array_split(clear, min(len(clear), _SEEDS))]
    groups = _choose(list(_merges(seeds, likeness.between(seeds, seeds), seconds[seeds])), speakers, solid)
    for number in sorted(set(clear) - set(seeds)):
        done(number / len(stretches))
        score, best = closest(number, groups)
        if score < _SAME and len(solid(groups)) < (speakers or len(stretches)):
            groups.append([number])
        else:
            groups[best].append(number)
    groups = sorted(solid(groups) or groups, key=lambda group: -seconds[group].sum())[:speakers]
    voices = {number: voice for voice, group in enumerate(groups) for number in group}
    # A short stretch goes with a clear one that the segmentation model heard as the same voice.
    mates = {(stretches[number].window, stretches[number].voice): voice for number, voice in voices.items()}
    for number in sorted(set(range(len(stretches))) - voices.keys(), key=lambda number: -seconds[number]):
        done(1.0)
        key = stretches[number].window, stretches[number].voice
        if key not in mates:
            mates[key] = closest(number, groups)[1] if len(groups) > 1 else 0
        voices[number] = mates[key]
    return [voices[number] for number in range(len(stretches))]


def _merges(seeds: list[int], scores: Scores, seconds: Scores) -> Iterator[tuple[float, Groups]]:
    """Average linkage, weighted by length. Yields each grouping with the score of the merge that made it."""
    groups = {row: [seed] for row, seed in enumerate(seeds)}
    scores, weights = scores.copy(), seconds.copy()
    np.fill_diagonal(scores, -np.inf)
    yield np.inf, list(groups.values())
    while len(groups) > 1:
        kept, gone = divmod(int(scores.argmax()), len(seeds))
        if weights[gone] > weights[kept]:  # A group's first members are its examples, so its core goes first.
            kept, gone = gone, kept
        score = float(scores[kept, gone])
        scores[kept] = scores[:, kept] = np.average(scores[[kept, gone]], axis=0, weights=weights[[kept, gone]])
        scores[gone] = scores[:, gone] = -np.inf
        weights[kept] += weights[gone]
        groups[kept] = groups[kept] + groups.pop(gone)
        yield score, list(groups.values())


def _choose(merges: list[tuple[float, Groups]], speakers: int | None, solid: Callable[[Groups], Groups]) -> Groups:
    """The coarsest grouping that the scores bear out, or that has `speakers` solid groups."""
    floor = _SAME if speakers is None else _CERTAIN
    finest = max(step for step, (score, _) in enumerate(merges) if score >= floor)
    choices = [groups for _, groups in merges[finest:]]
    return max(reversed(choices), key=lambda groups: min(len(solid(groups)), speakers)) if speakers else choices[0]
