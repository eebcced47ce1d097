"""Whether a short answer is safe to lead with. A wrong headline is worse than none, and the quotes are shown anyway."""

import re
from collections.abc import Sequence

import numpy as np

from talktree.language.numbers import Number, numbers_in
from talktree.language.questions import ASKS_FOR_MORE, ASKS_FOR_NUMBER
from talktree.retrieval.signals import Signals
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline

_NEARBY = 150
"""In words. A date or an amount that is changed is mostly changed within this."""


def is_beyond_doubt(signals: Signals, short: str, quote: Span, rivals: Sequence[str]) -> bool:
    """`rivals` are the reader's answers from other windows."""
    own, question = set(terms(short, "en")), signals.question
    if ASKS_FOR_MORE.search(question) or any(
        (other := terms(rival, "en")) and own.isdisjoint(other) for rival in rivals
    ):
        return False
    if not numbers_in(short):  # "Friday" and "November" have a capital.
        return not (ASKS_FOR_NUMBER.search(question) and short.islower())
    return not _has_rival_number(signals.timeline, short, quote)


def is_addressed(signals: Signals, answer: str, passage: str) -> bool:
    """Whether it is a speaker's name that stands by itself, as in "I disagree, Maria."."""
    is_speaker = any(set(answer.split()) <= set(name.split()) for name in signals.names.values())
    return bool(answer and is_speaker and re.search(rf"(?:^|[,.:!?] ){re.escape(answer)}[,.!?]", passage))


def _has_rival_number(timeline: Timeline, short: str, quote: Span) -> bool:
    """Whether its sentence has another number of that size, or the talk around it one of the same month or unit."""
    values = {number.value for number in numbers_in(short)}
    sentence = next((said.text for said in timeline.sentences[slice(*quote)] if short in said.text), short)
    kinds = {kind for number in numbers_in(short) for kind in _kinds(short, number)}
    others = (number for number in numbers_in(sentence) if number.value not in values)
    unnamed = [number.value for number in others if not (kinds and _kinds(sentence, number))]
    if any(1 / 6 < (other + 1) / (value + 1) < 6 for other in unnamed for value in values):
        return True
    edges = np.searchsorted(timeline.offsets, timeline.offsets[list(quote)] + (-_NEARBY, _NEARBY))
    around = timeline.text(Span(*edges.tolist()))
    return any(kinds & _kinds(around, number) for number in numbers_in(around) if number.value not in values)


def _kinds(text: str, number: Number) -> set[str]:
    """The capitalised word before a number, and the word after it: "April" 28, or 30 "batteries"."""
    before = re.search(r"([A-Z]\w+) $", text[max(number.start - 20, 0) : number.start])
    after = re.match(r" (\w+)", text[number.end :])
    return {match[1] for match in (before, after) if match and terms(match[1], "en")}
