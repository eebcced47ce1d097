"""A quiz and pull quotes in the recording's own words."""

import re
from collections.abc import Sequence

import numpy as np

from talktree.summaries.moments import quoted
from talktree.summaries.reading import Reading
from talktree.summaries.scorer import Scores
from talktree.summaries.topics import distinct, keywords, ranked
from talktree.summaries.types import Item
from talktree.transcript.timeline import Span, Timeline

_QUESTIONS, _QUOTES = 6, 4
_BLANK = "_____"


def quiz(timeline: Timeline, reading: Reading, scores: Scores | None, taken: Sequence[Item]) -> list[Item]:
    """For each of the main terms, the best sentence that has it once, with the term left blank."""
    merit, items = _merit(timeline, reading, scores, taken), {}
    for topic in distinct(ranked(reading, *keywords(reading, timeline.whole))):
        said = reading.mentions[reading.mentions["phrase"] == topic.phrase]
        value = merit[said["sentence"]] + 2 * said["defined"] + said["subject"] + said["whole"]
        at = int(said["sentence"][value.argmax()])
        item = quoted(timeline, "quiz", Span(at, at + 1))
        text, blanks = re.subn(rf"(?i)(?<![a-z0-9-]){re.escape(topic.text)}(?![a-z0-9-])", _BLANK, item.text)
        if blanks == 1 and merit[at] > 0 and at not in items:
            items[at] = item._replace(text=text, answer=topic.text, speaker="")
        if len(items) == _QUESTIONS:
            break
    return [items[at] for at in sorted(items)]


def pull_quotes(timeline: Timeline, reading: Reading, scores: Scores | None, taken: Sequence[Item]) -> list[Item]:
    """From each quarter of the recording, the sentence that reads best alone and is nearest to its subject."""
    value = _merit(timeline, reading, scores, taken) + 2 * timeline.vectors @ timeline.vector(timeline.whole)
    value += (timeline.words >= 14) + (np.log(scores.highlight / scores.highlight.mean()) / 2 if scores else 0)
    parts = (part for part in np.array_split(np.arange(len(timeline)), _QUOTES) if len(part))
    best = (int(part[value[part].argmax()]) for part in parts)
    return [quoted(timeline, "quotes", Span(at, at + 1)) for at in best if value[at] > 0]


def _merit(timeline: Timeline, reading: Reading, scores: Scores | None, taken: Sequence[Item]) -> np.ndarray:
    """Far below 0 for a sentence that is too short or long, is an aside or a question, or is in the notes already."""
    judged = reading.sentences
    unfit = judged["chatter"] | judged["asks"] | judged["agenda"] | (timeline.words < 8) | (timeline.words > 36)
    if scores:
        unfit |= scores.aside > 0.3
    unfit[[at for item in taken for at in (item.span.first, item.span.stop - 1)]] = True
    merit: np.ndarray = judged["merit"].astype(np.float64) - 9 * unfit
    return merit
