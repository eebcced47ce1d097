"""Choose what to quote from a window, and find the reader's answer in it."""

import re

import numpy as np

from talktree.retrieval.exchanges import reply_to
from talktree.retrieval.quotable import MOST_WORDS, quotable
from talktree.retrieval.signals import Signals
from talktree.transcript.terms import TOKEN, terms
from talktree.transcript.timeline import Span, Vectors

_POINTED_WORDS = 50
"""A quote grows to this length where the reader has pointed at the answer. Otherwise it keeps more of the window."""
_PREAMBLE = 50
"""So many words before a question that ends a turn are part of that question."""
_ANSWER_BONUS = 3.0
_SUBSTANCE = 2
_SHORT_WORDS = 7


def quotes_in(signals: Signals, window: Span, answer: str = "") -> list[Span]:
    """What each speaker says in a window, the likeliest first. A question gives way to the reply that it got."""
    timeline, flow, own = signals.timeline, signals.flow, slice(*window)
    pointed = _pointed(signals, window, answer)
    fit = signals.fit[own] + 0.05 * np.minimum(flow.content[own], 6) + _ANSWER_BONUS * pointed
    for word, row in zip(signals.keywords.words, signals.keywords.said, strict=True):
        fit += row[own] * bool(word.literal and not word.literal.number)  # A symbol means nothing to the embedder.
    rated: list[tuple[float, Span]] = []
    for turn in np.unique(flow.turns[own]):
        inside = flow.turns[own] == turn
        inside &= signals.allowed[own] | ~signals.allowed[own][inside].any()  # Another's question may lead to a reply.
        at = int(np.argmax(np.where(inside, fit - 0.3 * flow.asks[own], -np.inf)))
        best, score = window.first + at, float(fit[at])
        question = None if signals.query.wants_question and signals.query.broad else _question_at(signals, best)
        replies = [] if question is None else reply_to(timeline, Span(question, question + 1))
        rated += [(score - 0.1 - (pointed[at] and not flow.asks[best]), reply) for reply in replies]
        quote = _grown(signals, quotable(timeline, best, 12, signals.allowed), window, pointed=bool(pointed[at]))
        rated.append((score - 0.5 * bool(replies) - _ANSWER_BONUS * (pointed[at] and flow.asks[best]), quote))
    quotes = [quote for _, quote in sorted(rated, reverse=True) if signals.allowed[slice(*quote)].all()]
    return quotes[:1] + [quote for quote in quotes[1:] if flow.content[slice(*quote)].sum() >= _SUBSTANCE]


def short_answer(signals: Signals, quote: Span, answer: str) -> str:
    """The reader's words as the quote spells them. Empty if they are not in it, or are too many to lead with."""
    found = _pattern(signals, answer)
    match = found and len(answer.split()) <= _SHORT_WORDS and found.search(signals.timeline.text(quote))
    return match[0] if match else ""


def stands_in(signals: Signals, window: Span, answer: str) -> bool:
    return bool(answer and _pointed(signals, window, answer).any())


def _pattern(signals: Signals, answer: str) -> re.Pattern[str] | None:
    """Finds the answer whatever its case and spacing. None for "yes", "no" and the question's own words."""
    language = signals.timeline.language
    if set(terms(answer, language)) <= set(terms(signals.question, language)):
        return None
    words = r"\W{0,3}".join(map(re.escape, TOKEN.findall(answer)))
    return re.compile(rf"(?<!\w)[$€£]?{words}(?!\w|[.,]\d)%?", re.IGNORECASE)


def _pointed(signals: Signals, window: Span, answer: str) -> Vectors:
    """1 for each sentence of the window in which the answer starts."""
    texts = [sentence.text for sentence in signals.timeline.sentences[slice(*window)]]
    pointed, starts = np.zeros(len(texts), np.float32), np.cumsum([0, *(len(text) + 1 for text in texts)])
    if found := _pattern(signals, answer):
        pointed[[np.searchsorted(starts, match.start(), "right") - 1 for match in found.finditer(" ".join(texts))]] = 1
    return pointed


def _question_at(signals: Signals, sentence: int) -> int | None:
    """The question that a sentence is, or leads up to, if its speaker then waits for a reply."""
    flow, timeline = signals.flow, signals.timeline
    if len(timeline.labels) < 2:
        return sentence if flow.asks[sentence] else None
    stop = flow.turn(sentence).stop
    named = signals.keywords.said[:, sentence].sum()
    if sentence + 1 == stop and named and flow.content[sentence] - named <= _SUBSTANCE:
        return sentence  # It only raises the topic: "Last point, the opening."
    asked = np.flatnonzero(flow.asks[sentence:stop])
    return sentence + int(asked[-1]) if len(asked) and timeline.size(Span(sentence + 1, stop)) <= _PREAMBLE else None


def _grown(signals: Signals, span: Span, window: Span, *, pointed: bool) -> Span:
    """With its speaker's sentences beside it in the window, the better fitting first."""
    flow, size = signals.flow, signals.timeline.size
    turn = flow.turn(span.first)
    while size(span) < (_POINTED_WORDS if pointed else MOST_WORDS):
        wider = {span.first - 1: Span(span.first - 1, span.stop), span.stop: Span(span.first, span.stop + 1)}
        options = [
            added
            for added, grown in wider.items()
            if max(turn.first, window.first) <= added < min(turn.stop, window.stop + 1)
            and signals.allowed[added]
            and size(grown) <= MOST_WORDS
        ]
        if not options:
            break
        span = wider[max(options, key=lambda added: signals.fit[added] + 0.2 * (added == span.stop))]
    first, stop = span
    while stop - first > 1 and not flow.content[first] and first > turn.first:
        first += 1
    while stop - first > 1 and not flow.content[stop - 1]:
        stop -= 1
    return Span(first, stop)
