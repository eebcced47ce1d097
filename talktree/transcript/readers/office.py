"""Word and OpenDocument files, spreadsheets, PDF and RTF, as lines of text or rows of cells."""

import datetime
import io
import logging
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from talktree.errors import InputError
from talktree.transcript.limits import MOST_MARKUP_BYTES, check_size, check_words
from talktree.transcript.readers.tables import Row

Sheets = list[list[Row]]
_MOST_COLUMNS = 100
_MOST_PAGES = 5000
_MARGIN_LINES = 2
_ODF_ASIDES = ("annotation", "note", "tracked-changes", "table-of-content")


@contextmanager
def _opening(problem: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and each format's library raise their own.
        raise InputError(problem) from error


def read_archive(data: bytes) -> str | Sheets:
    """A document's text, or a workbook's sheets.

    The text has a line for each paragraph, one with tabs for each row of a table, and headings as in Markdown.
    """
    with _opening("It is an archive or a damaged document. Unpack it, or save it as .docx or text."):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:  # It never unpacks more than the size that it states.
            check_size(sum(member.file_size for member in archive.infolist()), MOST_MARKUP_BYTES)
            names = archive.namelist()
        read = _xlsx if "xl/workbook.xml" in names else _open_document if "content.xml" in names else _docx
        return read(io.BytesIO(data))


def table_line(cells: Iterable[str]) -> str:
    return "\t".join(" ".join(cell.split()) for cell in cells)


def _docx(file: io.BytesIO) -> str:
    import docx
    from docx.table import Table

    lines = []
    for block in docx.Document(file).iter_inner_content():
        if isinstance(block, Table):
            lines += [table_line(cell.text for cell in row.cells) for row in block.rows]
        else:
            heading = (block._p.style or "").startswith(("Heading", "Title"))
            lines.append(f"# {block.text}\n" if heading else f"{block.text}\n")
    return "\n".join(lines)


def _xlsx(file: io.BytesIO) -> Sheets:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # It warns of each feature that it would lose in saving.
        sheets = []
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Many writers state the wrong size.
            rows = [[_cell(value) for value in row[:_MOST_COLUMNS]] for row in sheet.values if any(row)]
            width = max(map(len, rows), default=0)
            sheets.append([row + [""] * (width - len(row)) for row in rows])
    return sheets


def _cell(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds() // 60:.0f}:{value.total_seconds() % 60:06.3f}"
    return "" if value is None else str(value)


def _open_document(file: io.BytesIO) -> str | Sheets:
    from odf import opendocument, table

    body = opendocument.load(file).body
    if any(child.qname[1] == "spreadsheet" and child.childNodes for child in body.childNodes):
        sheets = (sheet.getElementsByType(table.TableRow) for sheet in body.getElementsByType(table.Table))
        return [[_odf_cells(row) for row in rows] for rows in sheets]
    return "\n".join(_odf_lines(body))


def _odf_kind(node: Any) -> str:
    return str(node.qname[1]) if hasattr(node, "qname") else ""


def _odf_lines(parent: Any) -> Iterator[str]:
    for node in parent.childNodes:
        if (kind := _odf_kind(node)) == "table-row":
            yield table_line(_odf_cells(node))
        elif kind in ("p", "h"):
            yield f"{'# ' * (kind == 'h')}{_odf_text(node)}\n"
        elif kind not in _ODF_ASIDES:
            yield from _odf_lines(node)


def _odf_text(node: Any) -> str:
    """odfpy's own `extractText` takes in comments and footnotes."""
    if not (kind := _odf_kind(node)):
        return str(node)
    inner = "" if kind in _ODF_ASIDES else "".join(map(_odf_text, node.childNodes))
    return {"s": " ", "tab": "\t", "line-break": "\n"}.get(kind, inner)


def _odf_cells(row: Any) -> Row:
    cells: Row = []
    for cell in filter(_odf_kind, row.childNodes):
        repeats = int(cell.getAttrNS(cell.qname[0], "number-columns-repeated") or 1)
        cells += [" ".join(_odf_lines(cell)).strip()] * min(repeats, _MOST_COLUMNS)
    return cells[:_MOST_COLUMNS]


def rtf_text(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    with _opening("Its RTF is damaged. Save it again, or as .docx or text."):
        text: str = rtf_to_text(data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    # It leaves a character beyond U+FFFF as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def pdf_text(data: bytes) -> str:
    """The lines of all pages, without their running headers and footers."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It logs each flaw that it works around.
    pages, words = [], 0
    with _opening("Its PDF is damaged or locked. Save it again without a password, or paste its text."):
        reader = PdfReader(io.BytesIO(data))
        if len(reader.pages) > _MOST_PAGES:
            raise InputError(f"It has more than the limit of {_MOST_PAGES:,} pages. Split it into shorter recordings.")
        for page in reader.pages:
            text = page.extract_text()
            check_words(words := words + len(text.split()))
            pages.append([line.strip() for line in text.split("\n") if line.strip()])
    if not words:
        raise InputError("It is a PDF of pictures, with no text. Run text recognition on it, or add the recording.")
    margins = [{_without_numbers(line) for line in page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]} for page in pages]
    counts = Counter(line for margin in margins for line in margin)
    within = {_without_numbers(line) for page in pages for line in page[_MARGIN_LINES:-_MARGIN_LINES]}
    running = {line for line, count in counts.items() if count >= max(2, 0.6 * len(pages))} - within
    return "\n".join(line for page in pages for line in page if _without_numbers(line) not in running)


def _without_numbers(line: str) -> str:
    return re.sub(r"\d+", "0", line)
