"""The reranker: a cross-encoder that reads a question and a passage together, and rates how well they match."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from talktree.models.encoders import WORKERS, ctranslate_encoder
from talktree.models.hub import model_file

ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
_MOST_TOKENS = 256
_HEADS = {"bert": ("bert.pooler.dense", "classifier"), "xlm-roberta": ("classifier.dense", "classifier.out_proj")}


class Reranker:
    """The encoder runs in CTranslate2, and its small head in numpy."""

    def __init__(self, model: str, precision: str = "int8") -> None:
        weights = model_file(model, "model.safetensors")
        self._kind = json.loads(model_file(model, "config.json").read_bytes())["model_type"]
        self._encoder = ctranslate_encoder(model, weights, precision)
        self._tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        with safe_open(weights, "numpy") as file:
            self._head = [
                file.get_tensor(f"{name}.{part}") for name in _HEADS[self._kind] for part in ("weight", "bias")
            ]

    def scores(self, question: str, passages: Sequence[str]) -> list[float]:
        """Logits, from about -11 to 11. Each pair runs alone, so nothing is padded and no score depends on another."""
        with ThreadPoolExecutor(WORKERS) as pool:
            return list(pool.map(lambda passage: self._score(question, passage), passages))

    def _score(self, question: str, passage: str) -> float:
        encoding = self._tokenizer.encode(question, passage)
        types = [encoding.type_ids] if self._kind == "bert" else None
        first = np.array(self._encoder.forward_batch([encoding.ids], token_type_ids=types).last_hidden_state)[0, 0]
        pooler, pooler_bias, weights, bias = self._head
        return float(weights[0] @ np.tanh(np.einsum("oi,i->o", pooler, first) + pooler_bias) + bias[0])
