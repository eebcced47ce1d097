"""How the large parts of a recording are kept as bytes. This is part of the stored format."""

import datetime
import hashlib
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from talktree.transcript.timeline import Postings, Span, Timeline, Vectors, unit
from talktree.transcript.types import Action, Sentence, Transcript, Utterance, Word

LEVELS = ("passage", "summary", "whole")


class IndexRows(NamedTuple):
    """What the index holds of a recording: for each row its level, first and stop, and its vector."""

    places: NDArray[np.uint32]
    vectors: Vectors

    @property
    def passages(self) -> list[Span]:
        return [Span(first, stop) for level, first, stop in self.places.tolist() if LEVELS[level] == "passage"]


def pack_transcript(transcript: Transcript) -> bytes:
    return orjson.dumps(transcript, default=tuple, option=orjson.OPT_SERIALIZE_NUMPY)


def transcript_id(transcript: Transcript) -> str:
    """The same talk has the same id, whatever its file is called and however it is encoded."""
    return hashlib.sha256(pack_transcript(Transcript(transcript.utterances, transcript.actions))).hexdigest()[:12]


def unpack_transcript(data: bytes) -> Transcript:
    fields = orjson.loads(data)
    fields["utterances"] = tuple(
        Utterance(**utterance | {"words": tuple(map(Word._make, utterance["words"]))})
        for utterance in fields["utterances"]
    )
    fields["actions"] = tuple(Action(**action) for action in fields["actions"])
    fields["date"] = fields["date"] and datetime.date.fromisoformat(fields["date"])
    return Transcript(**fields | {"attendees": tuple(fields["attendees"])})


def pack_timeline(timeline: Timeline) -> dict[str, bytes]:
    return {
        "sentences": orjson.dumps(list(map(tuple, timeline.sentences)), option=orjson.OPT_SERIALIZE_NUMPY),
        "vectors": pack_vectors(timeline.vectors),
        "postings": np.array(timeline.postings, "<u4").tobytes(),
    }


def unpack_timeline(
    sentences: bytes, vectors: bytes, postings: bytes, language: str, labels: tuple[str, ...] = ()
) -> Timeline:
    rows = list(map(Sentence._make, orjson.loads(sentences)))
    terms, holders = np.frombuffer(postings, "<u4").reshape(2, -1)
    return Timeline(rows, unpack_vectors(vectors, len(rows)), Postings(terms, holders), language, labels)


def pack_index_rows(rows: IndexRows) -> dict[str, bytes]:
    return {"index places": rows.places.astype("<u4").tobytes(), "index vectors": pack_vectors(rows.vectors)}


def unpack_index_rows(places: bytes, vectors: bytes) -> IndexRows:
    table = np.frombuffer(places, "<u4").reshape(-1, 3)
    return IndexRows(table, unpack_vectors(vectors, len(table)))


def pack_vectors(vectors: Vectors) -> bytes:
    """One byte a dimension. Each row is scaled to fill the range, and is of unit length again when read."""
    scale = 127 / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    return bytes(np.rint(vectors * scale).astype(np.int8).tobytes())


def unpack_vectors(data: bytes, rows: int) -> Vectors:
    return unit(np.frombuffer(data, np.int8).reshape(rows, -1).astype(np.float32))
