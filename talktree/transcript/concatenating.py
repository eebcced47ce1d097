"""Write two recordings as one file."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np

from talktree.errors import InputError

_RATE = 48_000


def concatenate(parts: Sequence[tuple[Path, float]], folder: Path) -> Path:
    """Each part is a file and the second at which it starts. Returns the new file, which is in `folder`.

    Videos of one kind, as one recorder writes them, are copied as they are. Of any others only the sound is joined.
    """
    try:
        kinds = {_video_kind(path) for path, _ in parts}
        if len(kinds) == 1 and None not in kinds:
            return _copied(parts, folder / f"joined{parts[0][0].suffix.lower()}")
        return _encoded(parts, folder / "joined.m4a")
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise InputError(
            f"The audio or video of these can't be joined: {error}. Detach it, and join them then."
        ) from None


def _streams(container: Any) -> list[Any]:
    """The picture, unless it is only a cover, and the sound."""
    moving = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    return [*moving[:1], *container.streams.audio[:1]]


def _video_kind(path: Path) -> tuple[object, ...] | None:
    """All that must be the same for one decoder to play two files in a row. None for sound alone."""
    with av.open(path) as container:
        codecs = [stream.codec_context for stream in _streams(container)]
        if not codecs or codecs[0].type != "video":
            return None
        shapes = ((c.width, c.height) if c.type == "video" else (c.sample_rate, c.channels) for c in codecs)
        return container.format.name, *shapes, *((codec.name, codec.extradata) for codec in codecs)


def _copied(parts: Sequence[tuple[Path, float]], target: Path) -> Path:
    with av.open(target, "w") as output:
        written: list[Any] = []
        last: dict[int, Fraction] = {}
        for path, start in parts:
            with av.open(path) as container:
                streams = _streams(container)
                written = written or [output.add_stream_from_template(stream) for stream in streams]
                for packet in container.demux(streams):
                    if packet.pts is None or packet.time_base is None:
                        continue
                    number, unit = streams.index(packet.stream), packet.time_base
                    shift = round(start / unit)
                    # A file's first packets are decoded before its start, and Matroska doesn't say when.
                    decoded = shift + (packet.pts - round(1 / unit) if packet.dts is None else packet.dts)
                    packet.dts = max(decoded, int(last[number] / unit) + 1) if number in last else decoded
                    packet.pts = max(packet.pts + shift, packet.dts)
                    last[number] = packet.dts * unit
                    packet.stream = written[number]
                    output.mux(packet)
    return target


def _encoded(parts: Sequence[tuple[Path, float]], target: Path) -> Path:
    with av.open(target, "w", options={"movflags": "faststart"}) as output:
        stream = output.add_stream("aac", rate=_RATE, layout="mono", bit_rate=64_000, options={"aac_coder": "fast"})
        samples = 0

        def write(frame: av.AudioFrame) -> None:
            nonlocal samples
            frame.pts, frame.time_base, frame.sample_rate = samples, Fraction(1, _RATE), _RATE
            samples += frame.samples
            output.mux(stream.encode(frame))

        for path, start in parts:
            while (gap := min(round(start * _RATE) - samples, _RATE)) > 0:
                write(av.AudioFrame.from_ndarray(np.zeros((1, gap), np.float32), "fltp", "mono"))
            resampler = av.AudioResampler("fltp", "mono", _RATE)
            with av.open(path) as container:
                for frame in container.decode(audio=0):
                    for resampled in resampler.resample(frame):
                        write(resampled)
        output.mux(stream.encode(None))
    return target
