"""Estimate when each utterance is said, where its source gives only some of the times."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

from talktree.transcript.types import Transcript, Utterance, Word
from talktree.transcript.words import count_words

_USUAL_PACE, _SLOW_PACE = 0.4, 0.65
"""Seconds a word. A longer wait for the next time is taken to be silence."""
_SHORT_TURN = 200
_LONGEST_LEAD_IN = 3600


def with_spans(utterances: Sequence[Utterance]) -> list[Utterance]:
    """Each start that the source gives is kept, and the time until the next is shared among the words between."""
    blocks = list(_blocks(utterances))
    spanned: list[Utterance] = []
    longest = _SHORT_TURN
    for block, following in zip(blocks, _following(blocks), strict=True):
        start, end = block[0].start, block[-1].end
        if start is None or (len(block) == 1 and end is not None):
            spanned += _until(block, following)
            continue
        words = [count_words(utterance.text) or 1 for utterance in block]
        if end is None and following is not None and following.start is not None:
            end = min(following.start, start + 1 + sum(words) * _SLOW_PACE)
        elif end is None and sum(words) <= 2 * longest:  # Beyond that, the times have simply stopped.
            end = start + sum(words) * _USUAL_PACE
        longest = max(longest, sum(words))
        spanned += block if end is None else _shared(block, words, start, max(start, end))
    return spanned


def _blocks(utterances: Sequence[Utterance]) -> Iterator[list[Utterance]]:
    """A timed utterance, with those after it that have no time of their own or are in the same cue."""
    block: list[Utterance] = []
    for utterance in utterances:
        if block:
            first, last = block[0], block[-1]
            untimed = utterance.start is None and last.end is None
            same_cue = first.end is not None and (utterance.start, utterance.end) == (first.start, first.end)
            if not (untimed or same_cue) or first.words:
                yield block
                block = []
        block.append(utterance)
    if block:
        yield block


def _following(blocks: Sequence[list[Utterance]]) -> list[Utterance | None]:
    """For each block, the next utterance that starts later. Two turns often start in the same second."""
    found: list[Utterance | None] = [None] * len(blocks)
    for number in reversed(range(len(blocks) - 1)):
        start, after = blocks[number][0].start, blocks[number + 1][0]
        if after.start == start:
            found[number] = found[number + 1]
        elif start is not None and after.start is not None and after.start > start:
            found[number] = after
    return found


def _until(block: list[Utterance], following: Utterance | None) -> list[Utterance]:
    """YouTube leaves a line on screen while the next is said."""
    cue = block[0]
    if following and following.speaker == cue.speaker and following.start and cue.end and following.start < cue.end:
        return [replace(cue, end=max([following.start, *(word.end or word.start or 0 for word in cue.words)]))]
    return block


def _shared(block: list[Utterance], words: list[int], start: float, end: float) -> list[Utterance]:
    pace = (end - start) / sum(words)
    times = (round(start + done * pace, 3) for done in accumulate(words, initial=0))
    return [replace(said, start=a, end=b) for said, (a, b) in zip(block, pairwise(times), strict=True)]


def clock_start(transcript: Transcript) -> float:
    """The first time, if it is so late that it must be a time of day or a studio's timecode. Otherwise 0."""
    first = min((said.start for said in transcript.utterances if said.start is not None), default=0)
    return first if first >= _LONGEST_LEAD_IN else 0


def shifted_time(time: float | None, seconds: float) -> float | None:
    return None if time is None else max(0, time + seconds)


def shifted(transcript: Transcript, seconds: float) -> Transcript:
    later = partial(shifted_time, seconds=seconds)

    def moved(said: Utterance) -> Utterance:
        words = tuple(Word(text, later(start), later(end)) for text, start, end in said.words)
        return replace(said, start=later(said.start), end=later(said.end), words=words)

    actions = tuple(replace(action, start=later(action.start) or 0) for action in transcript.actions)
    return replace(transcript, utterances=tuple(map(moved, transcript.utterances)), actions=actions)
