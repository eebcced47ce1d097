"""Group a speaker model's vectors by voice."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.speech.stretches import Stretch
from talktree.transcript.timeline import unit

STRETCH_SECONDS = 2.0
"""Short enough to part two voices that the segmentation model took for one."""
_CLEAR_SECONDS, _LEAST_SECONDS = 1.0, 3.0
"""What a stretch needs to help form a group, and what a group needs to be a person rather than a laugh."""
_CLOSE = 0.7
"""The cosine above which stretches are one voice in any recording."""
_SAME, _CERTAIN = 0.63, 0.8
"""How alike two groups must be, as a share of how alike each is within. The second holds where a count is given."""
_USUAL_WITHIN, _USUAL_WEIGHT = 0.6, 0.3
"""What a small group is taken to have within, and how much that counts."""
_BLOCK = 800
"""How many stretches are compared each with each."""
Floats = NDArray[np.float64]


class _Groups:
    """Each group is a row of sums over its stretches, so that merging two is adding them.

    A short stretch gives a noisy vector, whose cosines are too low. They are corrected for that, and count less.
    """

    def __init__(self, rows: Floats) -> None:
        self.rows = rows

    @classmethod
    def singles(cls, vectors: NDArray[np.float32], seconds: Floats) -> "_Groups":
        signal = np.sqrt(seconds / (seconds + 1))
        weight = signal**3
        masses = weight * signal
        return cls(np.column_stack([weight[:, None] * vectors, masses, masses**2, weight**2, seconds]))

    @property
    def sums(self) -> Floats:
        return self.rows[:, :-4]

    @property
    def seconds(self) -> Floats:
        return self.rows[:, -1]

    def points(self, *, relative: bool) -> Floats:
        """The product of two is their groups' mean cosine, or that as a share of the mean cosines within them."""
        mass, own_mass, own_products = self.rows[:, -4:-1].T
        products, pairs = (self.sums**2).sum(axis=1) - own_products, mass**2 - own_mass
        within = (products + _USUAL_WITHIN * _USUAL_WEIGHT) / (pairs + _USUAL_WEIGHT)
        return np.asarray(self.sums / (mass * (np.sqrt(within.clip(0.2)) if relative else 1))[:, None])

    def merged(self, floor: float, *, relative: bool, down_to: int = 1) -> "_Groups":
        """Average linkage, for as long as two groups are more alike than `floor`."""
        rows, points = self.rows.copy(), self.points(relative=relative)
        scores, left = points @ points.T, np.ones(len(rows), bool)
        np.fill_diagonal(scores, -np.inf)
        while left.sum() > down_to and scores.flat[best := int(scores.argmax())] > floor:
            kept, gone = divmod(best, len(rows))
            rows[kept] += rows[gone]
            points[kept], left[gone] = _Groups(rows[[kept]]).points(relative=relative)[0], False
            scores[kept] = scores[:, kept] = np.where(left, (points * points[kept]).sum(axis=1), -np.inf)
            scores[gone] = scores[:, gone] = scores[kept, kept] = -np.inf
        return _Groups(rows[left])

    def solid(self, least: float) -> "_Groups":
        return _Groups(self.rows[self.seconds >= min(least, self.seconds.max())])


def cluster(stretches: Sequence[Stretch], vectors: NDArray[np.float32], speakers: int | None) -> list[int]:
    """A number for the voice of each stretch. There may be fewer than `speakers`, as some hardly talk."""
    seconds = np.array([stretch.seconds for stretch in stretches])
    clear = seconds >= min(_CLEAR_SECONDS, seconds.max())
    least, singles = min(_LEAST_SECONDS, 0.15 * seconds.sum()), _Groups.singles(vectors, seconds).rows

    def found(floor: float) -> _Groups:
        blocks = np.array_split(singles[clear], 1 + clear.sum() // _BLOCK)
        parts = [_Groups(rows).merged(_CLOSE, relative=False).merged(floor, relative=True) for rows in blocks]
        return _Groups(np.concatenate([part.solid(least).rows for part in parts])).merged(floor, relative=True)

    groups = found(_SAME)
    if speakers:
        groups = found(_CERTAIN) if len(groups.rows) < speakers else groups
        groups = groups.merged(-np.inf, relative=True, down_to=speakers)
    voices = _nearest(stretches, vectors, seconds, groups)
    regrouped = np.array([singles[clear & (voices == voice)].sum(axis=0) for voice in np.unique(voices[clear])])
    return list(map(int, _nearest(stretches, vectors, seconds, _Groups(regrouped).solid(least))))


def _nearest(
    stretches: Sequence[Stretch], vectors: NDArray[np.float32], seconds: Floats, groups: _Groups
) -> NDArray[np.intp]:
    """A short stretch leans to what the segmentation model heard as the same voice."""
    evidence = vectors @ unit(groups.sums.astype(np.float32)).T * seconds[:, None]
    _, mates = np.unique([(stretch.window, stretch.voice) for stretch in stretches], axis=0, return_inverse=True)
    together = np.zeros((mates.max() + 1, evidence.shape[1]))
    np.add.at(together, mates, evidence)
    return np.asarray((evidence + (together / np.bincount(mates, seconds)[:, None])[mates]).argmax(axis=1))
