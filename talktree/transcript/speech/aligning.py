"""Time the words of text that a server gave without times."""

import logging
import re

import numpy as np

from talktree.errors import ModelError
from talktree.transcript.speech.chunks import Chunk
from talktree.transcript.speech.whisper import Whisper
from talktree.transcript.types import Word

MODEL = "openai/whisper-tiny"
"""Finding known words takes far less than recognizing them."""
_MOST_TOKENS = 440


class Aligner:
    def __init__(self) -> None:
        self._whisper: Whisper | None = None
        try:
            self._whisper = Whisper(MODEL)
        except ModelError as error:
            logging.getLogger(__name__).warning("The server gives no times, so they are estimated. %s", error)

    def words(self, chunk: Chunk, text: str, language: str | None) -> list[Word]:
        if self._whisper:
            tokenizer = self._whisper.tokenizer("en")
            tokens = tokenizer.encode(f" {text}")
            if len(tokens) <= _MOST_TOKENS and max(tokens) < tokenizer.eot:
                encoded = self._whisper.encode(chunk)
                if language not in self._whisper.languages:
                    language = max((self._whisper.language_chances(encoded)).items(), key=lambda pair: pair[1])[0]
                return self._whisper.align(encoded, tokens, language or "en")
        return _spread(chunk, text)


def _spread(chunk: Chunk, text: str) -> list[Word]:
    """Evenly over the chunk's speech."""
    words = re.findall(r"\s*\S+", text)
    spoken = np.cumsum([0, *(end - start for start, end in chunk.speech)]).repeat(2)[1:-1]
    edges = np.interp(np.cumsum([0, *map(len, words)]) / len(text) * spoken[-1], spoken, np.ravel(chunk.speech))
    return [chunk.place(Word(word, float(edges[at]), float(edges[at + 1]))) for at, word in enumerate(words)]
