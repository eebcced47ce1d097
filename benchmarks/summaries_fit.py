"""Fit the weights that rank a chapter's phrases, and show how they do on a genre that they weren't fitted to.

python -m benchmarks.summaries_fit DATA
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets import cached_vectors
from benchmarks.summaries_data import meetings, podcasts, tinyrec
from talktree.summaries.reading import reading_of
from talktree.summaries.topics import WEIGHTS, signals_of
from talktree.transcript.timeline import Span

SHARPNESS = 20
PENALTY = 0.001
JITTER_WORDS = 80


class Example(NamedTuple):
    signals: np.ndarray
    gains: np.ndarray
    """How much nearer each phrase is to the chapter's heading than to the recording's other headings."""
    nearest: np.ndarray
    exact: bool


def examples(recording, random, names):
    """Each chapter twice: as it is, and with its start moved, since found boundaries are seldom exact."""
    timeline, reading = recording.timeline, reading_of(recording.timeline)
    similar = cached_vectors(reading.texts) @ cached_vectors([heading for _, heading in recording.headings]).T
    for at, (span, _) in enumerate(recording.headings):
        start = timeline.offsets[span.first] + random.normal(0, min(JITTER_WORDS, timeline.size(span) / 5))
        moved = Span(min(int(np.searchsorted(timeline.offsets, start)), span.stop - 1), span.stop)
        for exact, each in ((True, span), (False, moved)):
            ids, _, signals = signals_of(timeline, reading, each)
            names[:] = signals
            if len(ids) > 1:
                gains = similar[ids, at] - np.delete(similar[ids], at, axis=1).mean(axis=1)
                yield Example(np.float32([*signals.values()]).T, gains, similar[ids].argmax(axis=1) == at, exact)


def fit(genres):
    """A softmax over each chapter's phrases. A chapter counts by its best gain, and small genres count for more."""
    rows = [example for genre in genres for example in genre]
    shares = np.array([max(e.gains.max(), 0) / len(genre) ** 0.5 for genre in genres for e in genre])
    shares /= shares.sum()
    signals, sizes = np.vstack([e.signals for e in rows]), np.array([len(e.gains) for e in rows])
    wanted = np.exp(SHARPNESS * np.concatenate([e.gains for e in rows]))
    starts = np.cumsum(sizes) - sizes
    wanted *= np.repeat(shares / np.add.reduceat(wanted, starts), sizes)

    def loss(weights):
        scores = np.float64(signals @ np.float32(weights))
        totals = np.add.reduceat(np.exp(scores), starts)
        slope = np.float32(np.exp(scores) * np.repeat(shares / totals, sizes) - wanted) @ signals
        return shares @ np.log(totals) - wanted @ scores + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

    return minimize(loss, np.zeros(signals.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x


def nearest(genre, weights):
    return np.mean([example.nearest[(example.signals @ weights).argmax()] for example in genre if example.exact])


def main(data):
    random, genres, names = np.random.default_rng(0), defaultdict(list), []
    for recording in [*meetings(data, "train"), *podcasts(data), *tinyrec(data)]:
        if recording.timeline.language == "en" and len(recording.headings) > 1:
            genres[recording.genre] += examples(recording, random, names)
    print("The share of top phrases that are nearest to their own heading\ngenre      commonest  genre left out")
    for name, genre in genres.items():
        weights = fit([other for other in genres.values() if other is not genre])
        print(f"{name:10} {nearest(genre, np.array(names) == 'repeats'):9.3f} {nearest(genre, weights):9.3f}")
    weights = fit([genre for name, genre in genres.items() if name != "TinyRec"])
    WEIGHTS.write_text(json.dumps(dict(zip(names, weights.round(3).tolist(), strict=True)), indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
