"""Titles made of a span's own noun phrases."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice

from talktree.summaries.reading import Reading
from talktree.summaries.tidy import capitalised
from talktree.summaries.topics import distinct, topics
from talktree.transcript.timeline import Span
from talktree.transcript.words import shorten

_MOST_WORDS = 6
_CLOSE_SECOND = 1.2
"""How far a second phrase may score below the first and still share the title."""


def unlike(choices: Sequence[Iterable[str]]) -> list[str]:
    """The first of each span's choices that no earlier span took. Only a clash makes one title depend on another."""
    taken: dict[frozenset[str], str] = {}
    for titles in choices:
        title = next(title for title in _then_numbered(titles) if _gist(title) not in taken)
        taken[_gist(title)] = title
    return list(taken.values())


def _gist(title: str) -> frozenset[str]:
    return frozenset(title.casefold().split())


def _then_numbered(titles: Iterable[str]) -> Iterator[str]:
    first = None
    for title in titles:
        first = first or title
        yield title
    yield from (f"{first} ({number})" for number in count(2))


def choices(reading: Reading, span: Span) -> Iterator[str]:
    """Titles for `span`, best first. There is always one."""
    ranked = list(islice(topics(reading, span), 20))
    for at, lead in enumerate(ranked[:4]):
        for second in islice(distinct(ranked[at + 1 :], [lead.phrase]), 2):
            if second.score > lead.score - _CLOSE_SECOND and lead.phrase.words + second.phrase.words < _MOST_WORDS:
                yield capitalised(reading.wording.listed([lead.phrase.text, second.phrase.text]))
        yield capitalised(lead.phrase.text)
    if not ranked:
        longest = max(range(*span), key=lambda number: reading.timeline.words[number])
        yield shorten(reading.tidied(longest), _MOST_WORDS).rstrip(".")
