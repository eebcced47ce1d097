"""Which sentences answer a question, as against those that merely raise it or stand near the answer."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval import cues
from talktree.retrieval.answer_kinds import COUNTED, gives
from talktree.retrieval.flow import after, before
from talktree.retrieval.network import predict
from talktree.retrieval.signals import Signals
from talktree.transcript.timeline import Vectors

_SHORTLIST = 20
_NAMES_IT = 3.0
_WANTS_OUTCOME = re.compile(
    r"(?i)\b(?:deci[ds]\w+|agree[ds]?|conclu\w+|final\w*|outcome|settle\w*|beschl\w+|entschi\w+)"
)


class Candidates(NamedTuple):
    """Sentences, best first."""

    sentences: NDArray[np.intp]
    scores: Vectors


def rank_answers(signals: Signals, topic: Vectors) -> Candidates:
    sentences, features = answer_features(signals, topic)
    scores = predict("points" if signals.query.broad else "facts", features)[0]
    keywords = signals.keywords
    if signals.query.broad and keywords.words:  # A topic may be named only in passing, which the scorer hasn't learnt.
        whole = (keywords.counts[keywords.weights.argmax()] > 0) & (keywords.weights @ keywords.near > 0.9)
        scores += _NAMES_IT * whole[sentences] / max(whole.sum(), 1)
    order = np.argsort(-scores, kind="stable")
    return Candidates(sentences[order], scores[order])


def answer_features(signals: Signals, topic: Vectors) -> tuple[NDArray[np.intp], Vectors]:
    """A shortlist of sentences, and a column of features for each."""
    flow, words, weights = signals.flow, signals.timeline.words, signals.keywords.weights
    said = signals.keywords.said
    covered = weights @ said
    match = signals.similarity + covered
    earlier, later, reply = before(match), after(match), _reply(signals, match)
    matching = np.maximum.reduce([match, 0.85 * earlier, 0.7 * later, reply]) + 0.3 * signals.voices[0]
    picked = np.union1d(
        _best(signals, matching + 0.03 * topic), _best(signals, 0.6 * match + topic + np.minimum(flow.content, 6) / 6)
    )
    previous = np.maximum(said, before(said))
    rows: list[NDArray[np.generic]] = [
        signals.similarity,
        signals.distinctive / 4,
        covered,
        weights @ previous,
        weights @ np.maximum.reduce([previous, before(said, 2), after(said)]),
        weights @ (said * (np.cumsum(said, axis=1) == 1)),
        earlier,
        before(match, 2),
        later,
        reply,
        np.maximum(topic, -8) / 4,
        np.exp(topic),
        *signals.voices,
        flow.asks,
        np.log1p(np.clip(flow.content - said.sum(axis=0), 0, 12)) / 2,
        words < 6,
        np.log(words) / 2,
        2 * flow.content / np.maximum(words, 8),
        np.log1p(flow.turn_words) / 4,
    ]
    features = np.array([row[picked] for row in rows], np.float32)
    return picked, np.vstack([features, *_wording(signals, picked.tolist(), earlier[picked])], dtype=np.float32)


def _best(signals: Signals, scores: NDArray[np.floating]) -> NDArray[np.intp]:
    allowed = np.flatnonzero(signals.allowed)
    if len(allowed) <= _SHORTLIST:
        return allowed
    return allowed[np.argpartition(-scores[allowed], _SHORTLIST)[:_SHORTLIST]]


def _wording(signals: Signals, picked: list[int], earlier: Vectors) -> list[NDArray[np.generic]]:
    def saying(cue: re.Pattern[str]) -> NDArray[np.bool_]:
        return np.array([signals.flow.says(cue, number) for number in picked])

    texts = [signals.timeline.sentences[number].text for number in picked]
    kind, topic = signals.query.kind, signals.query.topic
    given = np.array([kind is not None and gives(kind, text, topic) for text in texts])
    names = [person.name.casefold().split()[-1] for person in signals.people] + [
        person.name.casefold().split()[0] for person in signals.people
    ]
    settles = saying(cues.SETTLES)
    return [
        given & (kind in COUNTED),
        given & (kind not in COUNTED),
        np.array([any(name in text.casefold() for name in names) for text in texts]),
        saying(cues.ANNOUNCES),
        saying(cues.LEANS_BACK) * earlier,
        settles,
        settles & bool(_WANTS_OUTCOME.search(signals.query.asked)),
        saying(cues.SUPERSEDED),
    ]


def _reply(signals: Signals, match: Vectors) -> Vectors:
    """How well the question that each sentence replies to matches, fading as the reply goes on."""
    flow = signals.flow
    asked = np.where(flow.asks, np.maximum(match, 0.8 * before(match)), 0)
    of_turn = np.zeros(flow.turns[-1] + 2, np.float32)
    of_turn[1:] = np.maximum.reduceat(asked * flow.closing, np.flatnonzero(flow.opens))
    replies: Vectors = np.maximum(of_turn[flow.turns] * flow.opening, before(asked)) * ~flow.asks
    return replies
