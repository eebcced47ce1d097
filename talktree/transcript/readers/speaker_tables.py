"""Speakers that nested data keeps apart from the speech: a table of their names, or of the times when each talks."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from talktree.errors import InputError
from talktree.transcript.readers.fields import Fields, Record
from talktree.transcript.readers.records import read_rows
from talktree.transcript.types import Utterance

_PEOPLE = re.compile(r"(?i)speaker|participant|attendee|people|person|part(?:y|ies)|user|voice|spk")
_NAME = re.compile(r"(?i)(?:speaker|display|full|user)?[ _-]?name|label")
_ID = re.compile(r"(?i:.*id|.*index|.*label|key|speaker|spk|number)")
_DEEPEST = 4


def speaker_timeline(
    lists: Iterable[tuple[Sequence[Record], Fields]],
) -> Callable[[Utterance], str | None] | None:
    """Who talks at an utterance's time, by the finest of `lists` that gives speakers and times."""
    timed = [(records, fields) for records, fields in lists if fields.speaker and fields.start]
    if not timed:
        return None
    try:
        rows = read_rows(*max(timed, key=lambda each: len(each[0])))
    except InputError:
        return None
    turns = sorted((row.start, row.speaker) for row in rows if row.start is not None and row.speaker)
    starts = [start for start, _ in turns]

    def speaker_at(said: Utterance) -> str | None:
        if said.start is None or not turns:
            return None
        return turns[max(0, bisect_right(starts, (said.start + (said.end or said.start)) / 2) - 1)][1]

    return speaker_at


def with_names(utterances: list[Utterance], data: Any) -> list[Utterance]:
    """The utterances with each speaker's id replaced by the name that a table in `data` gives it."""
    labels = {said.speaker for said in utterances if said.speaker}
    names = max(_tables(data, 0), key=lambda table: len(labels & table.keys()), default={})
    if not labels & names.keys():
        return utterances
    return [replace(said, speaker=names.get(said.speaker or "") or said.speaker) for said in utterances]


def _tables(data: Any, depth: int) -> Iterator[dict[str, str]]:
    """Every way to read ids and names from what lies under a key such as "speakers"."""
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    for key, value in data.items() if isinstance(data, dict) and depth < _DEEPEST else ():
        if _PEOPLE.search(key) and isinstance(value, list | dict):
            people = list(value.items() if isinstance(value, dict) else enumerate(value))
            records = [person for _, person in people if isinstance(person, dict)]
            ids = [field for field in dict.fromkeys(f for record in records for f in record) if _ID.fullmatch(field)]
            yield from ({str(record.get(field)): _name(record) for record in records} for field in ids)
            if not ids or isinstance(value, dict):
                yield {str(place): _name(person) for place, person in people}
        yield from _tables(value, depth + 1)


def _name(person: object) -> str:
    if isinstance(person, dict):
        keys = sorted(filter(_NAME.fullmatch, person), key=lambda key: key.lower() == "label")
        person = next((person[key] for key in keys if person[key]), "")
    return person.strip() if isinstance(person, str) else ""
