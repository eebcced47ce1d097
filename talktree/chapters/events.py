"""Each sentence as one vector of its meaning, its terms and its voice, so that one loss covers all three."""

import numpy as np
from numpy.typing import NDArray

from talktree.chapters.treeseg import Cohesion, Floats, Places
from talktree.transcript.timeline import Timeline, Vectors, unit

TERM_COLUMNS = 256
_VOICE_COLUMNS = 32
_SHARES = (1.0, 0.5, 0.08)
"""How much meaning, terms and voice count."""


def voices(timeline: Timeline) -> Places:
    """A number from 0 for each sentence's speaker. A sentence or action with none goes with the one before."""
    ids = timeline.speaker_ids
    latest = np.maximum.accumulate(np.where(ids >= 0, np.arange(len(ids)), 0))
    return np.maximum(ids[latest], 0)


def cohesion_of(timeline: Timeline) -> Cohesion:
    """Scaled so that a split of unrelated sentences gains about 1 from meaning, whichever embedder gave it."""
    rarity, repeated = _rarity(timeline)
    weights = (np.bincount(timeline.postings.sentences, rarity, len(timeline)) + 0.1) ** 0.7
    speaking = voices(timeline) % _VOICE_COLUMNS
    parts = (
        timeline.vectors,
        _terms(timeline, rarity * repeated),
        np.eye(speaking.max() + 1, dtype=np.float32)[speaking],
    )
    scaled = [_scaled(part, weights.astype(np.float32), share) for part, share in zip(parts, _SHARES, strict=True)]
    return Cohesion(np.hstack(scaled), weights)


def _rarity(timeline: Timeline) -> tuple[Floats, NDArray[np.bool_]]:
    """For each occurrence of a term, how rare the term is in this recording, and whether it occurs again."""
    _, term, counts = np.unique(timeline.postings.terms, return_inverse=True, return_counts=True)
    return np.log1p(timeline.offsets[-1] / 50 / counts)[term], counts[term] > 1


def _terms(timeline: Timeline, weights: Floats) -> Vectors:
    """Terms hashed into columns, with signs so that collisions cancel out."""
    terms, sentences = timeline.postings
    cells = sentences.astype(np.int64) * TERM_COLUMNS + terms % TERM_COLUMNS
    counts = np.bincount(cells, np.where(terms >> 16 & 1, weights, -weights), len(timeline) * TERM_COLUMNS)
    return unit(counts.reshape(-1, TERM_COLUMNS).astype(np.float32))


def _scaled(vectors: Vectors, weights: Vectors, share: float) -> Vectors:
    centred: Vectors = vectors - weights @ vectors / weights.sum()
    noise = weights**2 @ np.einsum("ij,ij->i", centred, centred) / weights.sum()
    # The floor keeps one stray remark by a second speaker from being blown up into a chapter.
    centred *= np.sqrt(share / max(noise, 0.05 * weights.mean()))
    return centred
