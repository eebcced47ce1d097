"""A name tagger for English: a small network on the token vectors of the embedder that adding has loaded anyway.

It reads only the few words around each word that could be a name. `benchmarks.speakers_tagger` fits it.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from talktree.models.embedder import local_embedder, token_batches
from talktree.models.encoders import WORKERS
from talktree.speakers.vocabulary import TOKEN, Look, is_capitalised, is_cased, look_of, may_open_name
from talktree.transcript.terms import frequencies

_CONTEXT_WORDS = 6
_MOST_WORDS = 40
_LOOKS = get_args(Look)

Floats = NDArray[np.float32]


class Tag(NamedTuple):
    """Log-odds about a word, from its sentence alone."""

    person: float
    """It is part of a person's name."""
    next: float
    """At the end of a turn, it would name who speaks next."""
    previous: float
    """At the start of a turn, it would name who just spoke."""


class Window(NamedTuple):
    """The part of a sentence that is read, and the words in it that are tagged."""

    sentence: str
    start: int
    end: int
    words: list[tuple[int, int]]


class Tagger:
    """Tags each sentence once."""

    def __init__(self) -> None:
        self._tags: dict[str, dict[int, Tag]] = {}

    def read(self, sentences: Iterable[str]) -> None:
        """Tag many sentences in one pass, which is faster than one by one."""
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in self._tags]
        windows = [window for sentence in new for window in windows_of(sentence)]
        scores = [_scores(rows) for rows in features_of(windows)]
        self._tags |= {sentence: {} for sentence in new}
        for window, rows in zip(windows, scores, strict=True):
            self._tags[window.sentence] |= {at: Tag(*row) for (at, _), row in zip(window.words, rows, strict=True)}

    def tags(self, sentence: str) -> dict[int, Tag]:
        """By where each word starts. A word that has none is no name."""
        if sentence not in self._tags:
            self.read([sentence])
        return self._tags[sentence]


def windows_of(sentence: str) -> Iterator[Window]:
    tokens, cased = list(TOKEN.finditer(sentence)), is_cased(sentence)
    groups: list[list[int]] = []
    for at, token in enumerate(tokens):
        if cased and not token[0][0].isupper():
            continue
        look = look_of(token[0], "en")
        follows = bool(groups) and groups[-1][-1] == at - 1 and _opens(tokens[at - 1], cased) and look != "never"
        if may_open_name(token, look, cased) or follows:
            if not groups or at - groups[-1][-1] > _CONTEXT_WORDS or at - groups[-1][0] > _MOST_WORDS:
                groups.append([])
            groups[-1].append(at)
    for group in groups:
        first, stop = group[0] - _CONTEXT_WORDS, group[-1] + _CONTEXT_WORDS + 1
        start = tokens[first].start() if first > 0 else 0
        end = tokens[stop].start() if stop < len(tokens) else len(sentence)
        yield Window(sentence, start, end, [tokens[at].span() for at in group])


def _opens(token: re.Match[str], cased: bool) -> bool:
    return may_open_name(token, look_of(token[0], "en"), cased)


def features_of(windows: Sequence[Window]) -> list[Floats]:
    """For each window, a row for each of its words: its vector, the window's, and how it is written."""
    if not windows:
        return []
    embedder = local_embedder()
    encodings = embedder.tokenizer.encode_batch([each.sentence[each.start : each.end] for each in windows])
    order = sorted(range(len(windows)), key=lambda number: len(encodings[number].ids))
    found: dict[int, Floats] = {}
    with ThreadPoolExecutor(WORKERS) as pool:
        states = pool.map(embedder.encode, token_batches([encodings[number].ids for number in order]))
        for number, state in zip(order, (state for batch in states for state in batch), strict=True):
            found[number] = _rows(windows[number], encodings[number].offsets, state)
    return [found[number] for number in range(len(windows))]


def _rows(window: Window, offsets: Sequence[tuple[int, int]], states: Floats) -> Floats:
    cased, whole, rows = is_cased(window.sentence), states[: len(offsets)].mean(axis=0), []
    for start, end in window.words:
        own = [at for at, (a, b) in enumerate(offsets) if a < b and start <= window.start + a < end] or [0]
        word = window.sentence[start:end]
        look, frequency = look_of(word, "en"), frequencies("en").get(word.lower(), 1e-7)
        place = 0 if not cased else 1 if start == 0 else 2 if is_capitalised(word) else 0
        written = [*(look == each and place == at for each in _LOOKS for at in range(3)), math.log10(frequency) + 6]
        rows.append(np.concatenate([states[own].mean(axis=0), whole, written]))
    return np.array(rows, np.float32)


@cache
def _network() -> dict[str, Floats]:
    with files("talktree.speakers").joinpath("tagger.npz").open("rb") as file, np.load(file) as saved:
        return {name: saved[name].astype(np.float32) for name in saved}


def _scores(rows: Floats) -> list[list[float]]:
    net = _network()
    person = np.maximum(rows @ net["hidden"] + net["hidden_bias"], 0) @ net["person"] + net["person_bias"]
    scores: list[list[float]] = np.hstack([person, rows @ net["roles"] + net["roles_bias"]]).tolist()
    return scores
