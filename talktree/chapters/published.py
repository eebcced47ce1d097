"""The two published methods, to compare with and to choose instead of Talktree's own."""

from itertools import pairwise

import numpy as np

from talktree.chapters.treeseg import Floats, treeseg
from talktree.models.embedder import Embedder
from talktree.transcript.timeline import Span, Timeline, Vectors, unit

_EVENT_WORDS = 200
"""About as much as the embedder reads."""
_DEVIATIONS = 1.2


def treeseg_order(timeline: Timeline, embedder: Embedder, window: int, least: int) -> list[int]:
    """Each utterance is embedded with the `window` before it, and no chapter has fewer than `least` of them."""
    starts = [0]
    for at, (before, said) in enumerate(pairwise(timeline.sentences), 1):
        full = timeline.size(Span(starts[-1], at)) >= _EVENT_WORDS
        if full or (said.utterance, said.action) != (before.utterance, before.action):
            starts.append(at)
    stops = [*starts[1:], len(timeline)]
    texts = [timeline.text(Span(starts[max(0, event - window)], stop)) for event, stop in enumerate(stops)]
    return [starts[event] for event in treeseg(embedder.embed(texts), least)]


def similarities(vectors: Vectors, window: int) -> Floats:
    """At each sentence, the cosine of the `window` sentences before it and as many from it on. NaN near the ends."""
    found = np.full(len(vectors), np.nan)
    if len(vectors) > 2 * window:
        means = unit(np.lib.stride_tricks.sliding_window_view(vectors, window, axis=0).sum(axis=-1))
        found[window:-window] = np.einsum("ij,ij->i", means[: -window - 1], means[window:-1])
    return found


def sliding_order(vectors: Vectors, window: int, gap: int) -> tuple[list[int], int]:
    """Boundaries at least `gap` apart, least similar first, and how many of them lie under the threshold."""
    scores = similarities(vectors, window)
    places = np.flatnonzero(~np.isnan(scores))
    if not len(places):
        return [], 0
    threshold = scores[places].mean() - _DEVIATIONS * scores[places].std()
    crowded = np.arange(len(scores)) < gap

    def spaced(candidates: list[int]) -> list[int]:
        kept = []
        for at in candidates:
            if not crowded[at]:
                kept.append(at)
                crowded[max(0, at - gap + 1) : at + gap] = True
        return kept

    under = sorted(spaced(np.flatnonzero(scores < threshold).tolist()), key=scores.item)
    return under + spaced(sorted(places.tolist(), key=scores.item)), len(under)
