"""Times as transcripts write them."""

import datetime
import re
from contextlib import suppress

from talktree.errors import InputError
from talktree.transcript.clock import seconds_of

STAMP = r"\d{1,3}[:;]\d\d?(?:[:;]\d\d?(?:[:;]\d{2,3})?)?(?:[.,]\d{1,9})?"
SPELLED = r"(?:\d{1,2} hours?,? ?)?(?:\d\d? minutes?(?:,? \d\d? seconds?)?|\d\d? seconds?)|\d{1,2} hours?"
_STAMP = re.compile(STAMP)
_TENTHS = re.compile(r"(?<=:\d\d)-(?=\d$)")
_HALF_DAY = re.compile(r"(?i)(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)\s?([ap])\.?m\.?")
_NUMBER = r"\d{1,19}(?:[.,]\d+)?"
_AMOUNT = re.compile(rf"({_NUMBER}) ?(ms|milli|h|m|s)[a-z]*,? ?")
_UNITS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
_PLAIN = re.compile(rf"(?:{_NUMBER}|\.\d+)(?:[eE][-+]?[01]?\d)?")
_GROUPED = re.compile(r"\d{1,3}(?:([, '’\xa0\u202f.])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_NO_TIME = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none")


def seconds(value: object, frame_rate: float = 30) -> float | None:
    """Reads `12.5`, `1:02.5`, `0:01:02,500`, `00:01:02:15` (frames), `1500ms`, `1 minute 2 seconds`, `PT1M2S` and
    `2:05:10 PM`. A date with a time gives the seconds since 1970."""
    if isinstance(value, int | float):
        return max(0.0, float(value))
    text = "" if value is None else str(value).strip("[]()#@' \t\xa0")
    if text.lower() in _NO_TIME:
        return None
    if _PLAIN.fullmatch(text):
        return seconds_of(text)
    if _STAMP.fullmatch(stamp := _TENTHS.sub(".", text)):
        return round(_stamp(stamp, frame_rate), 3)
    if clock := _HALF_DAY.fullmatch(text):
        return _stamp(f"{int(clock[1]) % 12 + 12 * (clock[3] in 'pP')}{clock[2]}" + ":00" * (len(clock[2]) == 3), 1)
    if grouped := _GROUPED.fullmatch(text):
        return seconds_of(text.replace(grouped[1], ""))
    if (amounts := text.lower().removeprefix("pt")) and len(text) < 50 and not _AMOUNT.sub("", amounts):
        return round(sum(seconds_of(amount) * _UNITS[unit] for amount, unit in _AMOUNT.findall(amounts)), 3)
    if ":" in text:
        with suppress(ValueError):
            moment = datetime.datetime.fromisoformat(text)
            return max(0.0, moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp())
    raise InputError(f"{text[:40]!r} isn't a time. Write times as seconds or as H:MM:SS.")


def _stamp(text: str, frame_rate: float) -> float:
    parts = text.replace(";", ":").split(":")
    frames = seconds_of(parts[3]) / (1000 if len(parts[3]) == 3 else frame_rate) if len(parts) > 3 else 0
    return seconds_of(":".join(parts[:3])) + frames
