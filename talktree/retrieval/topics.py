"""The chance that each sentence is part of the stretch of talk that a question asks about.

A scorer rates each cell as the start of that stretch, as its end and as lying inside it. A cell's chance is the sum
over all the stretches that hold it, which takes one pass in each direction.
"""

import re

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.cells import REACHES, Cells
from talktree.retrieval.keywords import Keywords
from talktree.retrieval.network import predict
from talktree.retrieval.signals import Signals, standard
from talktree.transcript.timeline import Vectors

INSIDE_SCALE = 0.1
_SATURATION = np.sqrt(REACHES / 2).astype(np.float32)[:, None]
_EARLY = re.compile(r"(?i)\b(?:beginning|at the start|opening|introduc\w+|recap|(?:last|previous) meeting|agenda)\b")
_LATE = re.compile(r"(?i)\b(?:end of the|at the end|wrap\w*|closing|next (?:meeting|steps?)|final(?:ly)?|tasks?)\b")


def topic_chances(signals: Signals) -> Vectors:
    """The logarithm of each sentence's chance."""
    cells = signals.flow.cells
    ratings = predict("topics", topic_features(signals))
    inside = np.log(stretch_chances(ratings)[2] + 1e-9)
    # The scorer's last row rates each cell by itself, which tells apart the cells of one stretch.
    chances: Vectors = ((inside + ratings[3] - ratings[3].max()) / 2).astype(np.float32)[cells.of]
    return chances


def stretch_chances(ratings: Vectors) -> NDArray[np.float64]:
    """Three rows: the chance that the stretch starts at each cell, that it ends there, and that it holds the cell."""
    totals = np.concatenate([[0], np.cumsum(ratings[2] * INSIDE_SCALE, dtype=np.float64)])
    starts, ends = ratings[0] - totals[:-1], ratings[1] + totals[1:]
    begun, unended = np.logaddexp.accumulate(starts), np.logaddexp.accumulate(ends[::-1])[::-1]
    odds = np.array([starts + unended, begun + ends, begun + unended])
    chances: NDArray[np.float64] = np.exp(odds - np.logaddexp.reduce(odds[0]))
    return chances


def topic_features(signals: Signals) -> Vectors:
    """One column for each cell. The rows are relative to the recording, so they suit any embedder."""
    flow, query, cells = signals.flow, signals.query, signals.flow.cells
    peaks = np.maximum(signals.distinctive - 1, 0) ** 2
    around = cells.means(np.vstack([signals.distinctive, peaks, signals.setting_distinctive, signals.voices]))
    said = _bm25(cells, signals.keywords)
    said_of_setting = _bm25(cells, signals.setting_keywords)[2] if query.setting else said[2]
    turn = np.log1p(flow.turn_words) / 3
    own = [signals.distinctive / 2, signals.distinctive / 2 * flow.asks, turn * flow.opens, turn * (flow.closing == 1)]
    rows = [
        standard(around[:3]),
        around[3],
        around[4, :, :3],
        standard(said),
        said[2] / (said[2].max(axis=-1, keepdims=True) + 1e-6),
        standard(said_of_setting),
        standard(cells.sides(cells.gather(_within_sentences(signals)))[:, :, :3]),
        cells.gather(np.array(own, np.float32), np.maximum),
        _sections(signals),
        _places(cells.count, query.text),
    ]
    whole = [query.broad, bool(query.setting), bool(signals.people), np.log(np.clip(cells.count, 120, 1200) / 320)]
    constant = np.broadcast_to(np.array(whole)[:, None], (len(whole), cells.count))
    return np.concatenate([*(row.reshape(-1, cells.count) for row in rows), constant], dtype=np.float32)


def _bm25(cells: Cells, keywords: Keywords) -> Vectors:
    """BM25 of the windows before, after and around each cell, at every reach."""
    own = cells.gather(keywords.counts)
    sides = cells.sides(own)
    counts = np.concatenate([sides, sides.sum(axis=1, keepdims=True) - own[:, None, None]], axis=1)
    return np.tensordot(keywords.weights, counts / (counts + _SATURATION), 1)


def _within_sentences(signals: Signals) -> Vectors:
    """Where several keywords meet in one sentence, and where the named speaker is the one who is on the topic."""
    said = signals.keywords.said
    covered, voice = signals.keywords.weights @ said, signals.voices[0]
    return np.array([covered**2 * (said.sum(axis=0) > 1), covered * voice, (signals.distinctive - 1).clip(0) * voice])


def _sections(signals: Signals) -> Vectors:
    """How like the question the summary of each cell's section is, and whether the cell starts or ends the section."""
    cells = signals.flow.cells
    firsts = cells.of[[span.first for span in signals.summaries.spans]]
    rows = np.zeros((3, cells.count), np.float32)
    section = np.maximum(np.searchsorted(firsts, np.arange(cells.count), "right") - 1, 0)
    rows[0] = standard(signals.summary_similarity)[section]
    rows[1, firsts] = rows[2, firsts - 1] = 2
    return rows


def _places(count: int, question: str) -> NDArray[np.float64]:
    """Where each cell lies, and whether that is where the question points: "at the end", "the recap"."""
    numbers = np.arange(count)
    place = (numbers + 0.5) / count
    early, late = np.exp(-numbers / 20), np.exp(-numbers[::-1] / 20)
    pointed = early * bool(_EARLY.search(question)) + late * bool(_LATE.search(question))
    return np.array([place, np.minimum(place, 1 - place) ** 0.5, early**2, late**2, 3 * pointed])
