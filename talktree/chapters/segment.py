"""From a timeline to its outline, by the chosen method."""

from talktree.chapters.events import cohesion_of
from talktree.chapters.guided import coarse_order, fine_order
from talktree.chapters.outline import Outline
from talktree.chapters.prior import Prior, learned
from talktree.chapters.published import sliding_order, treeseg_order
from talktree.errors import InputError
from talktree.models.embedder import Embedder
from talktree.transcript.timeline import Timeline

METHODS: dict[str, tuple[int, int] | None] = {"talktree": None, "treeseg": (4, 5), "sliding-window": (3, 3)}
"""Each method's default window and gap, if it has them."""


def build_outline(
    timeline: Timeline,
    method: str = "talktree",
    *,
    embedder: Embedder | None = None,
    window: int | None = None,
    gap: int | None = None,
    prior: Prior | None = None,
) -> Outline:
    """Only published TreeSeg needs `embedder`."""
    defaults = defaults_of(method)
    if defaults is None:
        order, natural = _own(timeline, prior or learned())
    elif method == "treeseg":
        assert embedder
        order = treeseg_order(timeline, embedder, window or defaults[0], gap or defaults[1])
        # TreeSeg leaves the count to its user.
        prior = prior or learned()
        natural = prior.natural_count(timeline, prior.odds(timeline, cohesion_of(timeline)))
    else:
        order, under = sliding_order(timeline.vectors, window or defaults[0], gap or defaults[1])
        natural = under + 1
    return Outline.of(order, min(natural, len(order) + 1), timeline.offsets)


def defaults_of(method: str) -> tuple[int, int] | None:
    if method not in METHODS:
        raise InputError(f"There is no chapter method {method!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[method]


def _own(timeline: Timeline, prior: Prior) -> tuple[list[int], int]:
    cohesion = cohesion_of(timeline)
    odds = prior.odds(timeline, cohesion)
    order, natural = coarse_order(cohesion, odds, timeline.offsets), prior.natural_count(timeline, odds)
    return order + fine_order(order, cohesion, odds, timeline.offsets), natural
