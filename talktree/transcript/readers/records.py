"""Rows with named fields, from JSON or a table, as utterances."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from statistics import median

from talktree.transcript.readers.captions import Cue, plain, utterances_of
from talktree.transcript.readers.fields import RANGE, Fields, Record, per_second, words_of
from talktree.transcript.readers.labels import carry_speakers
from talktree.transcript.readers.tidy import unescape
from talktree.transcript.readers.times import seconds
from talktree.transcript.types import Utterance, Word
from talktree.transcript.words import CJK, count_words

__all__ = ["Record", "are_words", "as_turns", "join_words", "nest_words", "read_records", "read_rows"]

_JOINS_LEFT = re.compile(rf"[,.?!;:%)\]…，。？！、；：]+$|[{CJK}]")
_ENDS_CJK = re.compile(rf"[{CJK}，。？！、；：]$")
_MODEL_TOKEN = re.compile(r"\[_[A-Z]+_\d*\]|<\|[\w.]+\|>|\[SPEAKER_TURN\]|<(?:eos|sil|unk)>")
_MARKED = re.compile(r"&#?\w+;|</")
_PAUSE, _LONG_TURN = 1.5, 40
_USUAL_PACE = 0.4
_SAMPLE = 1000
_SAMPLE_RATE = 16_000
"""Some recognisers count the samples of their sound."""
_SINCE_1970 = 1e8
"""Later times are dates, and count from the first of them."""


def read_records(records: Sequence[Record], fields: Fields) -> list[Utterance]:
    return as_turns(read_rows(records, fields))


def read_rows(
    records: Sequence[Record], fields: Fields, speaker_at: Callable[[Utterance], str | None] | None = None
) -> list[Utterance]:
    """One utterance for each record, with the words that it times under the key "words".

    `speaker_at` tells who spoke at some time, and is asked if the records don't.
    """
    inner = Fields.of([word for record in records for word in words_of(record)])
    rows = [_row(record, fields) for record in records]
    words = [[_row(word, inner) for word in words_of(record) if inner.text] for record in records]
    sample = [_with_words(row, own) for row, own in zip(rows[:_SAMPLE], words, strict=False)]
    unit = 1 if per_second(fields.start or inner.start) else _unit(sample)
    first = min((said.start for said in sample if said.start is not None), default=0) / unit
    origin = first if first > _SINCE_1970 else 0
    if unit != 1 or origin:
        rows, words = _retimed(rows, unit, origin), [_retimed(own, unit, origin) for own in words]
    if speaker_at and not any(said.speaker for said in chain(rows, *words)):
        rows = [row if own else replace(row, speaker=speaker_at(row)) for row, own in zip(rows, words, strict=True)]
        words = [[replace(word, speaker=speaker_at(word)) for word in own] for own in words]
    found = []
    for row, own in zip(rows, words, strict=True):
        if row.speaker is None and own and (any(w.speaker for w in own) or (len(rows) == 1 and row.start is None)):
            found += join_words(own)
        else:
            found.append(_with_words(row, own))
    return found


def as_turns(rows: Sequence[Utterance]) -> list[Utterance]:
    """Rows of one word become turns, and rows without speakers are searched for labels as captions are."""
    rows = [row for row in rows if row.text]
    if len(rows) > 1 and any(row.start is not None for row in rows) and are_words(row.text for row in rows):
        return join_words(rows)
    if any(row.speaker or row.words for row in rows):
        return carry_speakers([replace(row, text=plain(row.text)) if _MARKED.search(row.text) else row for row in rows])
    return utterances_of([Cue(row.start, row.end, row.text.split("\n")) for row in rows])


def are_words(texts: Iterable[str]) -> bool:
    single = [" " not in text.strip() and count_words(text) < 3 for text in texts]
    return sum(single) > 0.95 * len(single)


def nest_words(segments: Sequence[Record], words: Sequence[Record]) -> list[Record]:
    """OpenAI lists the words beside the segments. This puts each within the segment that holds its middle."""
    starts = [segment["start"] for segment in segments]
    within: list[list[Record]] = [[] for _ in segments]
    for word in words:
        within[max(0, bisect_right(starts, (word["start"] + word["end"]) / 2) - 1)].append(word)
    return [{**segment, "words": segment.get("words") or own} for segment, own in zip(segments, within, strict=True)]


def _row(record: Record, fields: Fields) -> Utterance:
    text, start, end, duration, speaker = (record.get(key) if key is not None else None for key in fields)
    if isinstance(start, list):
        start, end = start
    elif isinstance(start, str) and (both := RANGE.fullmatch(start.strip())):
        start, end = both.groups()
    start, end = _time(start, fields.start), _time(end, fields.end)
    if end is None and start is not None and (duration := _time(duration, fields.duration)) is not None:
        end = round(start + duration, 3)
    label = "" if speaker is None else " ".join(unescape(str(speaker)).split()).removesuffix(":")
    said = _MODEL_TOKEN.sub("", str(text)).strip() if isinstance(text, str | int | float) else ""
    return Utterance(label or None, said, start, end)


def _time(value: object, key: str | None) -> float | None:
    time = seconds(value)
    stamp = isinstance(value, str) and ":" in value
    return None if time is None else round(time / (1 if stamp else per_second(key) or 1), 3)


def _with_words(row: Utterance, words: Sequence[Utterance]) -> Utterance:
    if not words:
        return row
    whole = _turn(row.speaker, words)
    start, end = whole.start if row.start is None else row.start, whole.end if row.end is None else row.end
    return Utterance(row.speaker, row.text or whole.text, start, end, whole.words)


def _unit(rows: Sequence[Utterance]) -> float:
    """How many of the rows' units make a second: the number at which people talk at their usual pace."""
    spoken = [row for row in rows if row.start is not None and row.text]
    ends = [row.end or after.start for row, after in zip(spoken, [*spoken[1:], *spoken[-1:]], strict=True)]
    paces = [
        (end - row.start) / (count_words(row.text) or 1)
        for row, end in zip(spoken, ends, strict=True)
        if row.start is not None and end is not None and end > row.start
    ]
    whole = not any(time % 1 for row in spoken for time in (row.start, row.end) if time)
    if not paces or (pace := median(paces)) < (15 if whole else 150):
        return 1
    if 4000 < pace < 40_000 and all(row.end for row in spoken):
        return _SAMPLE_RATE
    # Hundredths are rare, so they are chosen only where thousandths would be faster than anyone talks.
    return 100 if pace < 60 else min((1e3, 1e6, 1e7, 1e9), key=lambda unit: abs(math.log(pace / unit / _USUAL_PACE)))


def _retimed(rows: Sequence[Utterance], unit: float, origin: float) -> list[Utterance]:
    def changed(time: float | None) -> float | None:
        return None if time is None else max(0, round(time / unit - origin, 3))

    return [replace(row, start=changed(row.start), end=changed(row.end)) for row in rows]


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
