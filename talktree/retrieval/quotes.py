"""Choose what to quote from a window, and find the reader's answer in it."""

import re

import numpy as np

from talktree.retrieval.quotable import MOST_WORDS, quotable
from talktree.retrieval.signals import Signals
from talktree.transcript.terms import TOKEN, terms
from talktree.transcript.timeline import Span

_WORDS = 55
"""A quote takes in its speaker's neighbouring sentences until it is this long."""
_REPLY = 0.9
"""How much of a question's fit goes to the statement that follows it."""
_SHORT_WORDS = 7


def quote_in(signals: Signals, window: Span, answer: str = "") -> Span:
    """One speaker's sentences around `answer`, or else around the statement that fits the question best."""
    timeline, flow, own = signals.timeline, signals.flow, slice(*window)
    fit = signals.fit[own].copy()
    if not signals.query.wants_question:  # To quote the question is not to answer it.
        asked = np.maximum.accumulate(np.where(flow.asks[own], fit, 0))
        replies = np.r_[False, flow.asks[own][:-1]] | (flow.opens[own] & (asked > 0))
        fit = np.where(flow.asks[own], fit - 1, np.maximum(fit, _REPLY * asked * replies))
    for word, row in zip(signals.keywords.words, signals.keywords.said, strict=True):
        fit += row[own] * bool(word.literal and not word.literal.number)  # A symbol means nothing to the embedder.
    fit += 0.05 * np.minimum(flow.content[own], 6)
    if found := _pattern(signals, answer):
        texts = [sentence.text for sentence in timeline.sentences[own]]
        starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        fit[[np.searchsorted(starts, match.start(), "right") - 1 for match in found.finditer(" ".join(texts))]] += 3
    best = window.first + int(np.argmax(np.where(signals.allowed[own], fit, -np.inf)))
    return _grown(signals, quotable(timeline, best, 12, signals.allowed), window)


def short_answer(signals: Signals, quote: Span, answer: str) -> str:
    """The reader's words as the quote spells them. Empty if they are not in it, or are too many to lead with."""
    found = _pattern(signals, answer)
    match = found and len(answer.split()) <= _SHORT_WORDS and found.search(signals.timeline.text(quote))
    return match[0] if match else ""


def _pattern(signals: Signals, answer: str) -> re.Pattern[str] | None:
    """Finds the answer whatever its case and spacing. None for "yes", "no" and the question's own words."""
    language = signals.timeline.language
    if set(terms(answer, language)) <= set(terms(signals.question, language)):
        return None
    words = r"\W{0,3}".join(map(re.escape, TOKEN.findall(answer)))
    return re.compile(rf"(?<!\w)[$€£]?{words}(?!\w|[.,]\d)%?", re.IGNORECASE)


def _grown(signals: Signals, span: Span, window: Span) -> Span:
    """With the sentences beside it in the window, the better fitting first."""
    turn, size = signals.flow.turn(span.first), signals.timeline.size
    usable = signals.allowed & ~signals.flow.asks
    while size(span) < _WORDS:
        wider = {span.first - 1: Span(span.first - 1, span.stop), span.stop: Span(span.first, span.stop + 1)}
        options = [
            added
            for added, grown in wider.items()
            if max(turn.first, window.first) <= added < min(turn.stop, window.stop)
            and usable[added]
            and size(grown) <= MOST_WORDS
        ]
        if not options:
            break
        span = wider[max(options, key=lambda added: signals.fit[added] + 0.2 * (added == span.stop))]
    first, stop = span
    while stop - first > 1 and not signals.flow.content[first] and first > turn.first:
        first += 1
    while stop - first > 1 and not signals.flow.content[stop - 1]:
        stop -= 1
    return Span(first, stop)
