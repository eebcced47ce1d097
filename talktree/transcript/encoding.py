"""Write media: a copy that browsers can play, and clips with subtitles."""

import heapq
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import av
import numpy as np

from talktree.errors import InputError, StorageError
from talktree.transcript.media import open_media, picture_of
from talktree.transcript.tracks import Channel, decoded, mixed, origin_of, seek

if TYPE_CHECKING:
    from av.container import InputContainer, OutputContainer

_BROWSER_CONTAINERS = {"mov", "matroska", "ogg", "mp3", "aac", "wav", "flac"}
_BROWSER_SOUND = {"aac", "mp3", "opus", "vorbis", "flac", "pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le"}
_BROWSER_PICTURES = {"h264", "hevc", "vp9", "av1"}
"""Those that MP4 can hold as they are."""
_SPEECH_RATE, _CLIP_RATE = 24_000, 48_000
_SOUND_CODECS = {".mp3": "libmp3lame", ".wav": "pcm_s16le", ".m4a": "aac", ".mp4": "aac"}
_MILLISECOND = Fraction(1, 1000)
_TALLEST = 1080
_SUBTITLE_HEADER = (
    b"[Script Info]\nScriptType: v4.00+\nPlayResX: 384\nPlayResY: 288\n\n[V4+ Styles]\n"
    b"Format: Name, Fontname, Fontsize, PrimaryColour, Alignment\nStyle: Default,Arial,16,&Hffffff,2\n"
)
Packets = Iterator[Any]


class Cue(NamedTuple):
    """A subtitle. Its times count from the start of the clip."""

    start: float
    end: float
    text: str


def copy_needed(path: Path) -> str | None:
    """The ending of the copy that a browser needs, if it can't play the file or would play only its first track."""
    with open_media(path) as container:
        codecs = [
            stream.codec_context.codec.canonical_name for stream in container.streams.audio if stream.codec_context
        ]
        known = container.format.name.partition(",")[0] in _BROWSER_CONTAINERS
        picture = picture_of(container)
        seekable = container.duration or picture  # What a browser records has no length, and no index to seek by.
        if not codecs or (known and seekable and len(codecs) == 1 and codecs[0] in _BROWSER_SOUND):
            return None
        return ".mp4" if picture and picture.codec_context.codec.canonical_name in _BROWSER_PICTURES else ".mp3"


def write_playable(path: Path, target: Path) -> None:
    """All tracks as one. An `.mp4` also gets the picture, which is copied as it is."""
    with (
        decoded(path, target.parent, rate=_SPEECH_RATE) as channels,
        open_media(path) as container,
        _writing(target) as output,
    ):
        parts = [_copied_picture(container, output)] if target.suffix == ".mp4" else []
        length = max(map(len, channels), default=0)
        _mux(output, [*parts, _sound(channels, length, output, _SOUND_CODECS[target.suffix], _SPEECH_RATE)])


def has_picture(path: Path) -> bool:
    with open_media(path) as container:
        return picture_of(container) is not None


def write_clip(path: Path, target: Path, start: float, end: float, cues: Sequence[Cue]) -> None:
    """Only `.mp4` and `.m4a` can hold the subtitles, and only `.mp4` the picture."""
    if not (codec := _SOUND_CODECS.get(suffix := target.suffix.lower())):
        raise InputError(f"Give the clip a name that ends in one of {', '.join(_SOUND_CODECS)}.")
    with (
        decoded(path, rate=_CLIP_RATE, start=start, end=end) as channels,
        open_media(path) as container,
        _writing(target) as output,
    ):
        parts = [_cut_picture(container, output, start, end)] if suffix == ".mp4" and picture_of(container) else []
        if channels or not parts:
            parts.append(_sound(channels, round((end - start) * _CLIP_RATE), output, codec, _CLIP_RATE))
        if cues and codec == "aac":
            parts.append(_subtitles(cues, output))
        _mux(output, parts)


@contextmanager
def _writing(target: Path) -> Iterator["OutputContainer"]:
    """The file appears whole or not at all."""
    partial, suffix = target.with_name(f"{target.name}.part"), target.suffix.lower()
    kind, options = ("mp4", {"movflags": "faststart"}) if _SOUND_CODECS[suffix] == "aac" else (suffix[1:], {})
    try:
        with av.open(str(partial.absolute()), "w", kind, container_options=options) as output:
            yield output
        partial.replace(target)
    except OSError as error:
        raise StorageError(f"Can't write {target}: {error.strerror}. Check its folder and free space.") from error
    finally:
        partial.unlink(missing_ok=True)


