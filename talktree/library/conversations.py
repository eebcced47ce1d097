"""Conversations: each visitor's questions and answers, and what the agent remembers of them."""

import datetime
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from talktree.library.database import Database
from talktree.library.library import Library
from talktree.results import Answer, Conversation, Turn
from talktree.speakers.labels import is_name
from talktree.transcript.words import shorten


@dataclass(frozen=True)
class _Stored:
    answer: Answer
    steps: list[str]
    memory: dict[str, Any]
    names: dict[str, list[str]]
    """What each recording's speakers were called at the time."""


_STORED = TypeAdapter(_Stored)
ERASED_QUESTION = "(Erased)"
_WHY = "This question and its answer were erased, because a recording that they drew on was removed."
_MARK = _STORED.dump_json(_Stored(Answer(_WHY, False, [], [], "", [], []), [], {}, {}))
_USING = "SELECT turn FROM turn_sources WHERE recording = ?"


def count_turns(database: Database, recording: str) -> int:
    """How many turns, of all visitors, go when a recording does."""
    return int(database.value(f"SELECT count(*) FROM ({_USING})", recording))


def erase_turns(database: Database, recording: str) -> int:
    """Leave a mark in place of each turn that drew on a recording. A conversation with that one alone goes whole."""
    turns = database.run(_USING, recording)
    database.run(
        f"""DELETE FROM turns WHERE (visitor, conversation) IN (
            SELECT visitor, conversation FROM turns GROUP BY visitor, conversation
            HAVING min(number IN ({_USING}) AND json_extract(scope, '$[0]') IS json_array(?))
        )""",
        recording,
        recording,
    )
    database.run_many(
        "UPDATE turns SET question = ?, data = ? WHERE number = ?", [(ERASED_QUESTION, _MARK, *turn) for turn in turns]
    )
    database.run_many("DELETE FROM turn_sources WHERE turn = ?", turns)
    return len(turns)


class Conversations:
    """One visitor's."""

    def __init__(self, library: Library, visitor: str) -> None:
        self._library, self._database, self._visitor = library, library.database, visitor

    def add(
        self,
        id: str,
        turn: Turn,
        sources: Collection[str],
        memory: dict[str, Any],
        recordings: Sequence[str] | None,
        collection: str | None,
    ) -> None:
        """The turn is erased with any of its `sources`. `recordings` and `collection` are what it was asked of."""
        asked = datetime.datetime.now(datetime.UTC).isoformat()
        with self._database.transaction():
            earlier = self._database.run(
                "SELECT DISTINCT recording FROM turn_sources JOIN turns ON number = turn"
                " WHERE visitor = ? AND conversation = ?",
                self._visitor,
                id,
            )
            sources = {*sources, *(each for (each,) in earlier)}
            if len(self._library.entries(list(sources))) < len(sources):  # One went while the answer was written.
                question, data, sources = ERASED_QUESTION, _MARK, ()
            else:
                names = {entry.id: entry.roster.shown for entry in self._library.entries(_shown(turn, sources))}
                question, data = turn.question, _STORED.dump_json(_Stored(turn.answer, turn.steps, memory, names))
            values = (self._visitor, id, asked, question, json.dumps([recordings, collection]), data)
            self._database.run("INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?)", *values)
            number = self._database.value("SELECT last_insert_rowid()")
            self._database.run_many("INSERT INTO turn_sources VALUES (?, ?)", [(each, number) for each in sources])

    def all(self) -> list[Conversation]:
        """The one that was used last comes first."""
        rows = self._database.run(
            """SELECT last.conversation, first.question, last.scope, last.asked
            FROM (
                SELECT coalesce(min(number) FILTER (WHERE question <> ?), min(number)) AS a, max(number) AS b
                FROM turns WHERE visitor = ? GROUP BY conversation
            )
            JOIN turns AS first ON first.number = a JOIN turns AS last ON last.number = b ORDER BY b DESC""",
            ERASED_QUESTION,
            self._visitor,
        )
        return [
            Conversation(id, shorten(question, 12), recordings, collection, datetime.datetime.fromisoformat(asked))
            for id, question, scope, asked in rows
            for recordings, collection in [json.loads(scope)]
        ]

    def recall(self, id: str, last: int = -1) -> tuple[list[Turn], dict[str, Any]]:
        """All turns, or the `last` ones less those that were erased, and what the agent remembered after them."""
        return self._library.despite_removals(lambda: self._recall(id, last))

    def _recall(self, id: str, last: int) -> tuple[list[Turn], dict[str, Any]]:
        statement = (
            "SELECT question, data FROM turns WHERE visitor = ? AND conversation = ? ORDER BY number DESC LIMIT ?"
        )
        rows = reversed(self._database.run(statement, self._visitor, id, last))
        turns = [(question, _STORED.validate_json(data)) for question, data in rows]
        memory = turns[-1][1].memory if turns else {}
        kept = [(question, stored) for question, stored in turns if last < 0 or stored.answer.text != _WHY]
        return [Turn(question, self._current(stored), stored.steps) for question, stored in kept], memory

    def delete(self, id: str) -> None:
        with self._database.transaction():
            self._database.run("DELETE FROM turns WHERE visitor = ? AND conversation = ?", self._visitor, id)
            self._library.eraser.note()
        self._library.eraser.erase()

    def _current(self, stored: _Stored) -> Answer:
        """The answer with today's lines, words and speakers in its quotes."""
        answer, load = stored.answer, self._library.load
        quotes = [load(quote.recording).current_quote(quote) for quote in answer.quotes]
        moments = [load(moment.recording).current_moment(moment) for moment in answer.moments]
        answer = replace(answer, text=self._renamed(stored), quotes=quotes, moments=moments)
        if (
            answer.short
            and quotes
            and quotes[0].text != stored.answer.quotes[0].text
            and answer.short not in quotes[0].text
        ):
            # The words that it was taken from have been corrected.
            return replace(answer, text=answer.text.partition("\n")[2], short="")
        return answer

    def _renamed(self, stored: _Stored) -> str:
        """The answer's text with today's names. Where a name was spoken, it stays."""
        answer = stored.answer
        entries = self._library.entries(list(stored.names))
        pairs = {pair for e in entries for pair in zip(stored.names[e.id], e.roster.shown, strict=False)}
        olds = [old for old, _ in pairs]
        if all(old == new for old, new in pairs):
            return answer.text
        changed = {old: new for old, new in pairs if olds.count(old) == 1}
        labels = (re.escape(old) + (r"(?=:)" if is_name(old) else r"\b") for old in changed)
        return re.sub(rf"\b(?:{'|'.join(labels)})", lambda match: changed.get(match[0], match[0]), answer.text)


def _shown(turn: Turn, sources: Collection[str]) -> list[str]:
    """The recordings whose speakers an answer names. "Speaker 1" of any other in its scope is someone else."""
    pointed = {quote.recording for quote in turn.answer.quotes} | {moment.recording for moment in turn.answer.moments}
    return list(pointed or sources)
