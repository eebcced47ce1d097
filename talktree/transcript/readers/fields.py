"""Find which keys of some records hold the speech, the times and the speaker: by their names, or by what they hold."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import mean
from typing import Any, NamedTuple

from talktree.errors import InputError
from talktree.transcript.readers.labels import could_name, is_numbered, looks_named
from talktree.transcript.readers.times import STAMP, seconds
from talktree.transcript.words import count_words

Record = Mapping[str, Any]
RANGE = re.compile(rf"[\[(]?({STAMP}) ?(?:-->|[-–]) ?({STAMP})[\])]?")
# Where a record has several of a field's names, the first wins.
_NAMES = {
    "text": "punctuatedword display displaytext text body content transcript transcription sentence utterance subtitle "
    "caption dialogue dialog speech statement message word words value quote line",
    "start": "start starttime startoffset starttimestamp begin begintime beginoffset tstart from timecodein in ts "
    "timestamp timecode time timeoffset offset",
    "end": "end endtime endoffset endtimestamp endts stop stoptime finish timecodeout out to",
    "duration": "duration dur",
    "speaker": "speakername speakerdisplayname voice speaker speakerlabel speakerid speakertag speakerindex spk spkid "
    "participantname participant participantrole participantid who person character actor name author role "
    "channellabel channeltag channel",
}
_PER_SECOND = {
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], 1e3),
    **dict.fromkeys(["micros", "microseconds"], 1e6),
    **dict.fromkeys(["ns", "nanos", "nanoseconds"], 1e9),
    **dict.fromkeys(["sec", "secs", "seconds"], 1.0),
    **dict.fromkeys(["min", "mins", "minutes"], 1 / 60),
    "ticks": 1e7,
}
_UNIT = re.compile(rf"(?<=..)(?:in)?({'|'.join(_PER_SECOND)})$")
_DESCRIBES = re.compile(r"(?i)title|head(?:ing|line)|description|summary|label|topic|comment")
_SAMPLE = 200


class Fields(NamedTuple):
    """The keys under which some records hold each field."""

    text: str | None
    start: str | None
    end: str | None
    duration: str | None
    speaker: str | None

    @classmethod
    def among(cls, keys: Iterable[str]) -> "Fields":
        """By the keys' names alone."""
        known = {_UNIT.sub("", _letters(key)): key for key in reversed(list(keys))}
        return cls(*(next((known[n] for n in names.split() if n in known), None) for names in _NAMES.values()))

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Fields":
        """By the keys' names, and for the fields that no name gives, by what the keys hold."""
        columns = _columns(records)
        fields = cls.among(columns)
        while fields.text and len(records) > 1 and all(map(_is_number, columns[fields.text])):
            del columns[fields.text]  # "Line" and "Words" can be counts.
            fields = cls.among(columns)
        free = {key: values for key, values in columns.items() if key not in fields}
        foreign = fields.text is None
        if foreign:
            fields = fields._replace(text=_wordiest(free))
        if fields.text is None or len(records) < 2:
            return fields
        free = {key: values for key, values in free.items() if key != fields.text}
        if fields.start is None:
            start, end = _spans({key: values for key, values in free.items() if _rises(values, len(records))})
            fields = fields._replace(start=start, end=fields.end or end)
        if fields.speaker is None:
            speakers = (key for key, values in free.items() if key not in fields and _names(values, foreign))
            fields = fields._replace(speaker=next(speakers, None))
        return fields


@lru_cache(maxsize=256)
def named_fields(keys: tuple[str, ...]) -> Fields:
    return Fields.among(keys)


def words_of(record: Record) -> list[dict[str, Any]]:
    """The records of the words that a record times."""
    words = record.get("words")
    return words if isinstance(words, list) and words and isinstance(words[0], dict) else []


def _letters(key: str) -> str:
    return re.sub(r"\((?:s|[hm]+:[ms]+.*)\)|[\W_]", "", key.lower())


@lru_cache(maxsize=256)
def per_second(key: str | None) -> float | None:
    """How many of a key's units make a second, if its name tells."""
    unit = _UNIT.search(_letters(key or ""))
    return _PER_SECOND[unit[1]] if unit else None


def _columns(records: Sequence[Record]) -> dict[str, list[Any]]:
    """The first values under each key that has any. Lists of records are no values."""
    columns: dict[str, list[Any]] = {}
    for record in records:
        for key, value in record.items():
            if value is None or value == "" or isinstance(value, dict | bool):
                continue
            if isinstance(value, list) and not (len(value) == 2 and isinstance(value[0], int | float)):
                continue
            if len(values := columns.setdefault(key, [])) < _SAMPLE:
                values.append(value)
    return columns


def _is_number(value: object) -> bool:
    return not isinstance(value, str) or not any(map(str.isalpha, value))


def _wordiest(columns: Mapping[str, list[Any]]) -> str | None:
    """Speech has several words a row, and is seldom the same twice."""
    words = {
        key: mean(0 if _is_number(value) else count_words(value) for value in values)
        for key, values in columns.items()
        if len(set(map(str, values))) > len(values) / 3 and not _DESCRIBES.search(key)
    }
    best = max(words, key=words.__getitem__, default=None)
    return best if best is not None and words[best] >= 3 else None


def _times(values: Sequence[Any]) -> list[float]:
    """Empty unless all are times."""
    try:
        firsts = (both[1] if isinstance(v, str) and (both := RANGE.fullmatch(v)) else v for v in values)
        return [seconds(value[0] if isinstance(value, list) else value) or 0 for value in firsts]
    except InputError:
        return []


def _rises(values: Sequence[Any], rows: int) -> bool:
    """Whether the values are times that move on, and not a count of the rows."""
    times = _times(values)
    if len(times) < 0.8 * min(rows, _SAMPLE) or len(set(times)) < max(2, len(times) / 2):
        return False
    if not any(":" in str(value) or time % 1 for value, time in zip(values, times, strict=True)):
        steps = [after - before for before, after in pairwise(times)]
        if len(times) < 3 or steps.count(1) + steps.count(0) > len(steps) / 2:
            return False
    return sum(before > after for before, after in pairwise(times)) <= len(times) / 10


def _spans(rising: Mapping[str, list[Any]]) -> tuple[str | None, str | None]:
    """The keys of the start and the end. Stamps go before bare numbers, which could be anything."""
    stamps = [key for key, values in rising.items() if ":" in str(values[0])]
    keys = sorted((stamps or list(rising))[:2], key=lambda key: sum(_times(rising[key])))
    return (keys[0] if keys else None), (keys[1] if len(keys) > 1 else None)


def _names(values: Sequence[Any], foreign: bool) -> bool:
    """Whether a few recurring values are speakers. Beside known keys, single words are more often a mood or a type."""
    if not all(isinstance(value, str) and could_name(value) and not _is_number(value) for value in values):
        return False
    distinct = set(values)
    if all(is_numbered(value) or (" " in value and looks_named(value)) for value in distinct):
        return len(distinct) < len(values) or len(values) < 4
    return foreign and len(distinct) <= max(2, len(values) * 0.6) and (len(distinct) > 1 or looks_named(values[0]))
