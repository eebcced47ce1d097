"""Find where a later recording comes back to a task."""

import re

import numpy as np

from talktree.models.embedder import Embedder
from talktree.transcript.terms import term_id, terms
from talktree.transcript.timeline import Timeline

_LEAST_SIMILARITY = 0.55
_LEAST_TERMS = 2


def mention(task: str, timeline: Timeline, embedder: Embedder) -> int | None:
    """The sentence that is most like `task`, if it is close both in meaning and in its words."""
    ids, holders = timeline.postings
    wanted = np.isin(ids, [term_id(term) for term in terms(task, timeline.language)])
    pairs = np.unique(ids[wanted].astype(np.int64) << 24 | holders[wanted])
    shared = np.bincount(pairs & (1 << 24) - 1, minlength=len(timeline))
    if shared.max() < _LEAST_TERMS:
        return None
    # A task in the speakers' own words may have a sentence of context beside it.
    pieces = [task, *(piece for piece in re.split(r"(?<=[.?!。]) (?:\[…\] |— [^:]+: )?", task) if len(piece) > 25)]
    similarity = (timeline.vectors @ embedder.embed(pieces).T).max(axis=1) * (shared >= _LEAST_TERMS)
    return int(similarity.argmax()) if similarity.max() >= _LEAST_SIMILARITY else None
