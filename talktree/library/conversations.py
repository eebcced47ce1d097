"""Conversations: each visitor's questions and answers, and what the agent remembers of them."""

import datetime
import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from talktree.library.library import Library
from talktree.results import Answer, Conversation, Turn
from talktree.speakers.labels import is_name
from talktree.transcript.words import shorten


class Asked(NamedTuple):
    """The scope that a question was asked in."""

    recordings: list[str] | None
    collection: str | None


@dataclass(frozen=True)
class _Stored:
    answer: Answer
    steps: list[str]
    memory: dict[str, Any]
    names: dict[str, list[str]]
    """What each recording's speakers were called at the time."""


_STORED = TypeAdapter(_Stored)


class Conversations:
    """One visitor's."""

    def __init__(self, library: Library, visitor: str) -> None:
        self._library, self._database, self._visitor = library, library.database, visitor

    def add(self, id: str, turn: Turn, scope: Asked, sources: Collection[str], memory: dict[str, Any]) -> None:
        """`sources` are the recordings that the turn holds text of. It is removed with any of them."""
        asked = datetime.datetime.now(datetime.UTC).isoformat()
        with self._database.transaction():
            entries = self._library.entries(list(sources))
            if len(entries) < len(sources):  # One was removed while the answer was written.
                return
            stored = _Stored(turn.answer, turn.steps, memory, {entry.id: entry.roster.shown for entry in entries})
            values = (self._visitor, id, asked, turn.question, json.dumps(scope), _STORED.dump_json(stored))
            self._database.run("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?)", *values)
            number = self._database.value("SELECT last_insert_rowid()")
            self._database.run_many("INSERT INTO turn_sources VALUES (?, ?)", [(each, number) for each in sources])

    def all(self) -> list[Conversation]:
        """The one that was used last comes first."""
        rows = self._database.run(
            """SELECT last.conversation, first.question, last.scope, last.asked
            FROM (SELECT min(number) AS a, max(number) AS b FROM turns WHERE visitor = ? GROUP BY conversation)
            JOIN turns AS first ON first.number = a JOIN turns AS last ON last.number = b ORDER BY b DESC""",
            self._visitor,
        )
        return [
            Conversation(id, shorten(question, 12), *Asked(*json.loads(scope)), datetime.datetime.fromisoformat(asked))
            for id, question, scope, asked in rows
        ]

    def recall(self, id: str, last: int = -1) -> tuple[list[Turn], dict[str, Any]]:
        """The `last` turns, or all of them, and what the agent remembered after them."""
        statement = (
            "SELECT question, data FROM turns WHERE visitor = ? AND conversation = ? ORDER BY number DESC LIMIT ?"
        )
        rows = reversed(self._database.run(statement, self._visitor, id, last))
        turns = [(question, _STORED.validate_json(data)) for question, data in rows]
        memory = turns[-1][1].memory if turns else {}
        return [Turn(question, self._renamed(stored), stored.steps) for question, stored in turns], memory

    def delete(self, id: str) -> None:
        self._database.run("DELETE FROM turns WHERE visitor = ? AND conversation = ?", self._visitor, id)

    def _renamed(self, stored: _Stored) -> Answer:
        """The answer with today's names. Where a name was spoken, it stays."""
        answer = stored.answer
        entries = self._library.entries(list(stored.names))
        pairs = {pair for e in entries for pair in zip(stored.names[e.id], e.roster.shown, strict=False)}
        olds = [old for old, _ in pairs]
        if all(old == new for old, new in pairs):
            return answer
        changed = {old: new for old, new in pairs if olds.count(old) == 1}
        labels = (re.escape(old) + (r"(?=:)" if is_name(old) else r"\b") for old in changed)
        text = re.sub(rf"\b(?:{'|'.join(labels)})", lambda match: changed.get(match[0], match[0]), answer.text)
        quotes = [replace(q, speaker=self._library.load(q.recording).speaker(q.lines[0])) for q in answer.quotes]
        return replace(answer, text=text, quotes=quotes)
