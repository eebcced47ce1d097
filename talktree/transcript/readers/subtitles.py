"""Formats in which a line of times opens each cue: WebVTT, SRT, SBV, and Teams' older documents.

pysubs2 is not used for these: it drops voices and word times, and needs an index and milliseconds.
"""

import re

from talktree.transcript.readers.captions import Cue, utterances_of
from talktree.transcript.readers.times import STAMP, seconds
from talktree.transcript.types import Transcript

_TIMING = re.compile(
    rf"^[ \t]*({STAMP})(?:[ \t]*(?:-{{1,3}} ?>|[–—]>|→)[ \t]*({STAMP})(?:[ \t]+[\w-]+:\S+)*"
    rf"|(?:,| [-–] )({STAMP}))[ \t]*$",
    re.MULTILINE,
)
_COMMENT = re.compile(r"\n[ \t]*\n(?:NOTE(?=\s)|STYLE(?=\n)|REGION(?=\n))(?:.*\n(?![ \t]*\n))*.*")
_TITLE = re.compile(r"WEBVTT +[-–] +(?!(?i:this file|generated|created|made by|transcribed)|.*-->)(.{1,150})\n")
_WEBEX_ID = re.compile(r'\d+ "(.+)" \(\d+\)')
_UNPADDED = re.compile(r":\d(?!\d)")


def is_subtitles(text: str) -> bool:
    first = _TIMING.search(text, 0, 20_000)
    return text.startswith("WEBVTT") or (first is not None and (">" in first[0] or first.start() < 300))


def read_subtitles(text: str) -> Transcript:
    timings = list(_TIMING.finditer(text))
    # Teams writes 2.090 seconds as 0:0:2.90.
    unpadded = any(_UNPADDED.search(timing[1]) for timing in timings[:20])
    bounds = [0, *(place for timing in timings for place in timing.span()), len(text)]
    between = [text[start:stop] for start, stop in zip(bounds[::2], bounds[1::2], strict=True)]
    if text.startswith("WEBVTT"):
        between = [_COMMENT.sub("\n", part) for part in between]
    numbered = between[0].rstrip().rpartition("\n")[2].strip().isdecimal()
    parts = [_without_id(part, numbered) for part in between[:-1]] + [(between[-1].split("\n"), "")]
    cues = []
    for timing, (_, name), (lines, _) in zip(timings, parts, parts[1:], strict=False):
        webex = _WEBEX_ID.fullmatch(name)
        start, end = (_time(stamp, unpadded) for stamp in (timing[1], timing[2] or timing[3]))
        cues.append(Cue(start, end, lines, webex[1] if webex else None))
    titled = _TITLE.match(text)
    return Transcript(tuple(utterances_of(cues)), title=titled[1] if titled else None)


def _time(stamp: str, unpadded: bool) -> float | None:
    whole, dot, fraction = stamp.partition(".")
    return seconds(f"{whole}.{fraction:0>3}" if unpadded and dot else stamp)


def _without_id(between: str, numbered: bool) -> tuple[list[str], str]:
    """What lies between two timings: the text of the first, and the number or name of the second."""
    lines = between.split("\n")[:-1]
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        return [], ""
    last = filled[-1]
    name, touches, apart = lines[last].strip(" \t\ufeff"), last == len(lines) - 1, last > 1 and not lines[last - 1]
    if (name.isdecimal() and (touches or apart) and (numbered or apart)) or (touches and apart):
        return lines[:last], name
    return lines, ""
