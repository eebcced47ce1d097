"""An embedder as the search uses it: each text embedded once, and similarities on one scale for any embedder."""

import numpy as np

from talktree.models.embedder import Embedder
from talktree.transcript.timeline import Vectors

# Embedders differ in what a cosine means: for some, unrelated texts have 0, and for others 0.7. These pairs measure it.
_PAIRS = (
    ("When does the train leave", "The last train goes at a quarter past nine, I think."),
    ("the price of the tickets", "So we'd charge twelve dollars a seat, and half that for children."),
    ("Why did the server crash", "It ran out of memory during the nightly backup."),
    ("how plants make energy", "The leaves use sunlight to turn water and carbon dioxide into sugar."),
    ("Who is writing the report", "Okay, I'll draft the report and send it round."),
    ("hiring plans", "We want to bring on two more engineers before the summer."),
    ("How long should the bread bake", "Leave the loaf in the oven for about forty minutes."),
    ("the colour of the logo", "I mean, I'd keep the logo green, it's what people know."),
)
_RANGES: dict[str, tuple[float, float]] = {}


class Meaning:
    """Lasts for one search."""

    def __init__(self, name: str, embedder: Embedder) -> None:
        self._name, self._embedder = name, embedder
        self._vectors: dict[str, Vectors] = {}

    def vector(self, text: str) -> Vectors:
        if text not in self._vectors:
            self._vectors[text] = self._embedder.embed([text])[0]
        return self._vectors[text]

    def similarity(self, vectors: Vectors, text: str) -> Vectors:
        return self.scaled(vectors @ self.vector(text))

    def scaled(self, cosines: Vectors) -> Vectors:
        """About 0 for unrelated texts, and about 1 for a question and its answer."""
        if self._name not in _RANGES:
            _RANGES[self._name] = _measure(self._embedder)
        unrelated, related = _RANGES[self._name]
        return (cosines - unrelated) / max(related - unrelated, 0.02)


def _measure(embedder: Embedder) -> tuple[float, float]:
    vectors = embedder.embed([text for pair in _PAIRS for text in pair])
    cosines = vectors[::2] @ vectors[1::2].T
    paired = np.eye(len(_PAIRS), dtype=bool)
    return float(cosines[~paired].mean()), float(cosines[paired].mean())
