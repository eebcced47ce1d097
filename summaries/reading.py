"""One reading of a recording. All that is written without a model comes from it, and it is stored in the digest."""

import json
from base64 import b64decode, b64encode
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from talktree.summaries.merit import SENTENCE, judge_sentences
from talktree.summaries.parsed import Parsed
from talktree.summaries.phrases import MENTION, PHRASE, Table, find_phrases
from talktree.summaries.types import Digest
from talktree.transcript.timeline import Span, Timeline

_LAYOUTS = (PHRASE, MENTION, SENTENCE)
_FORMAT = "3:"
"""Change it with the layouts, and what was stored before is read again from its transcript."""


class Reading(NamedTuple):
    texts: list[str]
    phrases: Table
    mentions: Table
    sentences: Table

    def said_in(self, span: Span) -> Table:
        first, stop = np.searchsorted(self.mentions["sentence"], np.array(span, np.uint32))
        return self.mentions[first:stop]

    def packed(self) -> str:
        tables = [b64encode(table.tobytes()).decode() for table in self[1:]]
        return _FORMAT + json.dumps([self.texts, *tables], ensure_ascii=False)

    @classmethod
    def unpacked(cls, packed: str) -> "Reading":
        texts, *tables = json.loads(packed.removeprefix(_FORMAT))
        return cls(texts, *map(np.frombuffer, map(b64decode, tables), _LAYOUTS))


_READINGS: WeakKeyDictionary[Timeline, Reading] = WeakKeyDictionary()


def reading_of(timeline: Timeline, digest: Digest | None = None) -> Reading:
    if timeline not in _READINGS:
        if digest and digest.reading.startswith(_FORMAT):
            _READINGS[timeline] = Reading.unpacked(digest.reading)
        else:
            parsed = Parsed(timeline)
            found = find_phrases(parsed)
            _READINGS[timeline] = Reading(*found, judge_sentences(parsed, found.mentions))
    return _READINGS[timeline]
