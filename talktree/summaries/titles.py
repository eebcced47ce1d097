"""Titles made of a span's own noun phrases."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice

from rapidfuzz.fuzz import partial_ratio

from talktree.language.topic_cues import ANNOUNCEMENT
from talktree.language.wording import plain
from talktree.language.wording_by_language import wording_of
from talktree.summaries.questions import opening_question
from talktree.summaries.reading import Reading
from talktree.summaries.tables import DESCRIBED
from talktree.summaries.tidy import capitalised, stored_words, tidy
from talktree.summaries.topics import Topic, distinct, topics
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline, escape_placeholders
from talktree.transcript.words import shorten

_MOST_WORDS = 6
_FRAME_WORDS = 900
_PHRASE = re.compile(r"[\w -]+")
_RESPELLED = 82
_CLOSE_SECOND = 0.6
"""How far a second phrase may score below the first and still share the title."""


def unique_titles(choices: Sequence[Iterable[str]], written: Collection[str] = ()) -> list[str]:
    """The first of each span's choices that no earlier span took. Only a clash makes one title depend on another."""
    taken: dict[frozenset[str], str] = {}
    for titles in choices:
        title = next(title for title in _then_numbered(titles) if _is_new(title, taken, exactly=title in written))
        taken[_gist(title)] = title
    return list(taken.values())


def _gist(title: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in title.casefold().split())


def _is_new(title: str, taken: Mapping[frozenset[str], str], *, exactly: bool) -> bool:
    """Speech-to-text spells one name in several ways, which are no different titles. A numbered title always is."""
    letters, *others = (re.sub(r"\W", "", each).casefold() for each in (title, *taken.values()))
    respelled = (other for other in others if abs(len(other) - len(letters)) <= 4 and len(letters) > 5)
    alike = not (exactly or title.endswith(")")) and any(
        partial_ratio(letters, other) >= _RESPELLED for other in respelled
    )
    return _gist(title) not in taken and not alike


def _then_numbered(titles: Iterable[str]) -> Iterator[str]:
    first = None
    for title in titles:
        first = first or title
        yield title
    yield from (f"{first} ({number})" for number in count(2))


def choices(timeline: Timeline, reading: Reading, span: Span, written: str | None = None) -> Iterator[str]:
    """Titles for `span`, best first. There is always one."""
    wording = wording_of(timeline.language)
    if written:
        yield written
    if frame := _frame(timeline, reading, span):
        yield frame
    if heading := _announced(timeline, span):
        yield escape_placeholders(heading)
    ranked = list(islice(topics(timeline, reading, span), 12))
    if ranked and (question := opening_question(timeline, reading, span, ranked[:3])):
        yield escape_placeholders(question)
    for at, best in enumerate(ranked[:5]):
        lead = _fuller(best, ranked)
        for second in islice((t for t in distinct(ranked[at + 1 :], [lead]) if _go_together(reading, lead, t)), 1):
            # What is this chapter's alone goes first, so that neighbours don't start alike.
            pair = sorted([lead, second], key=lambda t: t.times < 0.6 * reading.phrases["count"][t.phrase])
            yield capitalised(wording.listed([topic.text for topic in pair]))
        yield capitalised(lead.text)
    if not ranked:
        longest = span.first + int(timeline.words[span.first : span.stop].argmax())
        yield shorten(stored_words(timeline, longest), _MOST_WORDS).rstrip(".。")


def _announced(timeline: Timeline, span: Span) -> str | None:
    """The speaker's own name for the topic, if the chapter opens with one and goes on to talk about it."""
    wording, language = wording_of(timeline.language), timeline.language
    for number in range(span.first, min(span.first + 2, span.stop)):
        text = tidy(timeline.sentences[number].text, language)
        if ANNOUNCEMENT.search(text.lower()) and (match := wording.heading.pattern.search(plain(text))):
            words = text[match.end() :].rstrip(".!").split()
            name = " ".join(words[1:] if words and words[0] in wording.articles else words)
            fits = len(words) <= _MOST_WORDS and _PHRASE.fullmatch(name) and not wording.pointing.within(name)
            rest = timeline.text(Span(number + 1, span.stop))
            taken_up = set(terms(name, language)).intersection(terms(rest, language))
            if fits and taken_up and wording.vague.isdisjoint(words[-1:]):
                return capitalised(name)
    return None


def _fuller(lead: Topic, ranked: Sequence[Topic]) -> Topic:
    """For a single word, the best longer phrase that has it and is said more than once."""
    longer = (topic for topic in ranked if lead.terms < topic.terms and topic.times > 1)
    return next(longer, lead) if len(lead.terms) == 1 else lead


def _go_together(reading: Reading, lead: Topic, second: Topic) -> bool:
    simple = all(reading.phrases["form"][topic.phrase] <= DESCRIBED for topic in (lead, second))
    if len(lead.terms) == 1:  # One word, such as "Code", tells nobody what a chapter is about.
        return simple and len(second.terms) < _MOST_WORDS - 1
    return (
        simple
        and second.times > 1
        and len(lead.terms) + len(second.terms) < _MOST_WORDS
        and second.score > lead.score - _CLOSE_SECOND
    )


def _frame(timeline: Timeline, reading: Reading, span: Span) -> str | None:
    """The title of a first or last chapter that is short and given to greetings or farewells."""
    first, last = span.first == 0, span.stop == len(timeline)
    size = timeline.size(span)
    if first == last or size > min(0.25 * timeline.offsets[-1], _FRAME_WORDS):
        return None
    chatter = timeline.words[span.first : span.stop] @ reading.sentences["chatter"][span.first : span.stop]
    wording = wording_of(timeline.language)
    return (wording.opening if first else wording.closing) if chatter >= 0.15 * size or size < 80 else None
