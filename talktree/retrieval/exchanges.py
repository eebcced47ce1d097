"""Follow a conversation from a passage: what was answered to it, its reasons and examples, and who objected."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from talktree.language import conversation as cues
from talktree.retrieval.flow import after, flow_of
from talktree.retrieval.quotable import quotable
from talktree.transcript.timeline import Span, Timeline

_REPLY_REACH = 250
_REASON_REACH = 50
_OBJECTION_REACH = 60
_SUBSTANCE = 2
"""A turn with fewer search terms is only a "mm-hmm" or a "right, okay"."""
_RELATED = 0.4
_EXAMPLE_REACH = 100
_MOST_REASONS, _MOST_EXAMPLES = 3, 2
_MOST_DISAGREEMENTS = 5


def reply_to(timeline: Timeline, span: Span, speakers: Collection[int] | None = None) -> list[Span]:
    """What was answered to `span`: by one of `speakers`, or else by whoever spoke next."""
    flow, voices = flow_of(timeline), timeline.speaker_ids
    own = flow.turn(span.stop - 1)
    if len(timeline.labels) < 2:
        asked = [number for number in range(span.first, min(span.stop + 1, own.stop - 1)) if flow.asks[number]]
        return [_opening(timeline, Span(asked[-1] + 1, own.stop))] if asked else []
    if speakers and voices[own.first] in speakers and own.first and flow.asks[own.first - 1]:
        return [_opening(timeline, own)]  # It is their answer already.
    turns = [
        turn
        for turn in _turns_from(timeline, own.stop, _REPLY_REACH)
        if (voices[turn.first] in speakers if speakers else voices[turn.first] not in (voices[own.first], -1))
    ]
    # A bare "Yes." answers a question, but after a statement it only shows that someone is listening.
    brief = [turn for turn in turns[:1] if turn.first == own.stop and flow.asks[own.stop - 1]]
    full = [turn for turn in turns if _has_substance(timeline, turn)]
    if brief and (not full or voices[full[0].first] != voices[own.stop] or full[0].first > own.stop + 3):
        full = brief
    return [_opening(timeline, turn) for turn in full[:1]]


def reasons_for(timeline: Timeline, span: Span, speakers: Collection[int] | None = None) -> list[Span]:
    """The reasons that are given in and around `span`, by one of `speakers` or else by anyone, the likeliest first."""
    free = np.isin(timeline.speaker_ids, list(speakers)) if speakers else np.ones(len(timeline), bool)
    reasons = []
    for sentence in _reason_sentences(timeline, span):
        if free[sentence]:
            reasons.append(reason := quotable(timeline, sentence, 10, free))
            free[reason.first : reason.stop] = False
    return reasons[:_MOST_REASONS]


def examples_of(timeline: Timeline, span: Span, seen: Sequence[Span]) -> list[Span]:
    """The examples that follow `span` closely, or are on its subject. Those already `seen` are the last resort."""
    flow, likeness = flow_of(timeline), timeline.vectors @ timeline.vector(span)
    gaps = np.abs(timeline.offsets[:-1] - timeline.offsets[span.stop])
    own = (flow.turns == flow.turns[span.stop - 1]) & (np.arange(len(timeline)) >= span.first)
    scores = np.maximum(likeness, after(likeness)) + 0.3 * np.exp(-gaps / _EXAMPLE_REACH) * (1 + own)
    found: list[Span] = []
    for sentence in np.argsort(-scores)[: (scores > _RELATED + 0.1).sum()].tolist():
        if cues.GIVES_EXAMPLE.search(timeline.sentences[sentence].text):
            answered = flow.asks[sentence] and sentence + 1 < len(timeline)  # "Can you give an example?"
            example = quotable(timeline, sentence + bool(answered), 35, np.arange(len(timeline)) >= sentence)
            found += [example] * (not any(map(example.overlaps, found)))
    return ([example for example in found if not any(map(example.overlaps, seen))] or found)[:_MOST_EXAMPLES]


def disagreements(timeline: Timeline, speakers: Sequence[frozenset[int]], span: Span) -> list[tuple[Span, Span]]:
    """The clearest statements in `span` that met an objection, each with it, in order.

    Each of `speakers` is one person. One must take part, two or more must be the two sides, and none means anyone.
    """
    found: dict[Span, tuple[float, Span]] = {}
    for sentence in range(*span):
        strength = _objection_strength(timeline, sentence)
        if not strength or (said := _objected_to(timeline, sentence)) is None:
            continue
        likeness = float(timeline.vectors[said] @ timeline.vectors[sentence])
        sides = [person for person in speakers if person & set(timeline.speaker_ids[[said, sentence]].tolist())]
        if strength + likeness >= 1 and len(sides) >= min(len(speakers), 2):
            found.setdefault(quotable(timeline, said, 12), (strength + likeness, quotable(timeline, sentence, 25)))
    clearest = sorted(found, key=lambda statement: -found[statement][0])[:_MOST_DISAGREEMENTS]
    return [(statement, found[statement][1]) for statement in sorted(clearest)]


def _turns_from(timeline: Timeline, sentence: int, words: int) -> Iterator[Span]:
    end = timeline.offsets[sentence] + words
    while sentence < len(timeline) and timeline.offsets[sentence] <= end:
        yield (turn := flow_of(timeline).turn(sentence))
        sentence = turn.stop


def _has_substance(timeline: Timeline, span: Span) -> bool:
    return bool(flow_of(timeline).content[span.first : span.stop].sum() >= _SUBSTANCE)


def _opening(timeline: Timeline, turn: Span) -> Span:
    free = np.arange(len(timeline)) >= turn.first
    return quotable(timeline, turn.first, 45, free)


def _reason_sentences(timeline: Timeline, span: Span) -> Iterator[int]:
    flow, sentences = flow_of(timeline), timeline.sentences
    yield from (number for number in range(*span) if _gives_reason(timeline, number))
    for number in range(span.first, min(span.stop + 3, len(timeline) - 1)):
        if flow.asks[number] and cues.ASKS_WHY.search(sentences[number].text) and not flow.asks[number + 1]:
            yield number + 1
    for number in range(max(span.first, 1), span.stop):
        follows = flow.turns[number - 1] == flow.turns[number] and not flow.asks[number - 1]
        if follows and cues.DRAWS_CONCLUSION.match(sentences[number].text) and flow.content[number - 1] > _SUBSTANCE:
            yield number - 1
    reach = timeline.offsets[span.first] - _REASON_REACH, timeline.offsets[span.stop] + _REASON_REACH
    first, stop = np.searchsorted(timeline.offsets[:-1], reach).tolist()
    likeness = timeline.vectors[first:stop] @ timeline.vector(span)
    for number in (first + np.argsort(-likeness)).tolist():
        goes_on = number == span.stop and flow.turns[number] == flow.turns[number - 1]
        if (goes_on or likeness[number - first] >= _RELATED) and _gives_reason(timeline, number):
            yield number


def _gives_reason(timeline: Timeline, sentence: int) -> bool:
    flow = flow_of(timeline)
    stated = not flow.asks[sentence] and flow.content[sentence] >= _SUBSTANCE
    return bool(stated and cues.GIVES_REASON.search(timeline.sentences[sentence].text))


def _objection_strength(timeline: Timeline, sentence: int) -> float:
    """1 for plain dissent. A doubt counts only if it is also about what was just said."""
    turn, text = flow_of(timeline).turn(sentence), timeline.sentences[sentence].text
    if timeline.size(Span(turn.first, sentence)) > _OBJECTION_REACH // 2 or timeline.speaker_ids[sentence] < 0:
        return 0
    if cues.AGREES.search(timeline.text(Span(turn.first, sentence + 1))):
        return 0
    if cues.OBJECTS.search(text):
        return 1.2
    return 0.75 if cues.DOUBTS.search(text) and _has_substance(timeline, Span(sentence, turn.stop)) else 0


def _objected_to(timeline: Timeline, objection: int) -> int | None:
    """The statement of another speaker, shortly before, that is most like the objection."""
    flow, voices = flow_of(timeline), timeline.speaker_ids
    stop = flow.turn(objection).first
    first = max(int(np.searchsorted(timeline.offsets, timeline.offsets[stop] - _OBJECTION_REACH)) - 1, 0)
    said = [number for number in range(first, stop) if flow.content[number] >= _SUBSTANCE]
    if not said or flow.asks[said[-1]] or (other := voices[said[-1]]) in (voices[objection], -1):
        return None  # "I don't think so" after a question is an answer.
    said = [number for number in said if voices[number] == other and not flow.asks[number]]
    return said[int(np.argmax(timeline.vectors[said] @ timeline.vectors[objection]))]
