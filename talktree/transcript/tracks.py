"""Decode every track and channel of a recording to temporary files, so that memory doesn't grow with its length."""

import math
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import av
import numpy as np
from numpy.typing import NDArray

from talktree.errors import InputError, StorageError
from talktree.transcript.limits import check_hours
from talktree.transcript.media import open_media

if TYPE_CHECKING:
    from av.container import InputContainer

RATE = 16_000
"""What the speech models take."""
Sound = NDArray[np.int16]
_MOST_CHANNELS = 32
_GAP_SECONDS = 0.1


class Channel:
    """Mono samples in a temporary file. Several threads can read it."""

    def __init__(self, folder: Path | None) -> None:
        self._file, self._lock, self._length = tempfile.TemporaryFile(dir=folder), threading.Lock(), 0  # noqa: SIM115

    def __len__(self) -> int:
        return self._length

    def write(self, at: int, sound: Sound) -> None:
        """Whatever lies between the end and `at` is silence."""
        with self._lock:
            try:
                self._file.seek(2 * at)
                self._file.write(sound.tobytes())
            except OSError as error:
                raise StorageError(f"Can't hold the decoded sound: {error.strerror}. Free some disk space.") from error
            self._length = max(self._length, at + len(sound))

    def read(self, start: int, stop: int) -> Sound:
        """Samples past the end are silence."""
        sound = np.zeros(stop - start, np.int16)
        with self._lock:
            self._file.seek(2 * start)
            self._file.readinto(sound.data)
        return sound

    def close(self) -> None:
        self._file.close()


class _Track:
    """Writes one track's channels, with silence wherever it has a gap, so that its times are those of a player."""

    def __init__(self, first: av.AudioFrame, channels: list[Channel], rate: int, origin: float) -> None:
        self._layout, self._channels, self._rate, self._origin = first.layout, channels, rate, origin
        self._kind: tuple[str, str, int] | None = None
        self._resampler: av.AudioResampler | None = None
        self._at: int | None = None

    @property
    def seconds(self) -> float:
        return (self._at or 0) / self._rate

    def add(self, frame: av.AudioFrame) -> None:
        kind = frame.format.name, frame.layout.name, frame.sample_rate
        if not self._resampler or kind != self._kind:
            self.flush()
            self._kind, self._resampler = kind, av.AudioResampler("s16", self._layout, self._rate)
        self._write(self._resampler.resample(frame))

    def flush(self) -> None:
        self._write(self._resampler.resample(None) if self._resampler else ())

    def _write(self, frames: Iterable[av.AudioFrame]) -> None:
        for frame in frames:
            due = self.seconds if frame.time is None else frame.time - self._origin
            check_hours(max(due, self.seconds))
            if self._at is None or due > self.seconds + _GAP_SECONDS:
                self._at = round(due * self._rate)
            samples = frame.to_ndarray().reshape(-1, len(self._channels)).astype(np.int16, copy=False)
            if len(kept := samples[max(0, -self._at) :]):  # A seek lands before the start that was asked for.
                for channel, sound in zip(self._channels, kept.T, strict=True):
                    channel.write(max(0, self._at), sound)
            self._at += len(samples)


def origin_of(container: "InputContainer") -> float:
    """The time stamp that a player shows as 0."""
    return (container.start_time or 0) / av.time_base


def seek(container: "InputContainer", seconds: float) -> None:
    """Go to somewhere before `seconds`. Decoders need a moment to settle, and some formats seek only roughly."""
    if seconds > 2:
        container.seek(round((origin_of(container) + seconds - 2) * av.time_base))


@contextmanager
def decoded(
    path: Path,
    folder: Path | None = None,
    *,
    rate: int = RATE,
    start: float = 0,
    end: float = math.inf,
    progress: Callable[[float], None] = lambda share: None,
) -> Iterator[list[Channel]]:
    """Each channel of each track, from `start` to at least `end`. There are none if the file has no sound."""
    channels: list[Channel] = []
    tracks: dict[int, _Track] = {}
    with ExitStack() as stack:
        with open_media(path) as container:
            length = min(end, (container.duration or 0) / av.time_base) - start
            check_hours(length)
            streams = [stream for stream in container.streams.audio if stream.codec_context]
            seek(container, start)
            for number, packet in enumerate(container.demux(streams) if streams else ()):
                for frame in _frames(packet):
                    if (index := packet.stream.index) not in tracks:
                        if len(channels) + (count := frame.layout.nb_channels) > _MOST_CHANNELS:
                            raise InputError(f"It has more than {_MOST_CHANNELS} channels. Mix it down first.")
                        channels += [stack.enter_context(closing(Channel(folder))) for _ in range(count)]
                        tracks[index] = _Track(frame, channels[-count:], rate, origin_of(container) + start)
                    tracks[index].add(frame)
                reached = max((track.seconds for track in tracks.values()), default=0)
                if reached > end - start + 2:  # Tracks are interleaved, and one may lag behind.
                    break
                if number % 1000 == 0:
                    progress(min(1.0, reached / length) if length > 0 else 0.0)
            for track in tracks.values():
                track.flush()
        yield channels


def _frames(packet: "av.Packet[Any]") -> Iterator[av.AudioFrame]:
    with suppress(av.InvalidDataError):  # Players skip a damaged packet too.
        yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))


def mixed(channels: Sequence[Channel], start: int, stop: int) -> Sound:
    """The mean of the channels. One that is out of phase is turned over, or it would cancel the others."""
    total = channels[0].read(start, stop).astype(np.float32)
    for channel in channels[1:]:
        sound = channel.read(start, stop).astype(np.float32)
        opposed = (total * sound).sum() < -0.3 * math.sqrt(float((total**2).sum()) * float((sound**2).sum()))
        total += -sound if opposed else sound
    return np.asarray((total / len(channels)).clip(-32767, 32767), np.int16)


def excerpt(path: Path, start: float, end: float) -> Sound:
    """A short part of a recording, in mono."""
    with decoded(path, start=start, end=end) as channels:
        stop = min(round((end - start) * RATE), max(map(len, channels), default=0))
        return mixed(channels, 0, stop) if stop > 0 else np.zeros(0, np.int16)


def as_float(sound: Sound) -> NDArray[np.float32]:
    return sound.astype(np.float32) / np.float32(32768)
