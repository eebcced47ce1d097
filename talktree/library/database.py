"""The connection to the library's SQLite file: opening, migrating and transactions."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from talktree.errors import StorageError
from talktree.library.migrations import MIGRATIONS


class Database:
    def __init__(self, home: Path) -> None:
        self._home, self._lock = home, threading.RLock()
        with self.errors():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                home / "library.sqlite", timeout=60, isolation_level=None, check_same_thread=False
            )
            try:
                self._migrate()
            except BaseException:
                self._connection.close()
                raise

    def _migrate(self) -> None:
        if (version := self.value("PRAGMA user_version")) > len(MIGRATIONS):
            raise StorageError(f"The library in {self._home} is from a newer Talktree. Upgrade Talktree to open it.")
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA secure_delete = ON")
        if version == len(MIGRATIONS):
            return
        with FileLock(self._home / "migration.lock"):  # SQLite doesn't wait for a change of journal mode.
            self.run("PRAGMA journal_mode = WAL")
            with self.transaction():
                for migration in MIGRATIONS[self.value("PRAGMA user_version") :]:
                    for statement in migration:
                        self.run(statement)
                self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            damaged = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
            advice = "Restore it from a backup" if damaged else "Check its free space and permissions"
            raise StorageError(f"Can't use the library in {self._home}: {error}. {advice}.") from error

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        """All or nothing. `DEFERRED` gives reads one consistent view without keeping writers waiting."""
        with self._lock:
            if self._connection.in_transaction:
                yield
                return
            self.run(f"BEGIN {kind}")
            try:
                yield
                self.run("COMMIT")
            finally:
                self._connection.rollback()

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._lock, self.errors():
            return self._connection.execute(statement, values).fetchall()

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction(), self.errors():
            self._connection.executemany(statement, rows)

    def value(self, statement: str, *values: object) -> Any:
        rows = self.run(statement, *values)
        return rows[0][0] if rows else None

    def fact(self, name: str) -> str:
        return str(self.value("SELECT value FROM facts WHERE name = ?", name) or "")

    def set_fact(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, value)

    def close(self) -> None:
        with self._lock:
            self._connection.close()
