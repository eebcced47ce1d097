"""The title and the date in a file's name or a document's heading."""

import datetime
import re

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)"
# 01/02/2024 is left alone: it is one day in London and another in New York.
_DATES = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?P<gap>[-_./ ]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)",
        rf"(?<![a-z]){_MONTH}[ _-]{_DAY},?[ _-]{_YEAR}",
        rf"{_DAY}\.?[ _-]{_MONTH},?[ _-]{_YEAR}",
        rf"{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
    )
]
# What tools and devices call a file when nobody names it.
_UNNAMED = re.compile(
    r"(?i)(?:[\da-f]{8}(?:-?[\da-f]{4}){2,}|[\W_\d]|(?:meeting[ _](?=[a-z]))?(?:transcript(?:ion|s)?|captions?"
    r"|subtitles?|recording|audio|video|voice|memo|screen|new|untitled|output|download|export|file|copy|only|saved"
    r"|closed|zoom|whatsapp|img|vid|mov|rec|pxl|gmt|utc|at|am|pm|t)(?![a-z]))*+"
)
_ADDED_BY_TOOLS = re.compile(
    r"-\d{8}(?:_\d{6}(?:UTC)?)?(?=-|$)|[-_ ]+Meeting (?:Recording|Transcript)$|\s[-–]\s(?:Transcript|Recording)$"
    r"|\s\(\d{4}[-_]\d\d[-_]\d\d[^()]*\)|\s\[[\w-]{11}\]$|_otter[._]ai$|^GMT\d{8}-\d{6}_|^Transcript(?::| of| -) "
)


def date_in(text: str) -> datetime.date | None:
    for form in _DATES:
        for match in form.finditer(text):
            month = match["month"].lower()
            try:
                number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
                return datetime.date(int(match["year"]), number, int(match["day"]))
            except ValueError:
                continue
    return None


def says_nothing(name: str) -> bool:
    return _UNNAMED.fullmatch(name) is not None


def tidy_title(text: str) -> str:
    """`text` without the stamps that Zoom, Teams, Meet, Otter and yt-dlp add to a meeting's name."""
    text = " ".join(text.split())
    return _ADDED_BY_TOOLS.sub("", text).strip() or text
