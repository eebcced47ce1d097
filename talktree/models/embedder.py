"""Texts to unit vectors, on this machine or through an OpenAI-compatible server."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Protocol

import numpy as np
from tokenizers import Tokenizer

from talktree.errors import ModelError
from talktree.models.encoders import WORKERS, load_encoder
from talktree.models.hub import model_file
from talktree.models.server import RejectedError, Server
from talktree.settings import Settings, without_password
from talktree.transcript.timeline import Vectors, unit

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_DEFAULT_REMOTE = "text-embedding-3-small"
_BATCH_TOKENS = 200
_REMOTE_BATCH = 100
"""The most that Gemini takes."""
_LOADING = threading.Lock()

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise to cancel the work."""


class Embedder(Protocol):
    def embed(self, texts: Sequence[str], progress: Progress | None = None) -> Vectors: ...


def embedder_name(settings: Settings, language: str) -> str:
    """Names the vectors that `settings` give for a language. Vectors of different names never mix."""
    if settings.embedding_base_url:
        address = without_password(settings.embedding_base_url).rstrip("/")
        return f"{settings.embedding_model or _DEFAULT_REMOTE} at {address}"
    return settings.embedding_model or (ENGLISH if language == "en" else MULTILINGUAL)


def load_embedder(settings: Settings, language: str) -> Embedder:
    if settings.embedding_base_url:
        server = Server(settings.embedding_base_url, settings.embedding_api_key, settings.timeout, "EMBEDDING_")
        return RemoteEmbedder(server, settings.embedding_model or _DEFAULT_REMOTE)
    return local_embedder(embedder_name(settings, language))


def local_embedder(model: str = ENGLISH) -> "LocalEmbedder":
    with _LOADING:
        return _loaded(model)


@cache
def _loaded(model: str) -> "LocalEmbedder":
    return LocalEmbedder(model)


class LocalEmbedder:
    def __init__(self, model: str) -> None:
        self.encode = load_encoder(model)
        self.tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(256)

    def embed(self, texts: Sequence[str], progress: Progress | None = None) -> Vectors:
        if len(texts) == 1:
            return self._pool([self.tokenizer.encode(texts[0]).ids])
        distinct = list(dict.fromkeys(texts))
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(distinct)]
        order = sorted(range(len(distinct)), key=lambda number: len(tokens[number]))
        batches = list(token_batches([tokens[number] for number in order]))
        parts = []
        pool = ThreadPoolExecutor(WORKERS)
        try:
            for part in pool.map(self._pool, batches):
                parts.append(part)
                if progress:
                    progress(len(parts) / len(batches))
        finally:
            pool.shutdown(cancel_futures=True)
        row = {distinct[number]: place for place, number in enumerate(order)}
        return np.concatenate(parts)[[row[text] for text in texts]]

    def _pool(self, rows: list[list[int]]) -> Vectors:
        states = self.encode(rows)
        return unit(np.stack([state[: len(row)].sum(axis=0) for state, row in zip(states, rows, strict=True)]))


def token_batches(rows: list[list[int]]) -> Iterator[list[list[int]]]:
    """Batches of rows that are sorted by length: small enough for the processor's cache, with little padding."""
    batch: list[list[int]] = []
    for row in rows:
        if batch and len(row) * (len(batch) + 1) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    yield batch


class RemoteEmbedder:
    def __init__(self, server: Server, model: str) -> None:
        self._server, self._model, self._batch = server, model, _REMOTE_BATCH

    def embed(self, texts: Sequence[str], progress: Progress | None = None) -> Vectors:
        rows: list[list[float]] = []
        while len(rows) < len(texts):
            # 1,000 characters a text keeps a batch under OpenAI's limits; an empty text is refused.
            batch = [text[:1000].strip() or "." for text in texts[len(rows) : len(rows) + self._batch]]
            try:
                rows += self._request(batch)
            except RejectedError as error:
                if len(batch) == 1 or not (error.status == 413 or "batch" in error.said.lower()):
                    raise
                self._batch = len(batch) // 2
            if progress:
                progress(len(rows) / len(texts))
        return unit(np.array(rows, np.float32))

    def _request(self, batch: list[str]) -> list[list[float]]:
        with self._server.errors(self._model):
            reply = self._server.client.embeddings.create(model=self._model, input=batch, encoding_format="float")
        # Gemini leaves out an index of 0.
        items = sorted(getattr(reply, "data", None) or (), key=lambda item: item.index or 0)
        if len(items) != len(batch) or not all(isinstance(item.embedding, list) for item in items):
            raise ModelError(f"{self._server.url} didn't return a vector for each text. Check that it embeds.")
        return [item.embedding for item in items]
