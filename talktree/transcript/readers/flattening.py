"""The objects of nested data as flat records, whichever way a service wraps its times, speakers and words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

from talktree.transcript.readers.fields import Record, named_fields, words_of

_RANKED = ("alternatives", "nbest", "hypotheses")
"""Lists of readings of one stretch, the best first."""
_SAMPLE = 200
_OFFSETS = {"from": "start", "to": "end", "start": "start", "end": "end", "begin": "start"}


def flat_records(data: Any) -> list[dict[str, Any]]:
    """`data` as flat records, if it is a list of objects or of rows, or objects under running numbers."""
    if isinstance(data, dict) and data and all(key.isdecimal() for key in data):
        data = list(data.values())
    if not isinstance(data, list) or not data:
        return []
    if isinstance(data[0], dict):
        return [_flat(record) for record in data if isinstance(record, dict)]
    if all(isinstance(row, list) and not any(isinstance(cell, list | dict) for cell in row) for row in data):
        return [_row(row) for row in data]
    return []


def _row(cells: list[Any]) -> dict[str, Any]:
    texts, times = [c for c in cells if isinstance(c, str)], [c for c in cells if isinstance(c, int | float)]
    if len(texts) == 1 and len(times) > 1:
        return {"text": texts[0], "start": times[0], "end": times[1]}
    return {str(number): cell for number, cell in enumerate(cells)}


def _flat(record: Record) -> dict[str, Any]:
    """A record with its best reading and its inner objects drawn up into it."""
    flat: dict[str, Any] = {}
    drawn: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            drawn |= _drawn_up(key, value)
        elif not isinstance(value, list):
            flat[key] = value
        elif key.lower() in _RANKED and value and isinstance(value[0], dict):
            flat = _flat(value[0]) | flat
        elif len(value) == 1 and isinstance(value[0], dict) and _is_span(value[0]):
            drawn |= _drawn_up(key, value[0])
        else:
            flat["listed words" if key == "words" else key] = value
    return drawn | flat


def _is_span(inner: Record) -> bool:
    fields = named_fields(tuple(inner))
    return bool(fields.start and fields.end and not (fields.text or fields.speaker))


def _drawn_up(key: str, inner: Record) -> Iterator[tuple[str, Any]]:
    if inner.keys() <= {"seconds", "nanos"}:
        yield key, float(inner.get("seconds", 0)) + inner.get("nanos", 0) / 1e9
    elif len(inner) == 2 and inner.keys() <= _OFFSETS.keys():
        yield from ((_OFFSETS[name], value) for name, value in inner.items())
    elif (known := named_fields((key,)).speaker) or (key == "from" and "name" in inner):
        names = (inner.get(name) for name in ("name", "displayName", "display_name", "id"))
        yield known or "speaker", next((name for name in names if name is not None), None)
    elif any(named_fields((key,))[1:4]):
        yield key, next((value for value in inner.values() if isinstance(value, int | float)), None)
    elif all(not isinstance(value, list | dict) for value in inner.values()) and any(named_fields(tuple(inner))[:2]):
        yield from inner.items()  # It only wraps the text or the times.
    else:
        yield key, inner


def gather_words(records: Sequence[dict[str, Any]]) -> None:
    """Move to "words" the lists that hold single words or pieces of words. A turn of one word decides nothing."""
    for key in dict.fromkeys(key for record in records for key, value in record.items() if isinstance(value, list)):
        holders = [record for record in records if isinstance(record.get(key), list)]
        sample = flat_records(list(islice((item for record in holders for item in record[key]), _SAMPLE)))
        text = named_fields(tuple(dict.fromkeys(name for item in sample for name in item))).text
        said = [item.get(text) or "" for item in sample] if text else [None]
        if text and all(isinstance(each, str) for each in said) and _are_single(map(str, said)):
            for record in holders:
                record["words"] = max(words_of(record), _whole_words(flat_records(record.pop(key)), text), key=len)


def _are_single(texts: Iterable[str]) -> bool:
    return fmean(len(text.split()) > 1 for text in texts) <= 0.2


def _whole_words(words: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    if sum((word.get(key) or "").startswith(" ") and word[key] != " " for word in words) < len(words) / 3:
        return words
    joined: list[dict[str, Any]] = []  # Where words bring their own spaces, one that has none goes on from the last.
    for word in words:
        text, end = word.get(key) or "", named_fields(tuple(word)).end
        if joined and text[:1].isalnum() and text[0] < "\u0e00" and joined[-1][key][-1:].isalnum():
            joined[-1] |= {key: joined[-1][key] + text} | ({end: word[end]} if end else {})
        else:
            joined.append(word | {key: text})
    return joined
