"""The learned scorer: what each sentence does, and how likely it is to be in the minutes.

It is two linear layers of logistic regression, fitted by `benchmarks.minutes_fit`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from talktree.models.embedder import ENGLISH, MULTILINGUAL
from talktree.summaries.features import context, is_conversation, ngram_places, profile
from talktree.summaries.tables import Table
from talktree.transcript.timeline import Timeline

WEIGHTS = Path(__file__).with_name("scorer.npz")
ACTS = ("decision", "promise", "request", "task", "question", "chatter", "show", "advert", "other")
"""A promise is the speaker's own task, a request is the listener's, and a question is one that is left open.
"show" is what a podcast's host and guest say about the show itself."""
TASKS, ASIDES = ("promise", "request", "task"), ("chatter", "show", "advert")
GENRES = ("lecture", "meeting", "podcast")
VARIANTS = {"english": (ENGLISH, True), "multilingual": (MULTILINGUAL, False), "words": (None, True)}
"""Each set of weights, with the embedder whose vectors it reads, and whether it reads English words."""
_ADVERT_LINES = 10
_FEW_LINES = 60


class Scores(NamedTuple):
    """Each table has a chance for every sentence."""

    acts: Mapping[str, Table]
    outcome: Table
    """That minutes would record it as a decision or an action item."""
    highlight: Table
    """That minutes would record it at all."""
    genre: str
    """What the recording as a whole is: one of `GENRES`."""

    @property
    def aside(self) -> Table:
        """That it is small talk, the running of the meeting, or in an advert."""
        advert = self.acts["advert"]
        # An advert's middle reads like any other talk, so it is known by both of its ends.
        padded = np.pad(advert, _ADVERT_LINES)
        reach = np.lib.stride_tricks.sliding_window_view(padded, _ADVERT_LINES + 1).max(axis=1)
        within = np.minimum(reach[: len(advert)], reach[_ADVERT_LINES:])
        aside: Table = np.maximum(sum(self.acts[act] for act in ASIDES), within > 0.5)
        return aside


_SCORES: WeakKeyDictionary[Timeline, Scores | None] = WeakKeyDictionary()


def scores_of(timeline: Timeline, embedder: str) -> Scores | None:
    """None for a language other than English whose vectors come from an embedder that the scorer doesn't know."""
    if timeline not in _SCORES:
        variant = _variant(timeline.language, embedder)
        _SCORES[timeline] = _score(timeline, variant) if variant else None
    return _SCORES[timeline]


def acts_of(text: str, vector: Table, language: str, embedder: str) -> dict[str, float] | None:
    """What a sentence on its own does, such as one that a model wrote."""
    if not (variant := _variant(language, embedder)):
        return None
    return dict(zip(ACTS, _first_layer([text], vector[None], variant)[0][0].tolist(), strict=True))


def _variant(language: str, embedder: str) -> str | None:
    known = (
        name for name, (own, words) in VARIANTS.items() if own in (embedder, None) and (language == "en" or not words)
    )
    return next(known, None)


@cache
def weights() -> dict[str, Table]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)


@cache
def _vocabulary() -> tuple[frozenset[str], dict[str, int]]:
    common, grams = (weights()[name].tobytes().decode().split("\n") for name in ("common", "ngrams"))
    return frozenset(common), {gram: number for number, gram in enumerate(grams)}


def _first_layer(texts: Sequence[str], vectors: Table, variant: str) -> tuple[Table, Table]:
    """The chance of each act, and what the words alone add to the log odds of the outcome and the highlight."""
    (embedder, reads_words), fitted = VARIANTS[variant], weights()
    odds = np.tile(fitted[f"{variant} bias"], (len(texts), 1))
    if embedder:
        odds += vectors @ fitted[f"{variant} vectors"]
    if reads_words:
        rows, columns, values = ngram_places(texts, *_vocabulary())
        terms = fitted[f"{variant} ngrams"][columns].T * values
        odds += np.column_stack([np.bincount(rows, column, len(texts)) for column in terms])
    acts = np.exp(odds[:, : len(ACTS)])
    return acts / acts.sum(axis=1, keepdims=True), odds[:, len(ACTS) :]


def _score(timeline: Timeline, variant: str) -> Scores:
    fitted = weights()
    acts, odds = _first_layer([sentence.text for sentence in timeline.sentences], timeline.vectors, variant)
    noted = 1 / (1 + np.exp(-odds - context(timeline, acts) @ fitted[f"{variant} context"]))
    genres = profile(timeline, acts) @ fitted[f"{variant} genre"]
    # A meeting that is taken for something else loses its decisions, so a few lines must say that they are a show.
    unannounced = len(timeline) < _FEW_LINES and acts[:, [ACTS.index("show"), ACTS.index("advert")]].max() < 0.5
    genres -= 99 * np.array([is_conversation(timeline), False, unannounced])
    genre = GENRES[int(np.argmax(genres))]
    return Scores(dict(zip(ACTS, acts.T, strict=True)), noted[:, 0], noted[:, 1], genre)
