"""Everything that can be exported: transcripts, chapters, minutes and conversations."""

from collections.abc import Sequence

from talktree.chapters import export as chapter_formats
from talktree.chapters.export import plain
from talktree.errors import InputError
from talktree.library.chapters import View, titled
from talktree.library.documents import as_markdown
from talktree.library.library import Library
from talktree.library.minutes import minutes
from talktree.library.writing import Writer
from talktree.results import Quote, Turn
from talktree.transcript.clock import clock

EXPORTS = {
    "vtt": ".vtt",
    "srt": ".srt",
    "text": ".txt",
    "json": ".json",
    "youtube": ".youtube.txt",
    "podcast": ".chapters.json",
    "chapters-vtt": ".chapters.vtt",
    "ffmetadata": ".ffmetadata",
    "notes": ".md",
}
"""Each format, with the ending of a file in it."""


def export(writer: Writer, id: str, format: str, view: View) -> str:
    library = writer.library
    if (format := format.lower()) not in EXPORTS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(EXPORTS)}.")
    if format == "notes":
        return as_markdown(minutes(writer, writer.upgrade_unless_busy(id), None, view))
    if format in chapter_formats.FORMATS:
        loaded = library.load(id)
        chapters = titled(writer, loaded, view.of(loaded.outline))
        return chapter_formats.FORMATS[format](library.recording(loaded.entry), chapters)
    from talktree.transcript.export import write_transcript

    return write_transcript(library.transcript(id), format, library.store.entry(id).start)


def conversation(library: Library, turns: Sequence[Turn]) -> str:
    """As Markdown."""
    blocks = []
    for turn in turns:
        lines = turn.answer.text.splitlines()
        blocks.append(f"## {plain(turn.question)}")
        blocks.append("  \n".join(f"- {plain(line[2:])}" if line[:2] == "- " else plain(line) for line in lines))
        blocks += [_quote(library, number, quote) for number, quote in enumerate(turn.answer.quotes, 1)]
        blocks.append(turn.answer.basis and f"*{plain(turn.answer.basis)}*")
    return "".join(f"{block}\n\n" for block in blocks if block).rstrip("\n") + "\n"


def _quote(library: Library, number: int, quote: Quote) -> str:
    time = None if quote.start is None else clock(quote.start)
    source = filter(None, [quote.speaker, time, library.store.entry(quote.recording).shown_title])
    return f"> \\[{number}\\] “{plain(quote.text)}” — {plain(', '.join(source))}"
