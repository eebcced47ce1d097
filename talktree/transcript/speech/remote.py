"""Transcribe through an OpenAI-compatible server."""

import io
import re
import threading
import wave
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, ValidationError

from talktree.errors import ModelError
from talktree.models.server import RefusalError, Server
from talktree.settings import Settings
from talktree.transcript.readers.records import nest_words
from talktree.transcript.speech.chunks import Chunk, packed
from talktree.transcript.speech.phrases import glossary, utterances_of
from talktree.transcript.speech.types import Heard, Hints
from talktree.transcript.tracks import RATE, Sound
from talktree.transcript.types import Utterance, Word

if TYPE_CHECKING:
    from talktree.transcript.speech.aligning import Aligner

# From the most exact times to none. A server that refuses one is asked for the next.
_FORMATS: list[dict[str, Any]] = [
    {"response_format": "verbose_json", "timestamp_granularities": ["word", "segment"]},
    {"response_format": "verbose_json"},
    {"response_format": "json"},
]
_REFUSALS = (400, 422)
_ALIGNED_SECONDS = 30
_PROMPT_CHARACTERS = 600
_TRANSCRIBES = re.compile(r"transcri|whisper|speech.to.text|\b(?:stt|asr)\b", re.IGNORECASE)
_SPECIAL = re.compile(r"diariz|realtime|live|\d{4}-\d\d-\d\d", re.IGNORECASE)


class _Word(BaseModel, allow_inf_nan=False):
    word: str
    start: float = Field(ge=0)
    end: float = Field(ge=0)


class _Segment(BaseModel, allow_inf_nan=False):
    text: str
    start: float = Field(ge=0)
    end: float = Field(ge=0)
    words: list[_Word] | None = None


class _Reply(BaseModel):
    text: str
    segments: list[_Segment] | None = None
    words: list[_Word] | None = None


class RemoteTranscriber:
    chunk_seconds, batch = 120, 1
    """That is 4 MB as WAV, well under any server's limit, and the first words come soon."""

    def __init__(self, url: str, settings: Settings, hints: Hints) -> None:
        self._server = Server(url, settings.transcription_api_key, settings.timeout, "TRANSCRIPTION_")
        self._model, self.side_by_side = settings.transcription_model or self._listed_model(), settings.parallel_calls
        terms = glossary(hints.terms, lambda text: len(text) <= _PROMPT_CHARACTERS)
        self._hints = {name: value for name, value in (("language", hints.language), ("prompt", terms)) if value}
        self._format, self._lock = 0, threading.Lock()
        self._aligner: Aligner | None = None
        """There is one once the server is known to give no times."""

    def _listed_model(self) -> str:
        """The server's only model, or its newest plain one for transcribing."""
        advice = "Set TALKTREE_TRANSCRIPTION_MODEL to the one that transcribes"
        try:
            listed: dict[str, int] = {model["id"]: model.get("created") or 0 for model in self._server.models()}
        except RefusalError as error:
            if error.status not in (404, 405):
                raise
            raise ModelError(f"{self._server.url} doesn't list its models. {advice}.") from error
        if not (fitting := [name for name in listed if len(listed) == 1 or _TRANSCRIBES.search(name)]):
            names = ", ".join(list(listed)[:12]) or "none"
            raise ModelError(f"{self._server.url} lists these models: {names}. {advice}.")
        return max(fitting, key=lambda name: (not _SPECIAL.search(name), listed[name]))

    def hear(self, chunks: Sequence[Chunk]) -> list[Heard]:
        """Servers name the language in too many ways, so it is told from the text."""
        return [Heard(list(self._utterances(chunk)), None) for chunk in chunks]

    def _utterances(self, chunk: Chunk) -> Iterator[Utterance]:
        parts = list(packed(chunk.source, chunk.runs, _ALIGNED_SECONDS))
        if not self._aligner or len(parts) == 1:
            reply = self._ask(chunk)
            if reply.segments or reply.words or not reply.text.strip():
                yield from map(chunk.placed, _timed(reply, chunk.seconds))
                return
            if len(parts) == 1:
                yield from self._aligned(chunk, reply)
                return
        for part in parts:
            yield from self._aligned(part, self._ask(part))

    def _aligned(self, chunk: Chunk, reply: _Reply) -> Iterator[Utterance]:
        from talktree.transcript.speech.aligning import Aligner

        with self._lock:
            self._aligner = self._aligner or Aligner()
        if text := " ".join(reply.text.split()):
            yield from utterances_of(self._aligner.words(chunk, text, self._hints.get("language")))

    def _ask(self, chunk: Chunk) -> _Reply:
        """A format is given up only once a plainer one has worked: a refusal may be about something else."""
        file, tried = ("sound.wav", as_wav(chunk.sound()), "audio/wav"), self._format
        while True:
            try:
                with self._server.errors(self._model):
                    create: Any = self._server.client.audio.transcriptions.with_raw_response.create
                    response = create(model=self._model, file=file, **_FORMATS[tried] | self._hints)
                break
            except RefusalError as error:
                if error.status not in _REFUSALS or (tried := tried + 1) == len(_FORMATS):
                    raise
        self._format = max(self._format, tried)
        try:
            return _Reply.model_validate_json(response.content)
        except ValidationError as error:
            url = self._server.url
            raise ModelError(f"{url} sent no transcript. Check TALKTREE_TRANSCRIPTION_BASE_URL.") from error


def _timed(reply: _Reply, seconds: float) -> Iterator[Utterance]:
    segments = reply.segments or [_Segment(text=reply.text, start=0, end=seconds)]
    for segment in nest_words(list(map(dict, segments)), list(map(dict, reply.words or ()))):
        words = tuple(Word(word["word"].strip(), word["start"], word["end"]) for word in map(dict, segment["words"]))
        if text := " ".join(segment["text"].split()):
            yield Utterance(None, text, segment["start"], segment["end"], words)


def as_wav(sound: Sound) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, len(sound), "NONE", ""))
        file.writeframes(sound.tobytes())
    return buffer.getvalue()
