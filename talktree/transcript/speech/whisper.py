"""Transcribe on this machine, with faster-whisper."""

import re
from collections.abc import Iterator
from typing import Any

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel

from talktree.errors import ModelError
from talktree.models.encoders import WORKERS
from talktree.transcript.speech.conversion import whisper_folder
from talktree.transcript.speech.sound import Sound, as_float
from talktree.transcript.types import Utterance, Word

DEFAULTS = {"cpu": "openai/whisper-small", "cuda": "openai/whisper-large-v3-turbo"}
_SIZE = re.compile(r"(?:tiny|base|small|medium)(?:\.en)?|large-v[23](?:-turbo)?")


def load_whisper(model: str | None) -> Any:
    """On the GPU if there is one that works. A driver without CUDA's libraries only fails once it is used."""
    if ctranslate2.get_cuda_device_count():
        try:
            whisper = _load(model or DEFAULTS["cuda"], "cuda")
            whisper.encode(np.zeros((whisper.model.n_mels, 3000), np.float32))
            return whisper
        except RuntimeError:
            pass
    model = model or DEFAULTS["cpu"]
    try:
        return _load(model, "cpu")
    except (RuntimeError, KeyError, ValueError, TypeError) as error:
        problem = " ".join(str(error).split())[:120]
        raise ModelError(f"Can't load {model} as Whisper ({problem}). Check TALKTREE_TRANSCRIPTION_MODEL.") from error


def _load(model: str, device: str) -> Any:
    folder = whisper_folder(f"openai/whisper-{model}" if _SIZE.fullmatch(model) else model)
    return WhisperModel(str(folder), device=device, compute_type="auto", cpu_threads=WORKERS)


class LocalTranscriber:
    def __init__(self, model: str | None) -> None:
        self._whisper = load_whisper(model)
        self.language: str | None = None

    def hear(self, sound: Sound, offset: float) -> Iterator[Utterance]:
        """What is said in a piece that starts at `offset`. The first piece with speech sets the language."""
        segments, about = self._whisper.transcribe(
            as_float(sound),
            language=self.language,
            language_detection_segments=3,
            word_timestamps=True,
            vad_filter=True,
            beam_size=1,  # Wider beams are slower, and favour the shorter text that has no punctuation.
            condition_on_previous_text=False,  # Or one slip, such as a repeated phrase, can go on for minutes.
        )
        for segment in segments:
            self.language = about.language
            words = tuple(
                Word(word.word.strip(), round(offset + float(word.start), 3), round(offset + float(word.end), 3))
                for word in segment.words
            )
            if words:
                yield Utterance(None, segment.text.strip(), words[0].start, words[-1].end, words)
