"""A recording's sound as 16 kHz mono samples."""

import io
import wave
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import av
import numpy as np
from numpy.typing import NDArray

from talktree.errors import InputError
from talktree.transcript.limits import check_hours
from talktree.transcript.media import open_media

if TYPE_CHECKING:
    from av.container import InputContainer

RATE = 16_000
Sound = NDArray[np.int16]
_PIECE = 600 * RATE
"""As WAV this is 19 MB, under OpenAI's limit of 25 MB. It also bounds the memory that Whisper's spectrogram takes."""
_QUIET = RATE // 4


def decode(path: Path) -> Sound:
    """The first sound track, with silence wherever it has a gap, so that its times are those of a player."""
    samples = bytearray()
    with open_media(path) as container:
        if not container.streams.audio:
            raise InputError("It has no sound to transcribe. Put a transcript of the same name beside it.")
        check_hours((container.duration or 0) / av.time_base)
        origin = (container.start_time or 0) / av.time_base
        for _, frames in groupby(_frames(container), lambda f: (f.format.name, f.layout.name, f.sample_rate)):
            for frame in _resampled(frames):
                written = len(samples) / 2 / RATE
                due = written if frame.time is None else frame.time - origin
                check_hours(max(due, written))
                if due > written + 0.1:
                    samples += bytes(2 * round((due - written) * RATE))
                samples += frame.to_ndarray().tobytes()
    return np.frombuffer(samples, np.int16)


def _frames(container: "InputContainer") -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        with suppress(av.InvalidDataError):  # Players skip a damaged packet too.
            yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))


def _resampled(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    resampler = av.AudioResampler("s16", "mono", RATE)
    for frame in frames:
        yield from resampler.resample(frame)
    yield from resampler.resample(None)


def pieces(sound: Sound, most: int = _PIECE) -> Iterator[tuple[float, Sound]]:
    """Parts of at most `most` samples, each with its start in seconds, cut at the quietest moment near their end."""
    start = 0
    while len(sound) - start > most:
        steps = max(1, most // 10 // _QUIET)
        first = start + most - steps * _QUIET
        loudness = as_float(sound[first : start + most]).reshape(steps, _QUIET).std(axis=1)
        cut = first + int(loudness.argmin()) * _QUIET + _QUIET // 2
        yield start / RATE, sound[start:cut]
        start = cut
    if len(sound) - start > _QUIET:
        yield start / RATE, sound[start:]


def as_float(sound: Sound) -> NDArray[np.float32]:
    return sound.astype(np.float32) / np.float32(32768)


def as_wav(sound: Sound) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, len(sound), "NONE", ""))
        file.writeframes(sound.tobytes())
    return buffer.getvalue()
