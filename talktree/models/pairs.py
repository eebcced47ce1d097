"""Models that read two texts together, in int8: the reranker, the reader and the judge of entailment."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Encoding, Tokenizer

from talktree.models.encoders import WORKERS, ctranslate_encoder
from talktree.models.hub import cached_file, model_file

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
READER = "deepset/tinyroberta-squad2"
ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
_WEIGHTS = "model.safetensors"
_MOST_TOKENS = 384
_ANSWER_TOKENS = 30
_LOADING = threading.Lock()

Floats = NDArray[np.float32]
Pair = tuple[str, str]


class Extract(NamedTuple):
    """The characters of a passage from `start` to `end` are the reader's best answer."""

    start: int
    end: int
    odds: float
    """How much likelier that is than no answer, in logits."""


class PairModel:
    """A BERT or RoBERTa encoder in CTranslate2, and its small head in numpy."""

    def __init__(self, model: str) -> None:
        weights = model_file(model, _WEIGHTS)
        config = json.loads(model_file(model, "config.json").read_bytes())
        self.labels = [label.lower() for _, label in sorted(config.get("id2label", {}).items())]
        self.encoder = ctranslate_encoder(model, weights)
        self._typed = config["type_vocab_size"] > 1
        self._tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        with safe_open(weights, "numpy") as file:
            names = set(file.keys())
            heads = ("bert.pooler.dense", "classifier.dense", "classifier.out_proj", "classifier", "qa_outputs")
            self._head = [
                (file.get_tensor(f"{name}.weight").T.astype(np.float32), file.get_tensor(f"{name}.bias"))
                for name in heads
                if f"{name}.weight" in names
            ]

    def classify(self, pairs: Sequence[Pair]) -> Floats:
        """A row of logits for each pair."""
        (pooler, pooler_bias), (weights, bias) = self._head
        firsts = np.array([states[0] for _, states in self._encode(pairs)]).reshape(len(pairs), len(pooler))
        logits: Floats = np.tanh(np.einsum("pi,io->po", firsts, pooler) + pooler_bias) @ weights + bias
        return logits

    def extract(self, pairs: Sequence[Pair]) -> list[Extract]:
        """For each question and passage, the words that answer best."""
        weights, bias = self._head[-1]
        return [_best_span(encoding, states @ weights + bias) for encoding, states in self._encode(pairs)]

    def _encode(self, pairs: Sequence[Pair]) -> list[tuple[Encoding, Floats]]:
        """Each pair runs alone: nothing is padded, and its scores don't depend on the pairs beside it."""

        def run(pair: Pair) -> tuple[Encoding, Floats]:
            encoding = self._tokenizer.encode(*pair)
            types = [encoding.type_ids] if self._typed else None
            output = self.encoder.forward_batch([encoding.ids], token_type_ids=types)
            return encoding, np.array(output.last_hidden_state)[0]

        with ThreadPoolExecutor(WORKERS) as pool:
            return list(pool.map(run, pairs))


def _best_span(encoding: Encoding, logits: Floats) -> Extract:
    inside = np.flatnonzero([sequence == 1 for sequence in encoding.sequence_ids])
    if not len(inside):
        return Extract(0, 0, -np.inf)
    lengths = inside[None] - inside[:, None]
    sums = np.where((lengths >= 0) & (lengths < _ANSWER_TOKENS), logits[inside, :1] + logits[inside, 1], -np.inf)
    first, last = inside[list(np.unravel_index(sums.argmax(), sums.shape))]
    return Extract(encoding.offsets[first][0], encoding.offsets[last][1], float(sums.max() - logits[0].sum()))


def pair_model(model: str) -> PairModel:
    """Downloaded on first use, and loaded once in a process."""
    with _LOADING:
        return _loaded(model)


def is_downloaded(model: str) -> bool:
    return cached_file(model, _WEIGHTS) is not None


@cache
def _loaded(model: str) -> PairModel:
    return PairModel(model)
