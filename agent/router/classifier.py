"""Name the intent of a request, by kernel ridge regression on its embedding and its n-grams.

It is fitted to the examples on first use, in a few seconds, and kept beside the downloaded models.
"""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talktree.agent.router.examples import EXAMPLES, labelled_requests, request_words
from talktree.models.embedder import local_embedder
from talktree.models.hub import converted
from talktree.transcript.terms import TOKEN
from talktree.transcript.timeline import Vectors, unit

_BUCKETS = 1 << 13
_SHARPNESS = 2.0
_NGRAM_WEIGHT = 0.6
_RIDGE = 0.1
_SMALL_NUMBER = re.compile(r"(?<![\d:])\d\d?(?![\d:])")


class Classifier:
    def __init__(self, embedding_model: str) -> None:
        self._embedder = local_embedder(embedding_model)
        folder = converted(EXAMPLES, self._fit, variant=embedding_model)
        with np.load(folder / "router.npz") as stored:
            self._fitted = dict(stored)
        self._vocabulary = frozenset(self._fitted["vocabulary"].tolist())

    def scores(self, request: str) -> dict[str, float]:
        """For each intent, about 1 if the request asks for that and about 0 if not."""
        fitted, text = self._fitted, _plain(request)
        vector = unit(self._embedder.embed([text]) - fitted["centre"])
        scores = _kernel(vector, fitted["vectors"]) @ fitted["by_example"]
        scores += _ngrams([text], self._vocabulary) @ fitted["by_ngram"]
        return dict(zip(fitted["intents"].tolist(), scores[0].tolist(), strict=True))

    def _fit(self, folder: Path) -> None:
        texts, labels = zip(*((_plain(text), intent) for text, intent in labelled_requests()), strict=True)
        intents = sorted(set(labels))
        vocabulary = request_words()
        embedded = self._embedder.embed(texts)
        centre = embedded.mean(axis=0)
        vectors, ngrams = unit(embedded - centre), _ngrams(texts, vocabulary)
        kernel = _kernel(vectors, vectors) + _NGRAM_WEIGHT * ngrams @ ngrams.T
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        weights = np.linalg.solve(kernel, np.equal.outer(labels, intents).astype(np.float32))
        np.savez(
            folder / "router.npz",
            intents=intents,
            vocabulary=sorted(vocabulary),
            centre=centre,
            vectors=vectors,
            by_example=weights,
            by_ngram=_NGRAM_WEIGHT * ngrams.T @ weights,
        )


@cache
def classifier(embedding_model: str) -> Classifier:
    return Classifier(embedding_model)


def _plain(request: str) -> str:
    """People leave out capitals and question marks, and one count asks for the same as another."""
    return _SMALL_NUMBER.sub("3", request.casefold().replace("’", "'")).strip(" ?？¿!！.。")


def _kernel(vectors: Vectors, examples: Vectors) -> Vectors:
    likeness: Vectors = np.exp(_SHARPNESS * (vectors @ examples.T - 1))
    return likeness


def _ngrams(texts: Sequence[str], vocabulary: frozenset[str]) -> NDArray[np.float32]:
    """Hashed runs of words, with every topic word alike, and runs of letters, which bear typos and other languages."""
    words, letters = np.zeros((2, len(texts), _BUCKETS // 2), np.float32)
    for row, text in enumerate(texts):
        shape = ["^", *(word if word in vocabulary else "*" for word in TOKEN.findall(text)), "$"]
        runs = [" ".join(shape[at : at + size]) for size in (1, 2, 3) for at in range(len(shape) - size + 1)]
        words[row, _buckets(runs)] = 1
        size, padded = 4 if text.isascii() else 2, f" {text} "
        letters[row, _buckets([padded[at : at + size] for at in range(len(padded) - size + 1)])] = 1
    return unit(np.hstack([unit(words), unit(letters)]))


def _buckets(features: Sequence[str]) -> list[int]:
    return [zlib.crc32(feature.encode()) % (_BUCKETS // 2) for feature in features]
