"""Names and terms that the transcriber is told to expect, for the whole library or one collection."""

from collections.abc import Iterable

from talktree.errors import InputError, NotFoundError
from talktree.library.database import Database
from talktree.library.fields import one_line

MOST_TERMS = 1000


def terms(database: Database, collection: str | None) -> list[str]:
    """The newest first, since a transcriber has room for only so many."""
    statement = "SELECT term FROM vocabulary WHERE collection = ? ORDER BY rowid DESC"
    return [term for (term,) in database.run(statement, _key(collection))]


def add(database: Database, new: Iterable[str], collection: str | None) -> None:
    """A term that is there already takes the new spelling."""
    rows = [(_key(collection), term.casefold(), term) for term in _cleaned(new)]
    with database.transaction():
        database.run_many("INSERT OR REPLACE INTO vocabulary VALUES (?, ?, ?)", rows[::-1])
        if len(terms(database, collection)) > MOST_TERMS:
            raise InputError(f"A vocabulary holds at most {MOST_TERMS:,} terms. Remove some first.")


def remove(database: Database, old: Iterable[str], collection: str | None) -> None:
    statement = "DELETE FROM vocabulary WHERE collection = ? AND key = ? RETURNING term"
    with database.transaction():
        for term in _cleaned(old):
            if not database.run(statement, _key(collection), term.casefold()):
                raise NotFoundError(f"{term!r} isn't in that vocabulary. `talktree vocabulary` lists it.")


def _cleaned(given: Iterable[str]) -> list[str]:
    listed = given.split(",") if isinstance(given, str) else given
    return list({term.casefold(): term for text in listed if (term := one_line(text, "term"))}.values())


def _key(collection: str | None) -> str:
    return one_line(collection or "", "collection").casefold()
