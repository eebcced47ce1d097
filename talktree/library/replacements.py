"""Replacements that are remembered for a collection, and made in each recording that is added to it."""

from talktree.errors import NotFoundError
from talktree.library import vocabulary
from talktree.library.database import Database
from talktree.results.editing import RememberedReplacement
from talktree.transcript.matching import Replacement
from talktree.transcript.types import Transcript


def remember(database: Database, collection: str, replacement: Replacement) -> None:
    """The right words also join the collection's vocabulary, so that the transcriber expects them."""
    with database.transaction():
        for old in replacement.olds:
            _delete(database, collection, old)
            values = (_key(collection), old, replacement.new, replacement.match_case)
            database.run("INSERT INTO replacements VALUES (?, ?, ?, ?)", *values)
        vocabulary.add(database, [replacement.new], collection)


def remembered(database: Database, collection: str) -> list[RememberedReplacement]:
    """In the order in which they are made."""
    statement = "SELECT old, new, match_case FROM replacements WHERE collection = ? ORDER BY rowid"
    return [RememberedReplacement(old, new, bool(case)) for old, new, case in database.run(statement, _key(collection))]


def forget(database: Database, collection: str, old: str) -> None:
    if not _delete(database, collection, old):
        raise NotFoundError(f"No replacement of “{old}” is remembered for {collection}.")


def apply_remembered(database: Database, collection: str | None, transcript: Transcript) -> Transcript:
    if not (rules := remembered(database, collection) if collection else []):
        return transcript
    from talktree.transcript.rewriting import rewrite
    from talktree.transcript.sentences import split_sentences

    sentences = split_sentences(transcript)
    for old, new, match_case in ((rule.old, rule.new, rule.match_case) for rule in rules):
        if texts := Replacement((old,), new, match_case).lines_changed(sentences):
            changed = {line: sentences[line]._replace(text=text) for line, text in texts.items()}
            transcript, sentences, _ = rewrite(transcript, sentences, changed)
    return transcript


def _delete(database: Database, collection: str, old: str) -> bool:
    """A rule that ignores case stands for every casing of its words."""
    rules = remembered(database, collection)
    same = [r.old for r in rules if r.old == old or (not r.match_case and r.old.casefold() == old.casefold())]
    statement = "DELETE FROM replacements WHERE collection = ? AND old = ?"
    database.run_many(statement, [(_key(collection), each) for each in same])
    return bool(same)


def _key(collection: str) -> str:
    return collection.strip().casefold()
