"""What can be quoted: a few sentences of one speaker that stand on their own."""

import numpy as np
from numpy.typing import NDArray

from talktree.language import conversation as cues
from talktree.retrieval.flow import flow_of
from talktree.transcript.timeline import Span, Timeline

MOST_WORDS = 80


def quotable(timeline: Timeline, sentence: int, words: int, free: NDArray[np.bool_] | None = None) -> Span:
    """`sentence` with what it refers back to, and with what follows until it has about `words` words.

    Only sentences that are `free` are added.
    """
    flow = flow_of(timeline)
    turn, first, stop = flow.turn(sentence), sentence, sentence + 1

    def fits(other: int) -> bool:
        if not turn.first <= other < turn.stop or (free is not None and not free[other]):
            return False
        return timeline.size(Span(first, stop)) + int(timeline.words[other]) <= MOST_WORDS

    if cues.LEANS_BACK.match(timeline.sentences[first].text) and fits(first - 1) and flow.content[first - 1]:
        first -= 1
    while timeline.size(Span(sentence, stop)) < words and fits(stop):
        stop += 1
    while stop > sentence + 1 and (not flow.content[stop - 1] or flow.asks[stop - 1]):
        stop -= 1
    return Span(first, stop)
