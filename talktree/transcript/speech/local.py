"""Transcribe on this machine, each part in its own language."""

from collections.abc import Sequence

from talktree.errors import InputError
from talktree.transcript.speech.chunks import Chunk
from talktree.transcript.speech.languages import LanguageFinder
from talktree.transcript.speech.loading import SIDE_BY_SIDE
from talktree.transcript.speech.phrases import glossary, utterances_of
from talktree.transcript.speech.types import Heard, Hints
from talktree.transcript.speech.whisper import SECONDS, Decoded, Encoded, Whisper
from talktree.transcript.tracks import RATE

_CONTEXT_TOKENS = 200
_TAIL_SECONDS = 0.4
_LOST_SECONDS, _LOST_SHARE = 4, 0.3


class LocalTranscriber:
    chunk_seconds, batch, side_by_side = SECONDS, 4, SIDE_BY_SIDE

    def __init__(self, model: str | None, hints: Hints) -> None:
        self._whisper, self._language = Whisper(model), hints.language
        if hints.language and hints.language not in self._whisper.languages:
            raise InputError(f"{model or 'This Whisper'} doesn't know the language {hints.language}. Choose another.")
        encode = self._whisper.tokenizer("en").encode
        terms = glossary(hints.terms, lambda text: len(encode(text)) <= _CONTEXT_TOKENS)
        self._context = encode(f" {terms}") if terms else []
        self._languages = LanguageFinder(self._whisper)

    def hear(self, chunks: Sequence[Chunk]) -> list[Heard]:
        parts = [(number, *part) for number, chunk in enumerate(chunks) for part in self._by_language(chunk)]
        decoded = self._whisper.decode([part[1] for part in parts], [part[2] for part in parts], self._context)
        heard: list[list[Heard]] = [[] for _ in chunks]
        for (number, encoded, language), text in zip(parts, decoded, strict=True):
            heard[number].append(self._checked(encoded, language, text))
        return list(map(Heard.joined, heard))

    def _checked(self, encoded: Encoded, language: str, text: Decoded) -> Heard:
        """Where Whisper gets stuck or leaves much out, it seldom does so again in each half."""
        chunk = encoded.chunk
        if (text.no_speech > 0.6 or text.log_chance < -0.8) and chunk.is_noise():
            return Heard([], None)
        words = self._whisper.align(encoded, text.tokens, language)
        if text.repeats:  # What it made up has no sound to be aligned with.
            words = [word for word in words if (word.end or 0) - (word.start or 0) > 0.05]
        elif words and chunk.runs[-1].stop / RATE - (words[-1].end or 0) > _TAIL_SECONDS:
            longer = self._whisper.go_on(encoded, language, self._context, text.tokens)
            if len(longer.tokens) > len(text.tokens) and not longer.repeats:
                words = self._whisper.align(encoded, longer.tokens, language)
        said = list(utterances_of(words))
        missed = Chunk(chunk.source, tuple(chunk.missed(said)))
        lost = missed.seconds > max(_LOST_SECONDS, _LOST_SHARE * chunk.seconds) and not missed.is_noise()
        if (text.repeats or lost) and (middle := len(chunk.runs) // 2):
            return Heard.joined(self.hear([chunk.part(0, middle), chunk.part(middle, len(chunk.runs))]))
        return Heard(said, language)

    def _by_language(self, chunk: Chunk) -> list[tuple[Encoded, str]]:
        encoded = self._whisper.encode(chunk)
        parts = [(chunk, self._language)] if self._language else self._languages.parts(encoded)
        return [(encoded if len(parts) == 1 else self._whisper.encode(part), language) for part, language in parts]
