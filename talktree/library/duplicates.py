"""Notice that a transcript is, or nearly is, one that the library has."""

from collections import Counter

import numpy as np

from talktree.library.database import Database
from talktree.library.library import Library
from talktree.library.store import RecordingRow
from talktree.transcript.timeline import Timeline

_PROBES, _PROBE_TERMS = 3, 20
_CANDIDATES = 3
_LEAST_SHARED = 0.6
"""Of the pairs of terms in a row. Two meetings of one series share under a tenth."""


def known_id(database: Database, id: str) -> str:
    """The recording that holds the transcript with this id, if it came as a correction or a second part."""
    return str(database.value("SELECT recording FROM aliases WHERE id = ?", id) or id)


def add_alias(database: Database, alias: str, id: str) -> None:
    if alias != id:
        database.run("INSERT OR REPLACE INTO aliases VALUES (?, ?)", alias, id)


def near_duplicate(library: Library, id: str) -> RecordingRow | None:
    """An earlier recording with nearly the same words. The keyword index names the few that are compared."""
    loaded = library.load(id)
    words, terms = loaded.entry.words, loaded.timeline.postings.terms
    earlier = [entry for entry in library.entries(None) if entry.number < loaded.entry.number]
    if not (alike := [entry.id for entry in earlier if _LEAST_SHARED * words <= entry.words <= words / _LEAST_SHARED]):
        return None
    scores: Counter[str] = Counter()
    for stretch in np.array_split(terms, _PROBES):
        middle = stretch[max(len(stretch) - _PROBE_TERMS, 0) // 2 :][:_PROBE_TERMS]
        scores.update({found: round(score) + 1 for found, _, score in library.keyword_hits(middle.tolist(), alike, 1)})
    shares = {
        other: _shared(loaded.timeline, library.load(other).timeline) for other, _ in scores.most_common(_CANDIDATES)
    }
    best = max(shares, key=shares.__getitem__, default=None)
    return library.store.entry(best) if best and shares[best] >= _LEAST_SHARED else None


def _shared(one: Timeline, other: Timeline) -> float:
    mine, theirs = (
        np.unique(terms[:-1].astype(np.uint64) << np.uint64(32) | terms[1:])
        for terms in (one.postings.terms, other.postings.terms)
    )
    return len(np.intersect1d(mine, theirs, assume_unique=True)) / max(len(mine), len(theirs), 1)
