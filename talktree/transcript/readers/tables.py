"""CSV and TSV, and the tables of Markdown and Word."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from statistics import mean

from talktree.errors import InputError
from talktree.transcript.readers.labels import could_name
from talktree.transcript.readers.records import Fields, read_records
from talktree.transcript.readers.times import STAMP, seconds
from talktree.transcript.types import Transcript
from talktree.transcript.words import count_words

_SEPARATORS = "\t,;|"
_TIME = re.compile(rf"\[?{STAMP}\]?|\d+(?:[.,]\d+)?")
_RULE = re.compile(r":?-*:?")
_TOP = 30


def read_table(text: str, *, surely: bool) -> Transcript | None:
    """None if `text` is no table. Unless it `surely` is one, a table with no header needs tabs and times."""
    tops = {separator: list(islice(_rows(text[:100_000], separator), _TOP)) for separator in _SEPARATORS}
    for separator, top in tops.items():
        for number, row in enumerate(top):
            fields = Fields.among(row)
            if fields.text and (fields.start or fields.speaker or (surely and all(len(cell) < 40 for cell in row))):
                return _transcript(text, separator, number + 1, row)
    for separator in _SEPARATORS if surely else "\t":
        for skipped in range(min(4, len(tops[separator]))):
            header = _guess_header(tops[separator][skipped:])
            if header and (surely or ("start" in header and len(header) > 2)):
                return _transcript(text, separator, skipped, header)
    return None


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    # Whisper's TSV quotes nothing, so there a quotation mark that opens a line of speech may never close.
    unquoted = separator in "\t|" and re.search(r'[\t|]"(?:[^"\t\n]*\n[\d.]+\t|[^"\t\n]+"[^"\t\n])', text)
    quoting = csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL
    csv.field_size_limit(2**31 - 1)
    for row in csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting, skipinitialspace=True):  # type: ignore[arg-type]
        cells = [cell.strip() for cell in row]
        if not all(_RULE.fullmatch(cell) for cell in cells):
            yield cells


def _transcript(text: str, separator: str, skipped: int, header: list[str]) -> Transcript:
    fields = Fields.among(header)
    records = []
    for row in islice(_rows(text, separator), skipped, None):
        if len(row) > len(header) and header[-1] == fields.text:  # The speech held the separator, unquoted.
            row = [*row[: len(header) - 1], f"{separator} ".join(filter(None, row[len(header) - 1 :]))]
        record = dict(zip(header, row, strict=False))
        if row != header and record.get(fields.text or ""):
            records.append(record)
    if not records:
        raise InputError(f"Its column {fields.text!r} is empty. Check that it is the right file.")
    return Transcript(tuple(read_records(records, fields)))


def _guess_header(rows: Sequence[list[str]]) -> list[str] | None:
    """Names for columns by what they hold: the wordiest is the text, beside times or a few recurring names."""
    if len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return None
    columns = list(zip(*rows, strict=True))
    header = [str(number) for number in range(len(columns))]
    wordiness = [mean(map(count_words, column)) for column in columns]
    header[wordiness.index(max(wordiness))] = "text"
    times = ["start", "end"]
    for number, column in enumerate(columns):
        if header[number] == "text":
            continue
        if all(_TIME.fullmatch(cell) for cell in column):
            counts = all(cell.isdecimal() for cell in column) and int(column[-1]) - int(column[0]) < len(column)
            values = [seconds(cell) or 0 for cell in column]
            if times and not counts and sum(a > b for a, b in pairwise(values)) <= len(values) / 10:
                header[number] = times.pop(0)
        elif any(_TIME.fullmatch(cell) for cell in column):
            return None  # The first row is a header in words that we don't know.
        elif (
            "speaker" not in header
            and len(set(column)) <= max(2, len(column) / 2)
            and all(could_name(cell) for cell in column if cell)
        ):
            header[number] = "speaker"
    return header if max(wordiness) >= 3 and ("start" in header or ("speaker" in header and len(header) <= 3)) else None
