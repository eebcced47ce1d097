"""Word documents, as lines of text."""

import io
import zipfile

from talktree.errors import InputError
from talktree.transcript.limits import MOST_MARKUP_BYTES, check_size


def docx_text(data: bytes) -> str:
    """A line for each paragraph, and one with tabs for each row of a table. Headings are marked as in Markdown."""
    import docx
    from docx.table import Table

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:  # It never unpacks more than the size that it states.
            check_size(sum(member.file_size for member in archive.infolist()), MOST_MARKUP_BYTES)
        lines = []
        for block in docx.Document(io.BytesIO(data)).iter_inner_content():
            if isinstance(block, Table):
                lines += ["\t".join(" ".join(cell.text.split()) for cell in row.cells) for row in block.rows]
            else:
                heading = (block._p.style or "").startswith(("Heading", "Title"))
                lines.append(f"# {block.text}\n" if heading else f"{block.text}\n")
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each raise their own.
        raise InputError("It is an archive or a damaged document. Unpack it, or save it as .docx or text.") from error
    return "\n".join(lines)
