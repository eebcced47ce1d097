"""A recording's media as a browser can play it, and clips of it."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from talktree.errors import InputError, NotFoundError
from talktree.library.folders import file_lock
from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.transcript import encoding
from talktree.transcript.captioning import captions_of
from talktree.transcript.clock import clock
from talktree.transcript.encoding import Cue
from talktree.transcript.export import write_transcript
from talktree.transcript.timing import shifted
from talktree.transcript.types import Transcript, Utterance

_MARGIN = 0.15
"""Word times are a little off, so a clip starts and ends this much outside them."""


def existing(media: str | Path | None) -> Path:
    if not media:
        raise NotFoundError("This recording has no audio or video. Give it some with `talktree update --media FILE`.")
    if not Path(media).is_file():
        raise NotFoundError("Its audio or video is missing. Add the file again.")
    return Path(media)


def playable(library: Library, id: str, media: Path, *, sound: bool) -> Path:
    """`media`, or a copy that is made once. With `sound`, an MP3 whatever the file is."""
    status = media.stat()
    version = hashlib.sha256(f"{status.st_size} {status.st_mtime_ns}".encode()).hexdigest()[:8]
    if not (suffix := ".mp3" if sound else _copy_needed(media, version)):
        return media
    copy = library.media.folder / f"{id}.playable-{version}{suffix}"
    if not copy.exists():
        with library.database.errors(), file_lock(library.settings.home, "playable"):
            if not copy.exists():
                copy.parent.mkdir(exist_ok=True)
                for outdated in copy.parent.glob(f"{id}.playable-*{suffix}"):
                    outdated.unlink()
                encoding.write_playable(media, copy)
    return copy


@lru_cache(64)  # A player asks for many ranges of one file.
def _copy_needed(media: Path, version: str) -> str | None:
    return encoding.copy_needed(media)


def clip(library: Library, id: str, media: Path, start: float, end: float, target: Path) -> Path:
    """`target` is a new file, or a folder to make one in. A format that holds no subtitles gets an `.srt` beside it."""
    entry = library.store.entry(id)
    if not (0 <= start < end and start < entry.end):
        raise InputError(f"Give a start before the end, and within the recording's {clock(entry.end)}.")
    end = min(end, entry.end)
    if target.is_dir():
        title = " ".join(re.findall(r"[\w'-]+", entry.shown_title))[:60] or id
        times = f"{clock(start)} to {clock(end)}".replace(":", ".")
        target /= f"{title} {times}{'.mp4' if encoding.has_picture(media) else '.m4a'}"
    beside = [] if target.suffix.lower() in (".mp4", ".m4a") else [target.with_suffix(".srt")]
    if taken := next((path for path in (target, *beside) if path.exists()), None):
        raise InputError(f"{taken} is there already. Choose another name.")
    first, last = max(0.0, start - _MARGIN), min(end + _MARGIN, entry.end)
    said = shifted(Transcript(tuple(_said(library.load(id), start, end))), -first)
    cues = [
        Cue(cue.start, min(cue.end, last - first), (f"{cue.speaker}: " if cue.speaker else "") + "\n".join(cue.lines))
        for cue in captions_of(said, labelled=True)
        if cue.start < last - first
    ]
    encoding.write_clip(media, target, first, last, cues)
    for path in beside:
        path.write_text(write_transcript(said, "srt"), encoding="utf-8")
    return target


def _said(loaded: LoadedRecording, start: float, end: float) -> Iterator[Utterance]:
    """The sentences that are heard for more than a moment, held within the clip."""
    for line in map(loaded.line, range(len(loaded.timeline))):
        if line.start is not None and not line.action:
            first, last = max(line.start, start), min(line.end or end, end)
            if last - first > _MARGIN or start <= line.start < end - _MARGIN:
                yield Utterance(line.speaker, line.text, first, last)
