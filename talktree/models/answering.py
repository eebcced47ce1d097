"""The reranker and the reader of this process. Each is downloaded on first use, and loaded once."""

import threading
from functools import cache

from talktree.models.reader import Reader
from talktree.models.reranker import ENGLISH_RERANKER, MULTILINGUAL_RERANKER, Reranker

_LOADING = threading.Lock()
_reader, _reranker = cache(Reader), cache(Reranker)


def load_reader() -> Reader:
    with _LOADING:
        return _reader()


def load_reranker(language: str) -> Reranker:
    with _LOADING:
        return _reranker(ENGLISH_RERANKER if language == "en" else MULTILINGUAL_RERANKER)
