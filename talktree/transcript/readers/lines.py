"""Take a line of a document apart into its time, its label and its speech."""

import re
from typing import NamedTuple

from talktree.transcript.readers.labels import could_name, looks_named, split_label
from talktree.transcript.readers.times import SPELLED, STAMP, seconds
from talktree.transcript.titles import date_in

_POINT = rf"(?:{STAMP}(?:-\d(?=#))?|\d+\.\d+s|(?:\d+h ?)?\d+m ?\d+s|(?<=[\[(])\d+s)"
# Teams' panel gives a time twice, as in "22 minutes 42 seconds22:42".
_TIME = rf"(?:(?P<stamp>{_POINT})(?: ?(?:--?>|[-–]) ?(?P<until>{_POINT}))?|(?P<spelled>{SPELLED})(?:{STAMP})?)"
_LEADING = re.compile(rf"@?(?P<open>[\[({{<#])?{_TIME}(?(open)[\])}}>#]:?|(?=\s|$))(?:\s+[-–—|]\s)?\s*")
_NAME = r"(?P<name>\S.{0,80}?)"
_AFTER_NAME = [
    re.compile(rf"{_NAME}(?P<gap>:?\s*)[\[(]{_TIME}[\])]:?\s*"),
    re.compile(rf"{_NAME}(?P<gap>:\s+|\s+[-–—|•·]\s+|\s+@\s?|\s+){_TIME}(?::\s+|\s+[-–—|]\s+|:?$)"),
]
_HAS_TIME = re.compile(r"\d:\d|\ds\b|\d (?:hour|minute|second)")
_EMPHASIS = re.compile(r"\*\*|(?<!\w)__|__(?!\w)|</?(?:b|strong|em|i)>|^(?:>(?!>)|[-*•]) +")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?:https?://|#)[^()\s]*\)")
_ESCAPE = re.compile(r"\\([\[\]()*_#.!<>-])")
_HEADING = re.compile(r"#{1,6}\s+")


class Line(NamedTuple):
    whole: str
    """The line without its Markdown."""
    text: str
    label: str | None = None
    start: float | None = None
    end: float | None = None
    heading: bool = False
    marked: bool = False
    """Whether its time is set off, by brackets, a wide gap or a line of its own, from what could be speech."""
    unlabelled: str = ""
    """Its text, should the label turn out to be speech."""


def parse_line(raw: str) -> Line:
    line = _ESCAPE.sub(
        r"\1", _LINK.sub(r"[\1]" if _HAS_TIME.search(raw[:40]) else r"\1", _EMPHASIS.sub("", raw.strip()))
    ).strip()
    if heading := _HEADING.match(line):
        line = line[heading.end() :]
    return _parts(line.removeprefix(">>").lstrip())._replace(heading=bool(heading))


def _parts(line: str) -> Line:
    if _HAS_TIME.search(line, 0, 110):
        if (time := _LEADING.match(line)) and not (time["spelled"] and line[time.end() :]):
            rest = line[time.end() :]
            label, text = split_label(rest.replace(" | ", ": ", 1) if "|" in time[0] else rest)
            return Line(line, text, label, *_times(time), marked=bool(time["open"] or not rest), unlabelled=rest)
        for form in _AFTER_NAME:
            if (
                (time := form.match(line))
                and could_name(name := re.sub(r"^\[([^\]]*)\]$", r"\1", time["name"]))
                and ": " not in name
                and not date_in(name)
                and not _is_speech(name, line[time.end() :])
            ):
                marked = time["gap"] != " " or time["name"] != name or form is _AFTER_NAME[0]
                return Line(line, line[time.end() :], name, *_times(time), marked=marked, unlabelled=line)
    label, text = split_label(line)
    return Line(line, text, label, unlabelled=line)


def _is_speech(name: str, rest: str) -> bool:
    """Whether what stands before a time is a sentence or the start of one."""
    return not looks_named(name) and (name.endswith((".", ",", "…")) or (bool(rest) and len(name.split()) > 2))


def _times(match: re.Match[str]) -> tuple[float | None, float | None]:
    return seconds(match["stamp"] or match["spelled"]), seconds(match["until"])
