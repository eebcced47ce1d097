"""Group stretches by voice: a sample of them each against each, and the rest against those groups."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from talktree.transcript.speech.likeness import CLEAR, Likeness, Scores
from talktree.transcript.speech.stretches import Stretch

_LEAST_SECONDS = 4.0
"""A smaller group is more often a cough or a laugh than a person."""
Groups = list[list[int]]


def cluster(
    stretches: Sequence[Stretch], likeness: Likeness, speakers: int | None, done: Callable[[float], None]
) -> list[int]:
    """A number for the voice of each stretch."""
    seconds = np.array([stretch.seconds for stretch in stretches], np.float32)
    clear = [number for number in range(len(stretches)) if seconds[number] >= min(CLEAR, seconds.max())]
    least = min(_LEAST_SECONDS, 0.15 * seconds[clear].sum())

    def solid(groups: Groups) -> Groups:
        return [group for group in groups if seconds[group].sum() >= least]

    def closest(number: int, groups: Groups) -> tuple[float, int]:
        examples = [group[: likeness.examples] for group in groups]
        scores = likeness.between([number], [example for group in examples for example in group])[0]
        means = [part.mean() for part in np.split(scores, np.cumsum([len(group) for group in examples[:-1]]))]
        return max(means), int(np.argmax(means))

    # The longest of each part of the recording, so that late speakers are among them.
    seeds = [int(part[seconds[part].argmax()]) for part in np.array_split(clear, min(len(clear), likeness.seeds))]
    groups = _choose(list(_merges(seeds, likeness.between(seeds, seeds), seconds[seeds])), likeness, speakers, solid)
    for number in sorted(set(clear) - set(seeds)):
        done(number / len(stretches))
        score, best = closest(number, groups)
        if score < likeness.threshold and len(solid(groups)) < (speakers or len(stretches)):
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


def _choose(
    merges: list[tuple[float, Groups]], likeness: Likeness, speakers: int | None, solid: Callable[[Groups], Groups]
) -> Groups:
    """The coarsest grouping that the scores bear out, or that has `speakers` solid groups."""
    floor = likeness.threshold if speakers is None else likeness.certain
    finest = max(step for step, (score, _) in enumerate(merges) if score >= floor)
    choices = [groups for _, groups in merges[finest:]]
    return max(reversed(choices), key=lambda groups: min(len(solid(groups)), speakers)) if speakers else choices[0]
