"""The recordings' tables. Each change is one transaction, so a recording is wholly there or not at all."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from talktree.errors import NotFoundError
from talktree.library.database import Database
from talktree.library.roster import Roster, SpeakerRow

_RECORDING = """number, id, title, date, collection, url, source, media, start, duration, language, words,
    written_title, synopsis, keywords, written_by, embedder, index_rows, revision, text_version"""


class RemovedError(NotFoundError):
    def __init__(self, id: str) -> None:
        super().__init__("That recording is no longer in the library.")
        self.id = id


class RecordingRow(NamedTuple):
    """A row of the `recordings` table, with its speakers."""

    number: int
    id: str
    title: str | None
    date: str | None
    collection: str | None
    url: str | None
    source: str
    media: str | None
    start: float
    duration: float | None
    language: str
    words: int
    written_title: str
    synopsis: str
    keywords: str
    written_by: str | None
    embedder: str
    index_rows: int
    revision: int
    text_version: int
    roster: Roster

    @property
    def end(self) -> float:
        return self.start + (self.duration or 0)

    @property
    def shown_title(self) -> str:
        return self.title or self.roster.fill(self.written_title) or self.source


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._known: tuple[int, dict[str, RecordingRow]] = (-1, {})

    def entries(self) -> Mapping[str, RecordingRow]:
        """Every recording by its id, in the order of adding. Only what has changed is read again."""
        if self._known[0] != int(self.database.fact("revision")):
            with self.database.transaction("DEFERRED"):
                seen, known = self._known
                known = known | self._changed_since(seen)
                ids = self.database.run("SELECT id FROM recordings ORDER BY number")
                self._known = int(self.database.fact("revision")), {id: known[id] for (id,) in ids}
        return self._known[1]

    def _changed_since(self, revision: int) -> dict[str, RecordingRow]:
        seats = defaultdict(list)
        for id, *seat in self.database.run(
            f"SELECT recording, {', '.join(SpeakerRow._fields)} FROM speakers"
            " WHERE recording IN (SELECT id FROM recordings WHERE revision > ?) ORDER BY recording, number",
            revision,
        ):
            seats[id].append(SpeakerRow(*seat))
        rows = self.database.run(f"SELECT {_RECORDING} FROM recordings WHERE revision > ?", revision)
        return {row[1]: RecordingRow._make((*row, Roster(tuple(seats[row[1]])))) for row in rows}

    def entry(self, id: str) -> RecordingRow:
        if entry := self.entries().get(id):
            return entry
        raise RemovedError(id)

    @contextmanager
    def changing(self, id: str) -> Iterator[None]:
        """A transaction after which every process reads the recording again. Read what it depends on first."""
        with self.database.transaction():
            yield
            self.database.run("UPDATE facts SET value = value + 1 WHERE name = 'revision'")
            self.set(id, revision=int(self.database.fact("revision")))

    def insert(self, labels: Mapping[str, bool], **columns: object) -> int:
        """Returns the recording's number. `labels` says of each whether it is a name."""
        marks = ", ".join("?" * len(columns))
        self.database.run(f"INSERT INTO recordings ({', '.join(columns)}) VALUES ({marks})", *columns.values())
        number: int = self.database.value("SELECT last_insert_rowid()")
        self.database.run_many(
            "INSERT INTO speakers (recording, number, label, named) VALUES (?, ?, ?, ?)",
            [(columns["id"], seat, label, named) for seat, (label, named) in enumerate(labels.items())],
        )
        return number

    def set(self, id: str, **columns: object) -> None:
        if columns:
            self.database.run(f"UPDATE recordings SET {_assignments(columns)} WHERE id = ?", *columns.values(), id)

    def set_speaker(self, id: str, label: str, **columns: object) -> None:
        statement = f"UPDATE speakers SET {_assignments(columns)} WHERE recording = ? AND label = ?"
        self.database.run(statement, *columns.values(), id, label)

    def collection_spelling(self, id: str, name: str) -> str:
        """Collections that differ only in case are one, which keeps the spelling that its other recordings have."""
        others = (entry.collection for entry in self.entries().values() if entry.collection and entry.id != id)
        return next((other for other in others if other.casefold() == name.casefold()), name)

    def confirmed_names(self) -> list[str]:
        return [name for (name,) in self.database.run("SELECT DISTINCT given FROM speakers WHERE given <> ''")]

    def parts(self, id: str, *names: str) -> Sequence[bytes]:
        statement = "SELECT name, data FROM parts WHERE recording = ? AND name IN (SELECT value FROM json_each(?))"
        found = dict(self.database.run(statement, id, json.dumps(names)))
        if not found and not self.database.value("SELECT 1 FROM recordings WHERE id = ?", id):
            raise RemovedError(id)
        return [found[name] for name in names]

    def set_parts(self, id: str, parts: Mapping[str, bytes]) -> None:
        self.database.run_many("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", [(id, *part) for part in parts.items()])


class Replies(NamedTuple):
    """What a chat model has written about one recording. It goes when the recording does."""

    database: Database
    recording: str

    def get(self, key: str) -> str | None:
        statement = "SELECT text FROM replies WHERE recording = ? AND key = ?"
        text: str | None = self.database.value(statement, self.recording, key)
        return text

    def put(self, key: str, reply: str) -> None:
        statement = "INSERT OR REPLACE INTO replies SELECT id, ?, ? FROM recordings WHERE id = ?"
        self.database.run(statement, key, reply, self.recording)


def _assignments(columns: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = ?" for name in columns)
