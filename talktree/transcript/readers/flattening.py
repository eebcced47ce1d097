"""The objects of nested data as flat records, whichever way a service wraps its times, speakers and words."""

from collections.abc import Iterator
from typing import Any

from talktree.transcript.readers.fields import Record, named_fields, words_of

_RANKED = ("alternatives", "nbest", "hypotheses")
"""Lists of readings of one stretch, the best first."""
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
    """A record with its best reading and its inner objects drawn up into it, and its timed words under "words"."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _drawn_up(key, value)
        elif not isinstance(value, list):
            flat[key] = value
        elif key.lower() in _RANKED and value and isinstance(value[0], dict):
            flat = _flat(value[0]) | flat
        elif words := _as_words(value):
            flat["words"] = max(words_of(flat), words, key=len)
        else:
            flat["parts" if key == "words" else key] = value
    return flat


def _drawn_up(key: str, inner: Record) -> Iterator[tuple[str, Any]]:
    if inner.keys() <= {"seconds", "nanos"}:
        yield key, float(inner.get("seconds", 0)) + inner.get("nanos", 0) / 1e9
    elif len(inner) == 2 and inner.keys() <= _OFFSETS.keys():
        yield from ((_OFFSETS[name], value) for name, value in inner.items())
    elif named_fields((key,)).speaker:
        names = (inner.get(name) for name in ("name", "displayName", "display_name", "id"))
        yield key, next((name for name in names if name is not None), None)
    elif any(named_fields((key,))[1:4]):
        yield key, next((value for value in inner.values() if isinstance(value, int | float)), None)
    else:
        yield key, inner


def _as_words(items: list[Any]) -> list[dict[str, Any]]:
    """The items as records, if they are single words or pieces of words."""
    sample = flat_records(items[:20])
    key = named_fields(tuple(dict.fromkeys(key for record in sample for key in record))).text
    if not key or not all(isinstance(record.get(key), str | None) for record in sample):
        return []
    if sum(" " in (record.get(key) or "").strip() for record in sample) > len(sample) / 5:
        return []
    words = flat_records(items)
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
