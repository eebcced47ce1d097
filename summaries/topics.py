"""Rank the phrases of a span by how well each names what the span is about."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from talktree.summaries.phrases import Phrase
from talktree.summaries.reading import Reading, Scores
from talktree.transcript.timeline import Span

WEIGHTS = {
    "repeats": 1.0,
    "own": 1.0,
    "central": 2.0,
    "announced": 0.8,
    "early": 0.5,
    "compound": 0.9,
    "long": -0.2,
    "rarity": 1.0,
    "proper": 0.1,
    "words": 0.5,
    "once": -0.5,
}


class Topic(NamedTuple):
    phrase: Phrase
    score: float
    times: int


def topics(reading: Reading, span: Span) -> Iterator[Topic]:
    """The phrases of `span`, best first."""
    ids, counts, signals = features(reading, span)
    scores = sum((WEIGHTS[name] * values for name, values in signals.items()), np.zeros(len(ids)))
    for at in np.argsort(-scores, kind="stable"):
        yield Topic(reading.phrases.all[ids[at]], float(scores[at]), int(counts[at]))


def distinct(ranked: Iterable[Topic], taken: Iterable[Phrase] = ()) -> Iterator[Topic]:
    """Those that share no word with a better one, nor with any of `taken`."""
    used = {stem for phrase in taken for stem in phrase.stems}
    for topic in ranked:
        if used.isdisjoint(topic.phrase.stems):
            used |= topic.phrase.stems
            yield topic


def features(reading: Reading, span: Span) -> tuple[np.ndarray, np.ndarray, dict[str, Scores]]:
    timeline, phrases = reading.timeline, reading.phrases
    rows = phrases.rows(span)
    ids, firsts, which, counts = np.unique(
        phrases.ids[rows], return_index=True, return_inverse=True, return_counts=True
    )
    sentences = phrases.sentences[rows]
    found = [phrases.all[number] for number in ids]
    central = (timeline.vectors[span.first : span.stop] @ timeline.vector(span))[sentences - span.first]
    delay = timeline.offsets[sentences] - timeline.offsets[span.first]
    lengths = np.array([phrase.words for phrase in found])
    weight: dict[str, float] = {}
    for phrase, count in zip(found, counts.tolist(), strict=True):
        for stem in phrase.stems:
            weight[stem] = weight.get(stem, 0) + count
    return (
        ids,
        counts,
        {
            "repeats": np.log(counts),
            "own": counts / (phrases.counts[ids] + 1),
            "central": np.bincount(which, central, len(ids)) / counts,
            "announced": np.minimum(np.bincount(which, reading.announced[rows] * np.exp(-delay / 150), len(ids)), 1),
            "early": np.exp(-delay[firsts] / 80),
            "compound": 1.0 * (lengths > 1),
            "long": np.maximum(lengths - 2.0, 0),
            "rarity": np.array([phrase.rarity for phrase in found]),
            "proper": np.array([float(phrase.proper) for phrase in found]),
            "words": np.log([sum(map(weight.__getitem__, phrase.stems)) / phrase.words for phrase in found]),
            "once": 1.0 * (phrases.counts[ids] == 1),
        },
    )
