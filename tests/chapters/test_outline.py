import random
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest

from talktree.chapters import editing
from talktree.chapters.outline import Outline
from talktree.errors import InputError


def random_outline(chance):
    count = chance.randint(1, 150)
    offsets = np.cumsum([0, *(chance.randint(1, 40) for _ in range(count))])
    order = chance.sample(range(1, count), chance.randint(0, count - 1))
    return Outline.of(order, chance.randint(1, min(len(order) + 1, 12)), offsets), offsets


def starts(spans):
    return {span.first for span in spans}


def assert_nested_partitions(outline):
    cuts = [outline.cut(depth) for depth in range(len(outline.counts))]
    assert [len(cut) for cut in cuts] == outline.counts
    for cut in cuts:
        assert (cut[0].first, cut[-1].stop) == (0, len(outline.offsets) - 1)
        assert all(one.first < one.stop == other.first for one, other in pairwise(cut))
    assert all(starts(coarse) <= starts(fine) for coarse, fine in pairwise(cuts))


@pytest.mark.parametrize("seed", range(30))
def test_any_count_is_met_and_the_depths_nest(seed):
    outline, offsets = random_outline(random.Random(seed))
    assert_nested_partitions(outline)
    for count in (1, 2, 7, 1000):
        assert len(outline.cut(count=count)) == min(count, len(offsets) - 1)


@pytest.mark.parametrize("seed", range(30))
def test_an_edit_changes_one_boundary_and_is_stored(seed):
    chance = random.Random(seed)
    outline, offsets = random_outline(chance)
    original = outline.cut()
    for _ in range(12):
        view = outline.cut()
        number, edit = chance.randrange(len(view)), chance.choice(["split", "merge", "move", "rename"])
        span = view[number]
        with suppress(InputError):
            at = chance.randrange(span.first, span.stop)
            if edit == "split":
                outline, expected = editing.split(outline, view, number, at), starts(view) | {at}
            elif edit == "merge":
                outline, expected = editing.merge(outline, view, number), starts(view) - {span.stop}
            elif edit == "move":
                outline, expected = editing.move(outline, view, number, at), starts(view) - {span.first} | {at}
            else:
                outline, expected = editing.rename(outline, view, number, "Mine"), starts(view)
                assert outline.title(span) == "Mine"
            assert starts(outline.cut()) == expected
        assert_nested_partitions(outline)
        assert Outline.from_json(outline.to_json(), offsets) == outline
    assert outline.reset().cut() == original


def named(outline):
    """The titles that some depth shows, with their chapters."""
    shown = (span for depth in range(len(outline.counts)) for span in outline.cut(depth))
    return {(part, span) for span in shown for part in (outline.title(span) or "").split(" / ") if part}


@pytest.mark.parametrize("seed", range(60))
def test_no_edit_loses_a_title_or_leaves_it_on_another_stretch(seed):
    chance = random.Random(seed)
    outline, _ = random_outline(chance)
    for step in range(30):
        if chance.random() < 0.2:
            outline = outline.keeping(chance.randint(1, 20))
        view, before = outline.cut(chance.randrange(len(outline.counts))), named(outline)
        number = chance.randrange(len(view))
        span, start = view[number], view[max(number - 1, 0)].first
        with suppress(InputError):
            if (edit := chance.choice(["split", "merge", "move", "rename", "rename"])) == "split":
                outline = editing.split(outline, view, number, chance.randrange(span.first, span.stop))
            elif edit == "merge":
                outline = editing.merge(outline, view, number)
            elif edit == "move":
                outline = editing.move(outline, view, number, chance.randrange(start, span.stop))
            elif not outline.title(span):
                outline = editing.rename(outline, view, number, f"Title {step}")
        kept = {
            title
            for title, new in named(outline)
            for same, old in before
            if title == same and new.first < old.stop and old.first < new.stop
        }
        assert kept == {title for title, _ in before}
        assert_nested_partitions(outline)
