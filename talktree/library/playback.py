"""A recording's media as a browser can play it, and clips of it."""

import hashlib
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pysubs2
from filelock import FileLock

from talktree.errors import InputError, NotFoundError
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.transcript import encoding
from talktree.transcript.clock import clock
from talktree.transcript.encoding import Cue

_MARGIN = 0.15
"""Word times are a little off, so a clip starts and ends this much outside them."""


def existing(media: str | Path | None) -> Path:
    if not media or not Path(media).is_file():
        raise NotFoundError("Its audio or video is missing. Add the file again.")
    return Path(media)


def playable(library: Library, id: str, media: Path, *, sound: bool) -> Path:
    """`media`, or a copy that is made once. With `sound`, an MP3 whatever the file is."""
    status = media.stat()
    version = hashlib.sha256(f"{status.st_size} {status.st_mtime_ns}".encode()).hexdigest()[:8]
    if not (suffix := ".mp3" if sound else _copy_needed(media, version)):
        return media
    copy = library.settings.home / "media" / f"{id}.playable-{version}{suffix}"
    if not copy.exists():
        with library.database.errors(), FileLock(library.settings.home / "playable.lock"):
            if not copy.exists():
                copy.parent.mkdir(exist_ok=True)
                for outdated in copy.parent.glob(f"{id}.playable-*{suffix}"):
                    outdated.unlink()
                encoding.write_playable(media, copy)
    return copy


@lru_cache(64)  # A player asks for many ranges of one file.
def _copy_needed(media: Path, version: str) -> str | None:
    return encoding.copy_needed(media)


def clip(loaded: LoadedRecording, media: Path, start: float, end: float, target: Path) -> Path:
    """`target` is a new file, or a folder to make one in. A format that holds no subtitles gets an `.srt` beside it."""
    if not (math.isfinite(start) and 0 <= start < min(end, loaded.entry.end)):
        raise InputError(f"Give a start before the end, and within the recording's {clock(loaded.entry.end)}.")
    if target.is_dir():
        title = " ".join(re.findall(r"[\w'-]+", loaded.entry.shown_title))[:60] or loaded.id
        times = " to ".join(clock(min(time, loaded.entry.end)).replace(":", ".") for time in (start, end))
        target /= f"{title} {times}{'.mp4' if encoding.has_picture(media) else '.m4a'}"
    beside = [] if target.suffix.lower() in (".mp4", ".m4a") else [target.with_suffix(".srt")]
    if taken := next((path for path in (target, *beside) if path.exists()), None):
        raise InputError(f"{taken} is there already. Choose another name.")
    first, last = max(0.0, start - _MARGIN), min(end + _MARGIN, loaded.entry.end)
    cues = [Cue(cue.start - first, cue.end - first, cue.text) for cue in _cues(loaded, start, min(end, last))]
    encoding.write_clip(media, target, first, last, cues)
    for path in beside:
        subtitles = pysubs2.SSAFile()
        subtitles.extend(pysubs2.SSAEvent(round(cue.start * 1000), round(cue.end * 1000), cue.text) for cue in cues)
        subtitles.save(str(path), keep_ssa_tags=True)
    return target


def _cues(loaded: LoadedRecording, start: float, end: float) -> Iterator[Cue]:
    """One at a time, with the speaker's name where it changes."""
    lines = [
        line for line in map(loaded.line, range(len(loaded.timeline))) if line.start is not None and not line.action
    ]
    starts = [line.start or 0.0 for line in lines]
    speaker, free = None, start
    for line, begins, following in zip(lines, starts, [*starts[1:], end][: len(lines)], strict=True):
        first, last = max(begins, free), min(line.end or following, end)
        if last - first > 0.05:
            yield Cue(first, last, f"{line.speaker}: {line.text}" if line.speaker not in (None, speaker) else line.text)
            speaker, free = line.speaker, last
