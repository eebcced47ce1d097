"""Chapters in the formats that players and publishers read, and as Markdown notes."""

import html
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from talktree.errors import InputError
from talktree.results import Chapter, Recording
from talktree.transcript.clock import clock, stamp
from talktree.transcript.readers.tidy import one_line

_YOUTUBE_CHAPTERS = 3
_YOUTUBE_SECONDS = 10
_MOST_NAMED = 3
_MARKUP = re.compile(r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|\$(?=.*\S\$)|^[-+=#]|(?<= )#(?=#*$)")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


class _Mark(NamedTuple):
    """A chapter on a player's time line, in milliseconds."""

    title: str
    start: int
    end: int


def _marks(recording: Recording, chapters: Sequence[Chapter]) -> list[_Mark]:
    """The chapters from 0:00 with no gap or overlap. One that has no time of its own joins the one before."""
    times = [time - recording.start for each in chapters for time in (each.start, each.end) if time is not None]
    if not times:
        raise InputError(f"{recording.title} has no times, which this format needs. Export it as notes instead.")
    starts = {0: chapters[0].title}
    for chapter in chapters[1:]:
        if (start := round(((chapter.start or 0) - recording.start) * 1000)) > next(reversed(starts)):
            starts[start] = chapter.title
    # A cue must end after it starts, even where the source gives the last one no end.
    ends = [*list(starts)[1:], max(round(max(recording.duration or 0, *times) * 1000), max(starts) + 1)]
    return [_Mark(one_line(starts[start]), start, end) for start, end in zip(starts, ends, strict=True)]


def youtube(recording: Recording, chapters: Sequence[Chapter]) -> str:
    """Lines for a video's description. A chapter too short for YouTube joins its neighbour."""
    long = [m for m in _marks(recording, chapters) if not _is_too_short(m)]
    if len(long) < _YOUTUBE_CHAPTERS:
        raise InputError(
            f"YouTube needs three chapters of 10 seconds or more, and these have {len(long)}. Ask for another count."
        )
    starts = [0, *(mark.start / 1000 for mark in long[1:])]
    # YouTube refuses angle brackets, and would read a time in a title as another chapter's start.
    titles = (re.sub(r"(?<=\d):(?=\d\d)", "∶", mark.title).replace("<", "‹").replace(">", "›") for mark in long)
    return "".join(f"{clock(start)} {title}\n" for start, title in zip(starts, titles, strict=True))


def youtube_notice(recording: Recording, chapters: Sequence[Chapter]) -> str:
    """What `youtube` leaves out of these chapters, for whoever asked for it. Empty if nothing."""
    kept = Counter(mark.title for mark in _marks(recording, chapters) if not _is_too_short(mark))
    left = list((Counter(one_line(chapter.title) for chapter in chapters) - kept).elements())
    if not left:
        return ""
    named = ", ".join(f"“{title}”" for title in left[:_MOST_NAMED])
    more = f" and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
    joined = "1 was joined to its neighbour" if len(left) == 1 else f"{len(left)} were joined to their neighbours"
    return f"YouTube takes no chapter under {_YOUTUBE_SECONDS} seconds, so {joined}: {named}{more}."


def _is_too_short(mark: _Mark) -> bool:
    return mark.end // 1000 - mark.start // 1000 < _YOUTUBE_SECONDS


def podcast(recording: Recording, chapters: Sequence[Chapter]) -> str:
    """Podcasting 2.0 JSON chapters."""
    listed = [
        {"startTime": mark.start / 1000, "endTime": mark.end / 1000, "title": mark.title}
        for mark in _marks(recording, chapters)
    ]
    document = {"version": "1.2.0", "title": recording.title, "chapters": listed}
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def webvtt(recording: Recording, chapters: Sequence[Chapter]) -> str:
    cues = (
        f"\n{number}\n{stamp(start / 1000)} --> {stamp(end / 1000)}\n{html.escape(title, quote=False)}\n"
        for number, (title, start, end) in enumerate(_marks(recording, chapters), 1)
    )
    return "WEBVTT\n" + "".join(cues)


def ffmetadata(recording: Recording, chapters: Sequence[Chapter]) -> str:
    def title(text: str) -> str:
        return "title=" + re.sub(r"[=;#\\]", r"\\\g<0>", one_line(text)) + "\n"

    return f";FFMETADATA1\n{title(recording.title)}" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={mark.start}\nEND={mark.end}\n{title(mark.title)}"
        for mark in _marks(recording, chapters)
    )


FORMATS: dict[str, Callable[[Recording, Sequence[Chapter]], str]] = {
    "youtube": youtube,
    "podcast": podcast,
    "chapters-vtt": webvtt,
    "ffmetadata": ffmetadata,
}


def plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", one_line(text)))
