"""BM25 over passages, in SQLite's FTS5. It holds term ids, so no query is ever read as FTS syntax."""

import json
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from talktree.library.database import Database
from talktree.transcript.timeline import Postings, Span

# A row's id packs its recording's number and its span, so that one recording's rows are a range of ids.
_SPAN_BITS = 21
_SPAN_MASK = (1 << _SPAN_BITS) - 1
_FEW = 8


def _row(number: int, first: int = 0, stop: int = 0) -> int:
    return (number << _SPAN_BITS | first) << _SPAN_BITS | stop


def write(database: Database, number: int, postings: Postings, passages: Sequence[Span]) -> None:
    erase(database, number)
    terms = [f"{term:x}" for term in postings.terms.tolist()]
    edges = np.searchsorted(postings.sentences, passages).tolist()
    rows = [(_row(number, *span), " ".join(terms[a:b])) for span, (a, b) in zip(passages, edges, strict=True)]
    database.run_many("INSERT INTO keywords (rowid, terms) VALUES (?, ?)", rows)


def erase(database: Database, number: int) -> None:
    database.run("DELETE FROM keywords WHERE rowid >= ? AND rowid < ?", _row(number), _row(number + 1))


def hits(
    database: Database, terms: Iterable[int], numbers: Collection[int] | None, limit: int
) -> list[tuple[int, Span, float]]:
    """The best passages, as a recording's number, a span and a score. `numbers` limits the recordings."""
    if not (query := " OR ".join(f'"{int(term):x}"' for term in set(terms))):
        return []
    if numbers is None:
        filters: list[tuple[str, tuple[object, ...]]] = [("1", ())]
    elif len(numbers) <= _FEW:
        filters = [("rowid >= ? AND rowid < ?", (_row(number), _row(number + 1))) for number in numbers]
    else:
        filters = [(f"rowid >> {2 * _SPAN_BITS} IN (SELECT value FROM json_each(?))", (json.dumps(list(numbers)),))]
    statement = "SELECT bm25(keywords), rowid FROM keywords WHERE keywords MATCH ? AND {} ORDER BY 1 LIMIT ?"
    rows = [row for where, values in filters for row in database.run(statement.format(where), query, *values, limit)]
    return [
        (row >> 2 * _SPAN_BITS, Span(row >> _SPAN_BITS & _SPAN_MASK, row & _SPAN_MASK), -score)
        for score, row in sorted(rows)[:limit]
    ]
