"""One reading of a recording. All that is written without a model comes from it, and it is stored in the digest."""

import json
from base64 import b64decode, b64encode
from bisect import bisect_left
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from talktree.summaries.tables import FORMAT, MENTION, PHRASE, SENTENCE, Table
from talktree.summaries.types import Digest
from talktree.transcript.timeline import Span, Timeline

_LAYOUTS = (PHRASE, MENTION, SENTENCE)


class Reading(NamedTuple):
    texts: list[str]
    phrases: Table
    mentions: Table
    sentences: Table

    def said_in(self, span: Span) -> Table:
        # numpy's own search would first copy the whole column.
        first, stop = (bisect_left(self.mentions["sentence"], edge) for edge in span)
        return self.mentions[first:stop]

    def packed(self) -> str:
        tables = [b64encode(table.tobytes()).decode() for table in self[1:]]
        return FORMAT + json.dumps([self.texts, *tables], ensure_ascii=False)

    @classmethod
    def unpacked(cls, packed: str) -> "Reading":
        texts, *tables = json.loads(packed.removeprefix(FORMAT))
        return cls(texts, *map(np.frombuffer, map(b64decode, tables), _LAYOUTS))


_READINGS: WeakKeyDictionary[Timeline, Reading] = WeakKeyDictionary()


def reading_of(timeline: Timeline, digest: Digest | None = None) -> Reading:
    if timeline not in _READINGS:
        stored = digest.reading if digest else ""
        _READINGS[timeline] = Reading.unpacked(stored) if stored.startswith(FORMAT) else _read(timeline)
    return _READINGS[timeline]


def _read(timeline: Timeline) -> Reading:
    from talktree.summaries.merit import judge_sentences
    from talktree.summaries.parsed import Parsed
    from talktree.summaries.phrases import find_phrases

    parsed = Parsed(timeline)
    found = find_phrases(parsed)
    return Reading(*found, judge_sentences(parsed, found.mentions))
