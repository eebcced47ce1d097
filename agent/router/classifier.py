"""Name the intent of a request, by kernel ridge regression on its embedding and its n-grams.

It is fitted to the examples on first use, in some seconds, and kept beside the downloaded models.
"""

import re
import threading
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from talktree.agent.router.examples import EXAMPLES, labelled_requests, request_words
from talktree.models.embedder import local_embedder
from talktree.models.hub import converted
from talktree.transcript.terms import TOKEN, frequencies
from talktree.transcript.timeline import Vectors, unit

_SHARPNESS = 2.0
_NGRAM_WEIGHT = 0.6
_RIDGE = 0.3
_LEAST_USES = 3
_SMALL_NUMBER = re.compile(r"(?<![\d:])\d\d?(?![\d:])")
_LOADING = threading.Lock()


class Classifier:
    def __init__(self, embedding_model: str) -> None:
        self._embedder = local_embedder(embedding_model)
        folder = converted(EXAMPLES, self._fit, variant=embedding_model)
        with np.load(folder / "router.npz") as stored:
            self._fitted = dict(stored)
        self._words = dict.fromkeys(self._fitted["words"].tolist())
        self._columns = {ngram: column for column, ngram in enumerate(self._fitted["ngrams"].tolist())}

    def scores(self, request: str) -> dict[str, float]:
        """For each intent, about 1 if the request asks for that and about 0 if not."""
        fitted, text = self._fitted, TOKEN.sub(lambda word: self._without_typo(word[0]), _plain(request))
        vector = unit(self._embedder.embed([text]) - fitted["centre"])
        scores = _kernel(vector, fitted["vectors"]) @ fitted["by_example"]
        scores += _weighted([_ngrams(text, self._words)], self._columns, fitted["rarity"]) @ fitted["by_ngram"]
        return dict(zip(fitted["intents"].tolist(), scores[0].tolist(), strict=True))

    def _without_typo(self, word: str) -> str:
        if len(word) < 4 or word in self._words or word in frequencies("en"):
            return word
        near = process.extractOne(word, self._words.keys(), scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else word

    def _fit(self, folder: Path) -> None:
        texts, labels = zip(*((_plain(text), intent) for text, intent in labelled_requests()), strict=True)
        intents, words = sorted(set(labels)), request_words()
        found = [_ngrams(text, words) for text in texts]
        counts = Counter(ngram for each in found for ngram in each)
        uses = {ngram: count for ngram, count in sorted(counts.items()) if count >= _LEAST_USES}
        rarity = 1 + np.log(len(texts) / np.array(list(uses.values()), np.float32))
        ngrams = _weighted(found, {ngram: column for column, ngram in enumerate(uses)}, rarity)
        embedded = self._embedder.embed(texts)
        vectors = unit(embedded - (centre := embedded.mean(axis=0)))
        kernel = _kernel(vectors, vectors) + _NGRAM_WEIGHT * (ngrams @ ngrams.T)
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        weights = np.linalg.solve(kernel, np.equal.outer(labels, intents).astype(np.float32))
        np.savez(
            folder / "router.npz",
            intents=intents,
            words=sorted(words),
            ngrams=list(uses),
            rarity=rarity,
            centre=centre,
            vectors=vectors,
            by_example=weights,
            by_ngram=_NGRAM_WEIGHT * (ngrams.T @ weights),
        )


_loaded = cache(Classifier)


def classifier(embedding_model: str) -> Classifier:
    with _LOADING:
        return _loaded(embedding_model)


def _plain(request: str) -> str:
    """People leave out capitals and question marks, and one count asks for the same as another."""
    return _SMALL_NUMBER.sub("3", request.casefold().replace("’", "'")).strip(" ?？¿!！.。")


def _kernel(vectors: Vectors, examples: Vectors) -> Vectors:
    likeness: Vectors = np.exp(_SHARPNESS * (vectors @ examples.T - 1))
    return likeness


def _ngrams(text: str, known: Collection[str]) -> set[str]:
    """Words and pairs of them, with every topic word alike, and runs of letters, which carry to other word forms."""
    words, padded = ["^", *(word if word in known else "*" for word in TOKEN.findall(text)), "$"], f" {text} "
    runs = {"word " + " ".join(words[at : at + size]) for size in (1, 2) for at in range(len(words) - size + 1)}
    sizes = (4,) if text.isascii() else (1, 2, 4)
    return runs | {f"<{padded[at : at + size]}>" for size in sizes for at in range(len(padded) - size + 1)}


def _weighted(texts: Sequence[set[str]], columns: Mapping[str, int], rarity: Vectors) -> Vectors:
    """A row of unit length for each text's n-grams, in which words and letters weigh the same."""
    rows = np.zeros((len(texts), len(columns)), np.float32)
    for row, ngrams in zip(rows, texts, strict=True):
        for start in ("word", "<"):
            found = [columns[ngram] for ngram in ngrams if ngram in columns and ngram.startswith(start)]
            row[found] = unit(rarity[found]) / np.sqrt(2)
    return rows
