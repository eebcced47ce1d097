"""The library's format, as numbered SQL files. A released migration is never changed: add another."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path


def _statements(script: Path) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction that holds the migrations together."""
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        if sqlite3.complete_statement(statement := statement + line):
            yield statement
            statement = ""


_SCRIPTS = sorted(Path(__file__).parent.glob("*.sql"), key=lambda script: int(script.name.partition("_")[0]))
MIGRATIONS = [list(_statements(script)) for script in _SCRIPTS]
