"""Phrases that the tools' replies share."""

from collections.abc import Iterable

from talktree.library.library import Library
from talktree.library.loaded import LoadedRecording
from talktree.library.store import RecordingRow
from talktree.summaries.tidy import tidy
from talktree.tools.evidence import Note
from talktree.tools.workspace import Workspace
from talktree.transcript.clock import clock
from talktree.transcript.timeline import Place, Span


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def stretch(loaded: LoadedRecording, span: Span) -> str:
    start, end = loaded.timeline.times(span)
    if start is None or end is None:
        return f"lines {span.first + 1}–{span.stop}"
    return f"{clock(start)}–{clock(end)}"


def heading(entry: RecordingRow) -> str:
    return f"{entry.shown_title} ({entry.date})" if entry.date else entry.shown_title


def described(entry: RecordingRow) -> str:
    length = clock(entry.duration) if entry.duration else counted(entry.words, "word")
    speakers = ", ".join(dict.fromkeys(entry.roster.shown))
    facts = [heading(entry), length, entry.collection and f"in {entry.collection}", speakers and f"with {speakers}"]
    return ", ".join(filter(None, facts))


def by_date(entries: Iterable[RecordingRow]) -> list[RecordingRow]:
    """Those with no date come last, in the order of adding."""
    return sorted(entries, key=lambda entry: (entry.date is None, entry.date or "", entry.number))


def covered(workspace: Workspace) -> str:
    entries, speaker = workspace.entries, workspace.speaker
    if len(entries) != 1:
        extent = counted(len(entries), "recording")
    else:
        span, alone = workspace.focus(entries[0].id).span, len(workspace.library.store.entries()) == 1
        extent = stretch(workspace.load(), span) if span else "the whole recording"
        extent += "" if alone else f"{' of' * bool(span)} “{entries[0].shown_title}”"
    return f"{speaker}'s words in {extent}" if speaker else extent


def said(library: Library, place: Place, prefix: str = "") -> Note:
    """A quote as a line of a reply, without its fillers and stutters."""
    loaded = library.load(place.recording)
    speaker = loaded.speaker(place.span.first)
    text = " ".join(tidy(s.text, loaded.timeline.language) for s in loaded.timeline.sentences[slice(*place.span)])
    return Note(f"{prefix}{speaker}: {text}" if speaker else f"{prefix}{text}", [place], is_quote=True)


def pointed(loaded: LoadedRecording, text: str, sentence: int) -> Note:
    return Note(f"- {loaded.fill(text)}", [Place(loaded.id, Span(sentence, sentence + 1))])
