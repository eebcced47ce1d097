from itertools import pairwise

import numpy as np
import pytest

from talktree.chapters.metrics import matches, window_errors
from talktree.chapters.published import sliding_order
from talktree.chapters.treeseg import treeseg


def brute_force(vectors, least):
    def loss(first, stop):
        return ((vectors[first:stop] - vectors[first:stop].mean(axis=0)) ** 2).sum()

    order = []
    while splits := [
        (loss(first, stop) - loss(first, at) - loss(at, stop), at)
        for first, stop in pairwise([0, *sorted(order), len(vectors)])
        for at in range(first + least, stop - least + 1)
    ]:
        order.append(max(splits)[1])
    return order


@pytest.mark.parametrize("seed", range(20))
def test_it_splits_as_brute_force_does(seed):
    chance = np.random.default_rng(seed)
    vectors, least = chance.normal(size=(chance.integers(1, 45), 5)), int(chance.integers(1, 6))
    assert treeseg(vectors, least) == brute_force(vectors, least)


def test_both_published_methods_find_planted_changes():
    vectors = np.repeat(np.eye(3), [20, 30, 25], axis=0) + np.random.default_rng(0).normal(0, 0.05, (75, 3))
    assert sorted(treeseg(vectors, 5)[:2]) == [20, 50]
    order, under = sliding_order(vectors.astype(np.float32), window=3, gap=5)
    assert under == 2
    assert sorted(order[:2]) == pytest.approx([20, 50], abs=1)


def test_the_measures_on_cases_worked_by_hand():
    assert window_errors([4], [4], 8) == (0, 0)
    assert window_errors([4], [], 8) == pytest.approx((2 / 6, 2 / 6))
    assert window_errors([4], [3, 4], 8) == pytest.approx((1 / 6, 2 / 6))
    assert matches([10, 12], [11], tolerance=5) == 1
    assert matches([10, 50], [14, 56], tolerance=5) == 1
