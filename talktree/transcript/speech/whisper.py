"""Whisper's steps on chunks of at most 30 seconds: encode, detect the language, decode, and time the words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens, merge_punctuations
from numpy.typing import NDArray

from talktree.transcript.speech.chunks import Chunk
from talktree.transcript.speech.loading import load_whisper
from talktree.transcript.tracks import as_float
from talktree.transcript.types import Word

SECONDS = 30
_STATES = 50
"""The encoder's outputs for each second."""
_FEWEST_STATES = 130
"""CTranslate2 would take 80 or 128 of them for a spectrogram."""
_OPENING, _CLOSING = "\"'“¿¡([{-", "\"'.。,，!！?？:：”)]}、"


class Encoded(NamedTuple):
    chunk: Chunk
    states: NDArray[np.float32]


class Decoded(NamedTuple):
    tokens: list[int]
    log_chance: float
    """For the mean token."""
    no_speech: float
    repeats: bool


class Whisper:
    def __init__(self, model: str | None) -> None:
        self._whisper = load_whisper(model)
        self._model, self.languages = self._whisper.model, self._whisper.supported_languages

    def tokenizer(self, language: str) -> Any:
        return Tokenizer(self._whisper.hf_tokenizer, self._model.is_multilingual, "transcribe", language)

    def encode(self, chunk: Chunk, *, padded: bool = True) -> Encoded:
        """Without padding it takes time in proportion to its length, but is only good for telling the language."""
        features = self._whisper.feature_extractor(as_float(chunk.sound()))[:, :-1]
        features = pad_or_trim(features, 3000 if padded else min(3000, features.shape[1] + 2 * _FEWEST_STATES))
        states = self._model.encode(_view([features]), to_cpu=True).to(ctranslate2.DataType.float32)
        return Encoded(chunk, np.array(states)[0])

    def language_chances(self, encoded: Encoded, start: float = 0, end: float = SECONDS) -> dict[str, float]:
        """For a part of a chunk. Its states tell its language, so it needn't be encoded again."""
        if not self._model.is_multilingual:
            return {"en": 1.0}
        first = min(round(start * _STATES), len(encoded.states) - _FEWEST_STATES)
        states = encoded.states[first : max(round(end * _STATES), first + _FEWEST_STATES)]
        return {token[2:-2]: chance for token, chance in self._model.detect_language(_view([states]))[0]}

    def decode(self, batch: Sequence[Encoded], languages: Sequence[str], context: list[int]) -> list[Decoded]:
        """Greedily: wider beams are slower, and favour the shorter text that has no punctuation.

        Its time stamps are not used, but without writing them it leaves out whole sentences.
        """
        tokenizers = list(map(self.tokenizer, languages))
        return self._generate(batch, [self._whisper.get_prompt(tokenizer, context) for tokenizer in tokenizers])

    def go_on(self, encoded: Encoded, language: str, context: list[int], tokens: list[int]) -> Decoded:
        """`tokens` and what follows them. With time stamps it may leave the last words for a next window."""
        prompt = self._whisper.get_prompt(self.tokenizer(language), context, without_timestamps=True)
        return self._generate([encoded], [prompt + tokens])[0]

    def _generate(self, batch: Sequence[Encoded], prompts: list[list[int]]) -> list[Decoded]:
        tokenizer = self.tokenizer("en")
        results = self._model.generate(
            _view([encoded.states for encoded in batch]),
            prompts,
            beam_size=1,
            suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
            return_scores=True,
            return_no_speech_prob=True,
        )
        decoded = []
        for result in results:
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            repeats = get_compression_ratio(tokenizer.decode(tokens)) > 2.4
            decoded.append(Decoded(tokens, result.scores[0], result.no_speech_prob, repeats))
        return decoded

    def align(self, encoded: Encoded, tokens: list[int], language: str) -> list[Word]:
        """The words of `tokens` in the recording's time, each with the space before it."""
        if not tokens:
            return []
        frames = max(8, round(encoded.chunk.seconds * 2 * _STATES))
        [words] = self._whisper.find_alignment(self.tokenizer(language), [tokens], _view([encoded.states]), frames)
        merge_punctuations(words, _OPENING, _CLOSING)
        timed = (Word(word["word"], float(word["start"]), float(word["end"])) for word in words if word["word"])
        return list(map(encoded.chunk.place, timed))


def _view(arrays: Sequence[NDArray[np.float32]]) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(np.stack(arrays), np.float32))
