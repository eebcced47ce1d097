"""Transcribe through an OpenAI-compatible server."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from talktree.errors import ModelError
from talktree.models.server import RejectedError, Server
from talktree.settings import Settings
from talktree.transcript.readers.records import Record, nest_words
from talktree.transcript.speech.sound import RATE, Sound, as_wav, pieces
from talktree.transcript.types import Utterance, Word

DEFAULT = "whisper-1"
"""Of OpenAI's models, only this one times its words."""
_UNTIMED_PIECE = 30 * RATE
# From the most exact times to none. A server that refuses one is asked for the next.
_FORMATS: list[dict[str, Any]] = [
    {"response_format": "verbose_json", "timestamp_granularities": ["word", "segment"]},
    {"response_format": "verbose_json"},
    {"response_format": "json"},
]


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
    language = None
    """Servers name it in too many ways, so it is told from the text."""

    def __init__(self, url: str, settings: Settings) -> None:
        self._server = Server(url, settings.transcription_api_key, settings.timeout, "TRANSCRIPTION_")
        self._model = settings.transcription_model or DEFAULT
        self._formats = list(_FORMATS)

    def hear(self, sound: Sound, offset: float) -> Iterator[Utterance]:
        """What is said in a piece that starts at `offset`."""
        while len(self._formats) > 1:
            try:
                yield from _utterances(self._ask(sound), sound, offset)
                return
            except RejectedError:
                del self._formats[0]
        # This server gives no times, so short pieces stand in for them.
        for start, piece in pieces(sound, _UNTIMED_PIECE):
            yield from _utterances(self._ask(piece), piece, offset + start)

    def _ask(self, sound: Sound) -> _Reply:
        with self._server.errors(self._model):
            create = self._server.client.audio.transcriptions.with_raw_response.create
            response = create(model=self._model, file=("sound.wav", as_wav(sound), "audio/wav"), **self._formats[0])
        try:
            return _Reply.model_validate_json(response.content)
        except ValidationError as error:
            url = self._server.url
            raise ModelError(f"{url} sent no transcript. Check TALKTREE_TRANSCRIPTION_BASE_URL.") from error


def _utterances(reply: _Reply, sound: Sound, offset: float) -> Iterator[Utterance]:
    segments = reply.segments or [_Segment(text=reply.text, start=0, end=len(sound) / RATE)]
    for segment in nest_words(list(map(dict, segments)), list(map(dict, reply.words or ()))):
        timed = map(dict, segment["words"])
        words = tuple(Word(word["word"].strip(), *_moved(word, offset)) for word in timed)
        yield Utterance(None, " ".join(segment["text"].split()), *_moved(segment, offset), words)


def _moved(timed: Record, offset: float) -> tuple[float, float]:
    return round(offset + timed["start"], 3), round(offset + timed["end"], 3)
