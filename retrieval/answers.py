"""Which sentences answer a question, as against those that merely raise it or stand near the answer."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.answer_kinds import gives
from talktree.retrieval.network import predict
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Vectors

_SHORTLIST = 48
_ANNOUNCES = re.compile(
    r"""\b(?:agenda|(?:talk|talking|speak|go\sover|hear|ask\syou)\s(?:\w+\s){0,3}?about|(?:move|moving)\son|next\s(?:up|item|topic)
    |(?:let's|we'll|i'll|will|to)\s(?:now\s)?(?:discuss|cover|start\swith|turn|look\sat|go\sthrough)|wondering|curious|questions?
    |tell\s(?:us|me)|(?:can|could)\syou|tagesordnung|frage|reden\swir|pregunta|hablar\sde)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Candidates(NamedTuple):
    """Sentences, best first."""

    sentences: NDArray[np.intp]
    scores: Vectors


def rank_answers(signals: Signals, topic: Vectors) -> Candidates:
    sentences, features = answer_features(signals, topic)
    scores = predict("points" if signals.query.broad else "facts", features)
    order = np.argsort(-scores, kind="stable")
    return Candidates(sentences[order], scores[order])


def answer_features(signals: Signals, topic: Vectors) -> tuple[NDArray[np.intp], Vectors]:
    """A shortlist of sentences, and a column of features for each."""
    flow, words = signals.flow, signals.timeline.words
    said = np.minimum(signals.keywords.counts, 1)
    covered = signals.keywords.weights @ said
    match = signals.similarity + covered
    nearby = np.maximum.reduce([said, _before(said), _before(said, 2), _after(said)])
    reply = _reply(signals, match)
    rough = np.maximum.reduce([match, 0.85 * _before(match), 0.7 * _after(match), reply]) + 0.15 * topic
    picked = np.flatnonzero(signals.allowed)
    picked = picked[np.argsort(-(rough - (flow.content == 0))[picked], kind="stable")[:_SHORTLIST]]
    rows = [
        signals.similarity,
        signals.distinctive / 4,
        covered,
        signals.keywords.weights @ nearby,
        np.maximum(_before(match), 0.8 * _before(match, 2)),
        _after(match),
        reply,
        topic / 4,
        signals.voice,
        flow.asks,
        np.log1p(np.clip(flow.content - (said == 1).sum(axis=0), 0, 12)) / 2,
        words < 6,
        flow.content / np.maximum(words, 8),
    ]
    return picked, np.vstack([np.array(rows)[:, picked], *_wording(signals, picked)], dtype=np.float32)


def _wording(signals: Signals, picked: NDArray[np.intp]) -> list[list[bool]]:
    texts = [signals.timeline.sentences[number].text for number in picked]
    kind, topic = signals.query.kind, signals.query.topic
    given = [kind is not None and gives(kind, text, topic) for text in texts]
    counted = kind in ("time", "duration", "money", "number")
    announces = [bool(_ANNOUNCES.search(text)) for text in texts]
    return [[each and counted for each in given], [each and not counted for each in given], announces]


def _reply(signals: Signals, match: Vectors) -> Vectors:
    """How well the question that each sentence replies to matches, fading as the reply goes on."""
    flow = signals.flow
    asked = np.where(flow.asks, np.maximum(match, 0.8 * _before(match)), 0)
    of_turn = np.zeros(flow.turns[-1] + 2, np.float32)
    np.maximum.at(of_turn, flow.turns + 1, asked * flow.closing)
    replies: Vectors = np.maximum(of_turn[flow.turns] * flow.opening, _before(asked)) * ~flow.asks
    return replies


def _before(rows: Vectors, steps: int = 1) -> Vectors:
    """For each sentence, the value of the one that many steps before it."""
    moved = np.zeros_like(rows)
    moved[..., steps:] = rows[..., :-steps]
    return moved


def _after(rows: Vectors) -> Vectors:
    return _before(rows[..., ::-1])[..., ::-1]
