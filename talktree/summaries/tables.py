"""The tables that a reading consists of. They are stored as bytes, so a change here needs a new `FORMAT`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.timeline import Span, Timeline

Table = NDArray[Any]
Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

FORMAT = "3:"
"""What was stored in another format is read again from its transcript."""
_OPENING_WORDS = 400
PLAIN, DESCRIBED, LINKED, JOINED, PAIRED, ACTIVITY = range(6)
"""The forms of "pass", "monthly pass", "price of steel", "bikes for students", "time and cost" and "fixing bikes"."""
PHRASE = np.dtype(
    [
        ("terms", "<u4", 4),  # The ids of its content words, then zeros.
        ("term_counts", "<u2", 4),  # How often the recording has each of them.
        ("rarity", "<f2", 4),  # From 0 for everyday words to 1 for words that general use hardly knows.
        ("count", "<u4"),
        ("form", "u1"),
        ("proper", "?"),
        ("vague", "?"),  # It holds a word that names no topic alone.
        ("plural", "?"),
        ("abstract", "?"),
        ("article", "?"),  # It is mostly said with one.
    ]
)
MENTION = np.dtype(
    [
        ("phrase", "<u4"),
        ("sentence", "<u4"),
        ("whole", "?"),  # It is all of a noun phrase, rather than a part of one.
        ("announced", "?"),
        ("subject", "?"),  # It opens a clause.
        ("defined", "?"),
    ]
)
SENTENCE = np.dtype(
    [
        ("merit", "<f2"),
        ("facts", "u1"),  # How many names and numbers it has.
        ("chatter", "?"),
        ("asks", "?"),
        ("agenda", "?"),  # It says what the recording is for.
    ]
)


def opening(timeline: Timeline) -> Span:
    return Span(0, min(len(timeline), int(np.searchsorted(timeline.offsets, _OPENING_WORDS))))


def occurrences(wanted: Table, among: Table) -> Numbers:
    ordered = np.sort(among)
    return np.searchsorted(ordered, wanted, "right") - np.searchsorted(ordered, wanted)
