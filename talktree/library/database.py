"""The connection to the library's SQLite file: opening, migrating and transactions."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from talktree.errors import InputError, StorageError
from talktree.library.folders import file_lock
from talktree.library.migrations import MIGRATIONS

FILE_NAME = "library.sqlite"
RESTORE = "Put a backup in its place with `talktree restore FILE`."
_BUSY_SECONDS = 60


class DamagedError(StorageError):
    pass


class Database:
    def __init__(self, home: Path) -> None:
        self._home, self._lock = home, threading.RLock()
        with self.errors():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = _connect(home / FILE_NAME)
            try:
                self._migrate()
            except BaseException:
                self._connection.close()
                raise

    def _migrate(self) -> None:
        if (version := self.value("PRAGMA user_version")) > len(MIGRATIONS):
            raise StorageError(f"The library in {self._home} is from a newer Talktree. Upgrade Talktree to open it.")
        tables = {name for (name,) in self.run("SELECT name FROM sqlite_master")}
        if tables and not {"facts", "recordings"} <= tables:
            raise StorageError(f"{self._home / FILE_NAME} belongs to another program. Choose another data folder.")
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA secure_delete = ON")
        if version == len(MIGRATIONS):
            return
        self._connection.create_function("casefold", 1, lambda text: text and text.strip().casefold())
        with file_lock(self._home, "migration"):  # SQLite doesn't wait for a change of journal mode.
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
            problem = f"Can't use the library in {self._home}: {error}."
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise DamagedError(f"{problem} {RESTORE}") from error
            raise StorageError(f"{problem} Check its free space and permissions.") from error
        except UnicodeEncodeError as error:
            raise InputError("That text holds half of a character. Type it again.") from error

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

    def check(self, advice: str = RESTORE) -> None:
        """Read every page, index and reference, and raise a DamagedError for the first fault."""
        with self.errors(), closing(_connect(self._home / FILE_NAME)) as connection:
            (found,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            if found == "ok" and (orphan := connection.execute("PRAGMA foreign_key_check").fetchone()):
                found = f"a row of {orphan[0]} belongs to nothing"
        if found != "ok":
            raise DamagedError(f"{FILE_NAME} is damaged ({' '.join(found.split())[:100]}). {advice}")

    def copy_to(self, file: Path) -> None:
        """Make `file` hold what this does at one moment. Others may be using either."""
        with self.errors(), closing(_connect(self._home / FILE_NAME)) as source, closing(_connect(file)) as target:
            source.backup(target)

    def empty_log(self, wait: float) -> bool:
        """Move SQLite's log, which holds old versions of pages, into the file. False if a reader still needs them."""
        with self.errors(), closing(_connect(self._home / FILE_NAME, wait)) as connection:
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def close(self) -> None:
        with self._lock:
            with suppress(sqlite3.Error):  # SQLite does this by itself only when the last process closes.
                if self._connection.total_changes:
                    self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
            self._connection.close()


def _connect(file: Path, wait: float = _BUSY_SECONDS) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=wait, isolation_level=None, check_same_thread=False)
