"""Narrow what a search or a question may draw on."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypedDict, Unpack

from talktree.errors import InputError, NotFoundError
from talktree.library.chapters import ChapterName, View, span_of
from talktree.library.fields import Day, iso_date
from talktree.library.library import Library
from talktree.library.search import Focus, Scope
from talktree.library.store import RecordingRow
from talktree.speakers.labels import is_name
from talktree.speakers.lookup import candidates
from talktree.speakers.spelling import name_words
from talktree.transcript.timeline import Span

_LISTED = 12


class Filters(TypedDict, total=False):
    collection: str | None
    since: Day | None
    until: Day | None
    speaker: str | None
    chapter: ChapterName | None
    start: float | None
    end: float | None


class UnknownSpeakerError(NotFoundError):
    def __init__(self, asked: str, choices: Sequence[str], *, several: bool) -> None:
        self.asked, self.choices, self.several = asked, choices, several
        listed = ", ".join(choices[:_LISTED]) + (f" and {len(choices) - _LISTED} more" * (len(choices) > _LISTED))
        problem = f"Several speakers match “{asked}”" if several else f"No speaker is known as “{asked}”"
        advice = f"Choose from {listed}" if choices else "The transcript doesn't tell its speakers apart"
        super().__init__(f"{problem}. {advice}.")


def scope_of(library: Library, recordings: str | Iterable[str] | None, **filters: Unpack[Filters]) -> Scope:
    if unknown := filters.keys() - Filters.__annotations__.keys():
        raise InputError(f"There is no filter named {min(unknown)}. Choose from {', '.join(Filters.__annotations__)}.")
    names = [recordings] if isinstance(recordings, str) else recordings
    ids = None if names is None else tuple(dict.fromkeys(library.find(name).id for name in names))
    return narrow(library, Scope(ids), **filters)


def narrow(library: Library, scope: Scope, **filters: Unpack[Filters]) -> Scope:
    if collection := filters.get("collection"):
        scope = only(scope, in_collection(library.entries(scope.recordings), collection))
    if filters.get("since") or filters.get("until"):
        since, until = iso_date(filters.get("since") or "0001-01-01"), iso_date(filters.get("until") or "9999-12-31")
        scope = only(scope, [e for e in library.entries(scope.recordings) if e.date and since <= e.date <= until])
    chapter, start, end = filters.get("chapter"), filters.get("start"), filters.get("end")
    if (chapter, start, end) != (None, None, None):
        if len(entries := library.entries(scope.recordings)) != 1:
            raise InputError("A chapter or a time belongs to one recording. Say which one.")
        loaded = library.load(entries[0].id)
        if chapter is not None:
            scope = within(scope, loaded.id, span_of(loaded.outline, chapter, View()))
        if (start, end) != (None, None):
            scope = within(scope, loaded.id, loaded.between(start, end))
    if speaker := filters.get("speaker"):
        scope = spoken_by(library, scope, speaker)
    return scope


def in_collection(entries: Iterable[RecordingRow], collection: str) -> list[RecordingRow]:
    return [entry for entry in entries if (entry.collection or "").casefold() == collection.strip().casefold()]


def only(scope: Scope, entries: Iterable[RecordingRow]) -> Scope:
    ids = tuple(entry.id for entry in entries)
    return Scope(ids, {id: scope.focus[id] for id in ids if id in scope.focus})


def within(scope: Scope, id: str, span: Span) -> Scope:
    focus = scope.focus.get(id, Focus())
    if focus.span:
        span = Span(max(span.first, focus.span.first), min(span.stop, focus.span.stop))
    if span.first >= span.stop:
        raise InputError("That lies outside the part of the recording that was chosen. Choose a wider part.")
    return Scope((id,), {id: focus._replace(span=span)})


def spoken_by(library: Library, scope: Scope, asked: str) -> Scope:
    """Only the words of one person, in each recording in which they speak."""
    entries, focus = library.entries(scope.recordings), {}
    names = person(entries, asked)
    for entry in entries:
        if numbers := frozenset().union(*map(entry.roster.numbers, names & entry.roster.known.keys())):
            before = scope.focus.get(entry.id, Focus())
            focus[entry.id] = before._replace(speakers=numbers & (before.speakers or numbers))
    return Scope(tuple(focus), focus)


def person(entries: Sequence[RecordingRow], asked: str) -> set[str]:
    """The names that one person goes by: "Maria" in one recording may be "Maria Lopez" in another."""
    known = {name: None for entry in entries for name in entry.roster.known}
    if not (fitting := set(candidates(asked, known))):
        everyone = dict.fromkeys(name for entry in reversed(entries) for name in entry.roster.shown)
        raise UnknownSpeakerError(asked, list(everyone), several=False)
    words = set(_spelled(max(fitting, key=len)))
    fuller = {name for name in known if words <= set(_spelled(name))}
    for names in (fitting | fuller, fitting):
        speakers = [{entry.roster.known[name] for name in names & entry.roster.known.keys()} for entry in entries]
        fullest = max((set(_spelled(name)) for name in names), key=len)
        rivals = any(len(set(map(_spelled, each))) > 1 for each in speakers)
        if not rivals and all(fullest.issuperset(_spelled(name)) for name in names):
            return names
    raise UnknownSpeakerError(asked, sorted(set().union(*speakers)), several=True)


@lru_cache(maxsize=16384)
def _spelled(name: str) -> tuple[str, ...]:
    """A file may label one person with and without a title or a role in brackets. A surname alone needs its title."""
    words = name_words(name)
    return words if len(words) > 1 and is_name(name) else tuple(name.casefold().split())
