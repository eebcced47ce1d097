"""The odds that each sentence is part of the talk that a question asks about."""

import numpy as np

from talktree.retrieval.flow import REACHES
from talktree.retrieval.keywords import Keywords
from talktree.retrieval.network import predict
from talktree.retrieval.signals import Signals, standard
from talktree.transcript.timeline import Vectors

_SATURATION = np.sqrt(np.array(REACHES, np.float32) / 50)[:, None]


def topic_odds(signals: Signals) -> Vectors:
    return predict("topics", topic_features(signals))


def topic_features(signals: Signals) -> Vectors:
    """One column for each sentence. Most rows are relative to the recording, so they suit any embedder."""
    flow, query = signals.flow, signals.query
    close = np.maximum(standard(signals.similarity) - 1, 0)
    meanings = np.stack([close, signals.distinctive, signals.setting_distinctive, close * signals.voice])
    said = _bm25(signals, signals.keywords)
    around = [
        standard(flow.means(meanings)),
        standard(said),
        said / (said.max(axis=-1, keepdims=True) + 1e-6),
        standard(_bm25(signals, signals.setting_keywords) if query.setting else said),
        flow.means(signals.voice[None]),
    ]
    own = [meanings[0], meanings[1], signals.voice, flow.place, np.minimum(flow.place, 1 - flow.place) ** 0.5]
    whole = [query.broad, bool(query.setting), bool(signals.named), np.log(signals.timeline.offsets[-1].clip(3e3, 3e4))]
    rows = [part.reshape(-1, len(close)) for part in around]
    return np.vstack([*rows, *own, np.repeat(np.array(whole)[:, None], len(close), axis=1)], dtype=np.float32)


def _bm25(signals: Signals, keywords: Keywords) -> Vectors:
    """BM25 of the windows before, after and around each sentence, at every reach."""
    sides = signals.flow.sides(keywords.counts)
    counts = np.concatenate([sides, sides.sum(axis=1, keepdims=True) - keywords.counts[:, None, None]], axis=1)
    return np.tensordot(keywords.weights, counts / (counts + _SATURATION), 1)
