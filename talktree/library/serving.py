"""What the page's server keeps in the library, so that it outlasts a restart: jobs, and who is signed in."""

import time
from typing import NamedTuple

from talktree.library.database import Database


class JobTable(NamedTuple):
    """A job's state is JSON. A finished job is erased with any recording whose id it holds."""

    database: Database

    def add(self, id: str, visitor: str, state: str) -> None:
        self.database.run("INSERT INTO jobs VALUES (?, ?, 0, ?)", id, visitor, state)

    def save(self, id: str, state: str, *, done: bool) -> None:
        self.database.run("UPDATE jobs SET state = ?, done = ? WHERE id = ?", state, done, id)

    def of(self, visitor: str) -> list[str]:
        rows = self.database.run("SELECT state FROM jobs WHERE visitor = ? ORDER BY rowid", visitor)
        return [state for (state,) in rows]

    def get(self, id: str) -> str | None:
        state: str | None = self.database.value("SELECT state FROM jobs WHERE id = ?", id)
        return state

    def all(self) -> list[str]:
        return [state for (state,) in self.database.run("SELECT state FROM jobs ORDER BY rowid")]

    def delete(self, id: str) -> None:
        self.database.run("DELETE FROM jobs WHERE id = ?", id)


class SessionTable(NamedTuple):
    database: Database

    def add(self, digest: str, seconds: float) -> None:
        self.database.run("DELETE FROM sessions WHERE expires < ?", time.time())
        self.database.run("INSERT INTO sessions VALUES (?, ?)", digest, time.time() + seconds)

    def holds(self, digest: str) -> bool:
        return bool(self.database.value("SELECT 1 FROM sessions WHERE digest = ? AND expires > ?", digest, time.time()))

    def delete(self, digest: str) -> None:
        self.database.run("DELETE FROM sessions WHERE digest = ?", digest)
