"""Whether a recording answers a question at all."""

import numpy as np

from talktree.retrieval.network import predict
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Vectors


def answer_odds(signals: Signals) -> float:
    """Log odds, which are comparable between recordings. Above 0, the recording answers."""
    return float(predict("verdict", verdict_features(signals)[:, None])[0])


def verdict_features(signals: Signals) -> Vectors:
    allowed, keywords = signals.allowed, signals.keywords
    weights = np.array([word.weight for word in keywords.words], np.float32)
    shares = weights / max(weights.sum(), 1e-9)
    counts = keywords.counts * allowed
    together = shares @ np.minimum(signals.flow.sides(counts)[:, :, :2].sum(axis=1), 1).transpose(1, 0, 2)
    absent = 1 - np.minimum(counts.max(axis=1), 1)
    similarity = np.sort(signals.similarity[allowed])[::-1]
    return np.array(
        [
            similarity[0],
            similarity[:5].mean(),
            *together.max(axis=1),
            shares @ absent,
            (weights * absent).max(initial=0),
            np.log1p(weights.sum()),
            signals.query.broad,
        ],
        np.float32,
    )
