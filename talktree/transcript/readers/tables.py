"""CSV and TSV, spreadsheets, and the tables of documents."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from talktree.errors import InputError
from talktree.transcript.readers.fields import Fields, named_fields
from talktree.transcript.readers.records import read_records
from talktree.transcript.types import Transcript
from talktree.transcript.words import count_words

NO_COLUMN = "No column in it holds speech. Head that column 'text', and any others 'speaker' and 'start'."
_SEPARATORS = "\t,;|"
_RULE = re.compile(r":?-*:?")
_TOP = 30
_MOST_TITLE_ROWS = 6

Row = list[str]


def read_table(text: str, *, surely: bool) -> Transcript | None:
    """None if `text` is no table. Unless it `surely` is one, a table with no known header needs tabs or times."""
    tops = {separator: list(islice(_rows(text[:100_000], separator), _TOP)) for separator in _SEPARATORS}
    for separator, top in tops.items():
        if (at := _known_header(top, surely)) is not None:
            return _transcript(islice(_rows(text, separator), at + 1, None), top[at], separator)
    for separator, top in tops.items():
        drawn = separator == "\t" or (separator == "|" and text.startswith("|"))
        if (at := _first_row(top, surely=surely, needs_times=not (surely or drawn))) is not None:
            return _transcript(islice(_rows(text, separator), at, None), None, separator)
    return None


def read_sheet(rows: Iterable[Row]) -> Transcript | None:
    filled = list(_filled(rows))
    if (at := _known_header(filled[:_TOP], True)) is not None:
        return _transcript(filled[at + 1 :], filled[at], "")
    at = _first_row(filled[:_TOP], surely=True, needs_times=False)
    return None if at is None else _transcript(filled[at:], None, "")


def _rows(text: str, separator: str) -> Iterator[Row]:
    # Whisper's TSV quotes nothing, so there a quotation mark that opens a line of speech may never close.
    unquoted = separator in "\t|" and re.search(r'[\t|]"(?:[^"\t\n]*\n[\d.]+\t|[^"\t\n]+"[^"\t\n])', text)
    quoting = csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL
    csv.field_size_limit(2**31 - 1)
    return _filled(csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting, skipinitialspace=True))  # type: ignore[arg-type]


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    stripped = ([cell.strip() for cell in row] for row in rows)
    return (cells for cells in stripped if not all(_RULE.fullmatch(cell) for cell in cells))


def _known_header(top: Sequence[Row], surely: bool) -> int | None:
    for number, row in enumerate(top):
        fields = Fields.among(row)
        short = all(len(cell) < 40 for cell in row)
        if fields.text and (fields.start or fields.speaker or (surely and short)):
            return number
        if fields.start and fields.speaker and short and len(row) > 2:
            return number
    return None


def _first_row(top: Sequence[Row], *, surely: bool, needs_times: bool) -> int | None:
    """Where the speech starts in a table whose header, if it has one, is in words that aren't known."""
    found = []
    for skipped in range(min(_MOST_TITLE_ROWS, len(top))):
        rows = top[skipped:]
        if len({len(row) for row in rows}) > 1 or sum(map(bool, rows[0])) < 2:
            continue
        fields = Fields.of([_numbered(row) for row in rows])
        columns = sum(map(any, zip(*rows, strict=True)))
        timed = fields.start and (surely or columns > 2) and (not needs_times or (fields.speaker and len(rows) > 2))
        if fields.text and (timed or (fields.speaker and columns <= 3 and not needs_times)):
            said, who = (_numbered(rows[0]).get(key or "", "") for key in (fields.text, fields.speaker))
            recurs = any(who in row for row in rows[1:])
            header = not fields.start and not recurs and count_words(said) < 4 and said[-1:].isalnum()
            found.append((not fields.start, skipped + header))
    return min(found)[1] if found else None


def _numbered(row: Row) -> dict[str, str]:
    return {str(number): cell for number, cell in enumerate(row)}


def _transcript(rows: Iterable[Row], header: Row | None, separator: str) -> Transcript:
    records = [_numbered(row) if header is None else _record(row, header, separator) for row in rows if row != header]
    fields = Fields.of(records)
    named = Fields.among(header or ()).text
    if named and not any(record.get(named) for record in records):
        raise InputError(f"Its column {named!r} is empty. Check that it is the right file.")
    if not fields.text:
        raise InputError(NO_COLUMN)
    return Transcript(tuple(read_records([record for record in records if record.get(fields.text)], fields)))


def _record(row: Row, header: Row, separator: str) -> dict[str, str]:
    if len(row) > len(header) and header[-1] == named_fields(tuple(header)).text:  # It held the separator, unquoted.
        row = [*row[: len(header) - 1], f"{separator} ".join(filter(None, row[len(header) - 1 :]))]
    return {name or str(number): cell for number, (name, cell) in enumerate(zip(header, row, strict=False))}
