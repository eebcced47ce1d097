"""Audio and video files, read through PyAV's own copy of FFmpeg."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from talktree.errors import InputError
from talktree.transcript.limits import MOST_MEDIA_BYTES
from talktree.transcript.opening import reading

if TYPE_CHECKING:
    from av.container import InputContainer
    from av.video.stream import VideoStream

VIDEO_SUFFIXES = frozenset(".mp4 .m4v .mov .webm .mkv .ogv .avi .wmv .flv .mpg .mpeg .mts .m2ts .3gp".split())
AUDIO_SUFFIXES = frozenset(
    ".mp3 .m4a .m4b .aac .wav .flac .ogg .oga .opus .weba .mka .wma .aif .aiff .amr .caf".split()
)
MEDIA_SUFFIXES = VIDEO_SUFFIXES | AUDIO_SUFFIXES
"""Endings that always mean media, so that a damaged file is reported. For any other, the decoder is asked."""
# Left to itself FFmpeg also opens playlists, which name other files and addresses.
_CONTAINERS = (
    "mov,matroska,ogg,avi,asf,flv,mpeg,mpegts,mxf,nut,rm,dv,wtv,mp3,aac,loas,wav,w64,flac,aiff,amr,caf,au,gsm,"
    "ac3,eac3,dts,truehd,ape,wv,tta,tak,mpc,mpc8,dsf,dss,voc,sox,nistsphere,ircam,qcp,ilbc,g722,g729,oma,xwma"
)


@contextmanager
def open_media(path: Path) -> Iterator["InputContainer"]:
    import av

    with reading(path, MOST_MEDIA_BYTES):
        try:
            options = {"format_whitelist": _CONTAINERS}
            with av.open(str(path.absolute()), "r", container_options=options, metadata_errors="ignore") as container:
                yield container
        except PermissionError:
            raise
        except av.FFmpegError as error:
            raise InputError("It isn't audio or video, or it is damaged. Check that it plays.") from error


def check_media(path: Path) -> float | None:
    """Refuse what isn't audio or video. Returns its length in seconds, if the file states it."""
    with open_media(path) as container:
        if not container.streams.audio and not container.streams.video:
            raise InputError("It has neither sound nor picture. Check that it plays.")
        return container.duration / 1e6 if container.duration else None


def is_media(path: Path) -> bool:
    """Whether the file's ending says so, or else the decoder finds sound in it."""
    if path.suffix.lower() in MEDIA_SUFFIXES:
        return True
    with suppress(InputError), open_media(path) as container:
        return any(stream.codec_context and stream.codec_context.sample_rate for stream in container.streams.audio)
    return False


def picture_of(container: "InputContainer") -> "VideoStream | None":
    """The video, which a cover image is not."""
    from av.stream import Disposition

    moving = (stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic)
    return next((stream for stream in moving if stream.codec_context), None)
