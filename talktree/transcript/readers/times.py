"""Times as transcripts write them."""

import re

from talktree.errors import InputError
from talktree.transcript.clock import seconds_of

STAMP = r"\d{1,3}:\d\d?(?::\d\d?(?:[:;]\d{2,3})?)?(?:[.,]\d{1,9})?"
SPELLED = r"(?:\d{1,2} hours?,? ?)?(?:\d\d? minutes?(?:,? \d\d? seconds?)?|\d\d? seconds?)|\d{1,2} hours?"
_STAMP = re.compile(STAMP)
_NUMBER = r"\d{1,15}(?:[.,]\d+)?"
_AMOUNT = re.compile(rf"({_NUMBER}) ?(ms|h|m|s)[a-z]*,? ?")
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_PLAIN = re.compile(rf"{_NUMBER}(?:[eE][-+]?0?\d)?")


def seconds(value: object, frame_rate: float = 30) -> float | None:
    """Reads `12.5`, `1:02.5`, `0:01:02,500`, `00:01:02:15` (frames), `1500ms` and `1 minute 2 seconds`."""
    if isinstance(value, int | float):
        return max(0.0, float(value))
    text = "" if value is None else str(value).strip("[]() \t\xa0")
    if text.lower() in ("", "-", "na", "n/a", "nan", "null", "none"):
        return None
    if _STAMP.fullmatch(text):
        parts = text.replace(";", ":").split(":")
        if len(parts) < 4:
            return round(seconds_of(text), 3)
        return round(
            seconds_of(":".join(parts[:3])) + seconds_of(parts[3]) / (1000 if len(parts[3]) == 3 else frame_rate), 3
        )
    if _PLAIN.fullmatch(text):
        return seconds_of(text)
    if len(text) < 50 and not _AMOUNT.sub("", text):
        return round(sum(seconds_of(amount) * _UNITS[unit] for amount, unit in _AMOUNT.findall(text)), 3)
    raise InputError(f"{text[:40]!r} isn't a time. Write times as seconds or as H:MM:SS.")