def _mux(output: "OutputContainer", parts: Sequence[Packets]) -> None:
    for packet in heapq.merge(*parts, key=lambda packet: (packet.dts or packet.pts or 0) * packet.time_base):
        output.mux(packet)


def _sound(channels: Sequence[Channel], length: int, output: "OutputContainer", codec: str, rate: int) -> Packets:
    if not any(map(len, channels)):
        raise InputError("It has no sound there. Check that it plays.")
    stream: Any = output.add_stream(codec, rate, layout="mono", bit_rate=2 * rate)
    for at in range(0, length, 10 * rate):
        frame = av.AudioFrame.from_ndarray(mixed(channels, at, min(length, at + 10 * rate))[None], "s16", "mono")
        frame.sample_rate, frame.pts, frame.time_base = rate, at, Fraction(1, rate)
        yield from stream.encode(frame)
    yield from stream.encode(None)


def _copied_picture(container: "InputContainer", output: "OutputContainer") -> Packets:
    source = picture_of(container)
    assert source and source.time_base
    stream, origin = (
        output.add_stream_from_template(source, opaque=True),
        round(origin_of(container) / source.time_base),
    )
    last = None
    for packet in container.demux(source):
        if packet.size and packet.pts is not None:
            packet.pts -= origin
            # Matroska leaves out the first decoding times, and MP4 wants each one later than the last.
            due = packet.pts - round(0.5 / source.time_base) if packet.dts is None else packet.dts - origin
            packet.dts = last = due if last is None else max(due, last + 1)
            packet.pts, packet.stream = max(packet.pts, last), stream
            yield packet


def _cut_picture(container: "InputContainer", output: "OutputContainer", start: float, end: float) -> Packets:
    """Encoded anew, since a copy could start only at a key frame."""
    stream: Any = None
    last = -1
    for seconds, frame in _pictures(container, start, end):
        if stream is None:
            stream = output.add_stream("libx264", options={"preset": "veryfast"}, time_base=_MILLISECOND)
            scale = min(1.0, _TALLEST / min(frame.width, frame.height))
            stream.width, stream.height = (max(2, int(side * scale) // 2 * 2) for side in (frame.width, frame.height))
        if (due := round(seconds * 1000)) > last:
            frame = frame.reformat(stream.width, stream.height, "yuv420p")
            frame.pts, frame.time_base, frame.pict_type, last = due, _MILLISECOND, av.video.frame.PictureType.NONE, due
            yield from stream.encode(frame)
    yield from stream.encode(None) if stream else ()


def _pictures(container: "InputContainer", start: float, end: float) -> Iterator[tuple[float, av.VideoFrame]]:
    """Each frame with its time in the clip. The first may be an older one: a screen recording can rest for long."""
    source, origin = picture_of(container), origin_of(container) + start
    assert source
    # A transport stream has no index of key frames, so decoding must start early enough to meet one.
    seek(container, start - 10 * container.format.name.startswith("mpeg"))
    showing = None
    for frame in _video_frames(container, source):
        if (seconds := frame.time - origin) >= end - start:
            break
        if seconds <= 0:
            showing = frame
            continue
        if showing:
            yield 0.0, _upright(showing)
            showing = None
        yield seconds, _upright(frame)
    if showing:
        yield 0.0, _upright(showing)


def _video_frames(container: "InputContainer", source: Any) -> Iterator[Any]:
    for packet in container.demux(source):
        with suppress(av.InvalidDataError):
            yield from (frame for frame in packet.decode() if frame.time is not None)


def _upright(frame: av.VideoFrame) -> av.VideoFrame:
    """Phones store the picture on its side, with a note of how to turn it."""
    if not (turns := round(frame.rotation / 90) % 4):
        return frame
    turned = np.ascontiguousarray(np.rot90(frame.to_ndarray(format="rgb24"), turns), np.uint8)
    return av.VideoFrame.from_ndarray(turned, "rgb24")


def _subtitles(cues: Sequence[Cue], output: "OutputContainer") -> Packets:
    stream: Any = output.add_stream("mov_text")
    stream.time_base = stream.codec_context.time_base = _MILLISECOND
    stream.codec_context.subtitle_header = _SUBTITLE_HEADER
    for cue in cues:
        text = cue.text[:2000].encode(errors="replace")
        packet = av.Packet(struct.pack(">H", len(text)) + text)
        packet.stream, packet.time_base = stream, _MILLISECOND
        packet.pts = packet.dts = round(cue.start * 1000)
        packet.duration = round(cue.end * 1000) - packet.pts
        yield packet
