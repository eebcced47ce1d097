"""Rows with named fields, from JSON or a table, whatever a tool calls its text, times and speaker."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any, NamedTuple

from talktree.transcript.readers.captions import Cue, utterances_of
from talktree.transcript.readers.labels import carry_speakers
from talktree.transcript.readers.times import STAMP, seconds
from talktree.transcript.types import Utterance, Word
from talktree.transcript.words import CJK, count_words

Record = Mapping[str, Any]
# Where a record has several of a field's names, the first wins.
_NAMES = {
    "text": "punctuatedword text body content transcript transcription sentence utterance subtitle caption dialogue "
    "dialog speech statement message word value quote line",
    "start": "start starttime startoffset begin begintime beginoffset tstart from timecodein in ts timestamp timecode "
    "time offset",
    "end": "end endtime endoffset endts stop stoptime finish timecodeout out to",
    "duration": "duration dur",
    "speaker": "speakername voice speaker speakerlabel speakerid speakertag spk participant participantrole "
    "participantid who person character actor name author role channel",
}
_UNIT = re.compile(r"(?<=..)(?:in)?(ms|millis|milliseconds|sec|secs|seconds)$")
_RANGE = re.compile(rf"\[?({STAMP}) ?(?:-->|[-–]) ?({STAMP})\]?")
_JOINS_LEFT = re.compile(rf"[,.?!;:%)\]…，。？！、；：]+$|[{CJK}]")
_ENDS_CJK = re.compile(rf"[{CJK}，。？！、；：]$")
_PAUSE, _LONG_TURN = 1.5, 40


class Fields(NamedTuple):
    """The keys under which some records hold each field."""

    text: str | None
    start: str | None
    end: str | None
    duration: str | None
    speaker: str | None

    @classmethod
    def among(cls, keys: Iterable[str]) -> "Fields":
        known = {_UNIT.sub("", _letters(key)): key for key in reversed(list(keys))}
        return cls(*(next((known[n] for n in names.split() if n in known), None) for names in _NAMES.values()))

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Fields":
        filled = (key for record in records for key, value in record.items() if value not in (None, ""))
        return cls.among(dict.fromkeys(filled))


def _letters(key: str) -> str:
    return re.sub(r"\((?:s|h+:m+.*)\)|[\W_]", "", key.lower())


def _scale(key: str | None) -> float:
    unit = _UNIT.search(_letters(key or ""))
    return 1000 if unit and unit[1].startswith("m") else 1


def read_rows(records: Sequence[Record], fields: Fields) -> list[Utterance]:
    """One utterance for each record, with the words that it times."""
    nested = [word for record in records for word in _nested(record)]
    inner = Fields.of(nested)
    scales = [_scale(key) for key in (fields.start, fields.end, fields.duration)]
    inner_scales = [_scale(key) for key in (inner.start, inner.end, inner.duration)]
    rows = []
    for record in records:
        words = [_row(word, inner, inner_scales) for word in _nested(record)] if inner.text else []
        row = _row(record, fields, scales)
        if row.speaker is None and any(word.speaker for word in words):
            rows += join_words(words)
        else:
            rows.append(_with_words(row, words))
    return _from_milliseconds(rows) if scales[0] == 1 else rows


def read_records(records: Sequence[Record], fields: Fields) -> list[Utterance]:
    """Records of words become turns, and records without speakers are searched for labels as captions are."""
    rows = [row for row in read_rows(records, fields) if row.text]
    if (
        len(rows) > 1
        and fields.start
        and sum(" " not in row.text and count_words(row.text) < 3 for row in rows) > 0.95 * len(rows)
    ):
        return join_words(rows)
    if any(row.speaker or row.words for row in rows):
        return carry_speakers(rows)
    return utterances_of([Cue(row.start, row.end, row.text.split("\n")) for row in rows])


def nest_words(segments: Sequence[Record], words: Sequence[Record]) -> list[Record]:
    """OpenAI lists the words beside the segments. This puts each within the segment that holds its middle."""
    starts = [segment["start"] for segment in segments]
    within: list[list[Record]] = [[] for _ in segments]
    for word in words:
        within[max(0, bisect_right(starts, (word["start"] + word["end"]) / 2) - 1)].append(word)
    return [{**segment, "words": segment.get("words") or own} for segment, own in zip(segments, within, strict=True)]


def _nested(record: Record) -> list[Record]:
    words = record.get("words") or record.get("Items") or record.get("elements")
    return [word for word in words if isinstance(word, dict)] if isinstance(words, list) else []


def _row(record: Record, fields: Fields, scales: Sequence[float]) -> Utterance:
    text, start, end, duration, speaker = (record.get(key) if key is not None else None for key in fields)
    if isinstance(start, list):
        start, end = start
    elif isinstance(start, str) and (both := _RANGE.fullmatch(start.strip())):
        start, end = both.groups()
    start, end, duration = (_time(value, scale) for value, scale in zip((start, end, duration), scales, strict=True))
    if end is None and start is not None and duration is not None:
        end = round(start + duration, 3)
    if isinstance(speaker, dict):
        speaker = speaker.get("name", speaker.get("id"))
    label = "" if speaker is None else " ".join(str(speaker).split()).removesuffix(":")
    return Utterance(label or None, str(text).strip() if isinstance(text, str | int | float) else "", start, end)


def _time(value: object, scale: float) -> float | None:
    time = seconds(value)
    return None if time is None else round(time / scale, 3)


def _with_words(row: Utterance, words: Sequence[Utterance]) -> Utterance:
    if not words:
        return row
    whole = _turn(row.speaker, words)
    start, end = whole.start if row.start is None else row.start, whole.end if row.end is None else row.end
    return Utterance(row.speaker, row.text or whole.text, start, end, whole.words)


def _from_milliseconds(rows: list[Utterance]) -> list[Utterance]:
    """Whole numbers are milliseconds if, as seconds, each word would take a quarter of a minute."""
    if any(time % 1 for row in rows for time in (row.start, row.end) if time):
        return rows
    ends = [row.end or after.start for row, after in zip(rows, [*rows[1:], *rows[-1:]], strict=True)]
    paces = [
        (end - row.start) / (count_words(row.text) or 1)
        for row, end in zip(rows[:500], ends, strict=False)
        if row.start is not None and end is not None and end > row.start
    ]
    if not paces or median(paces) < 15:
        return rows
    return [
        replace(
            row,
            start=_time(row.start, 1000),
            end=_time(row.end, 1000),
            words=tuple(Word(word.text, _time(word.start, 1000), _time(word.end, 1000)) for word in row.words),
        )
        for row in rows
    ]


def join_words(words: Iterable[Utterance]) -> list[Utterance]:
    """Words joined into turns, which end where the speaker changes, at a pause, or at a full stop once long."""
    turns: list[tuple[str | None, list[Utterance]]] = []
    for word in (word for word in words if word.text):
        if not turns or (count_words(word.text) and _opens_turn(word, *turns[-1])):
            turns.append((word.speaker or (turns[-1][0] if turns else None), []))
        turns[-1][1].append(word)
    return [_turn(speaker, said) for speaker, said in turns]


def _opens_turn(word: Utterance, speaker: str | None, said: Sequence[Utterance]) -> bool:
    ended = next((before.end for before in said[:-3:-1] if before.end is not None), None)
    return (
        word.speaker not in (None, speaker)
        or (ended is not None and word.start is not None and word.start - ended > _PAUSE)
        or len(said) >= (_LONG_TURN if said[-1].text.endswith(tuple(".?!。？！")) else 4 * _LONG_TURN)
    )


def _turn(speaker: str | None, said: Sequence[Utterance]) -> Utterance:
    parts: list[str] = []
    for word in (word for word in said if word.text):
        joins = parts and _JOINS_LEFT.match(word.text) and (not word.text[0].isalnum() or _ENDS_CJK.search(parts[-1]))
        parts.append(word.text if joins else f" {word.text}")
    words = tuple(
        Word(word.text, word.start, word.end) for word in said if word.start is not None and count_words(word.text)
    )
    start = words[0].start if words else None
    end = next((word.end for word in reversed(words) if word.end is not None), None)
    return Utterance(speaker, "".join(parts).strip(), start, end, words)
