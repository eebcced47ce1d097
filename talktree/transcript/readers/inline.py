"""Times and speakers that stand within a document's paragraphs, or at their ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from talktree.transcript.readers.times import STAMP, seconds
from talktree.transcript.types import Utterance
from talktree.transcript.words import count_words

_TIME = re.compile(rf"\s?[\[({{<#]({STAMP}(?:-\d)?)(?: ?[-–] ?({STAMP}))?[\])}}>#](?: [-–—] )?")
_BARE_TIME = re.compile(r"(?<=[.?!…]) (\d\d?:\d\d:\d\d(?:[.,]\d+)?)()(?= |$)")
_SLASHES = re.compile(r"(?<![:/\w])//(?=.*//)(.{1,2000}?)//(?!/)")
_FASTEST_PACE = 0.15
"""Seconds a word."""
_MOST_SPEAKERS = 200


def split_at_labels(utterances: Sequence[Utterance]) -> list[Utterance]:
    """A known speaker's label within a paragraph starts a turn. In brackets or slashes, it talks over the paragraph."""
    speakers = sorted({said.speaker for said in utterances if said.speaker}, key=len, reverse=True)
    names = "|".join([*map(re.escape, speakers[:_MOST_SPEAKERS]), r"(?:S|(?i:speaker)[ _]?)\d\d?"])
    label = re.compile(
        rf"(?:// ?|[\[(])(?P<over>{names}): (?P<said>(?:[^\[\]()/]|/(?!/)|\[[^\[\]]*\]|\([^()]*\))*+)(?://|[\])]|$)"
        rf"|(?<=[.?!…] )(?P<next>{names}): "
    )
    return [part for said in utterances for part in (_turns(said, label) if said.speaker else [said])]


def _turns(whole: Utterance, label: re.Pattern[str]) -> list[Utterance]:
    parts, speaker, done = [], whole.speaker, 0
    for match in label.finditer(whole.text) if ": " in whole.text else ():
        parts += [(speaker, whole.text[done : match.start()]), (match["over"], match["said"] or "")]
        speaker, done = match["next"] or speaker, match.end()
    parts.append((speaker, whole.text[done:]))
    turns = [Utterance(who, _SLASHES.sub(r"\1", text).strip()) for who, text in parts if text.strip()]
    if turns:
        turns[0] = replace(turns[0], start=whole.start)
        turns[-1] = replace(turns[-1], end=whole.end)
    return turns


def split_at_times(utterances: Sequence[Utterance]) -> tuple[Utterance, ...]:
    """A time within the speech ends what comes before it and starts what follows, if the document has that habit."""
    mark = next((mark for mark in (_TIME, _BARE_TIME) if _is_habit(mark, utterances)), None)
    if mark is None:
        return tuple(utterances)
    parts = [part for said in utterances for part in _pieces(said, mark)]
    first = parts[0] if parts else None
    if first is None or first.start is not None or first.end is None:
        return tuple(parts)
    if first.end < _FASTEST_PACE * count_words(first.text):  # Too soon for an end: each line closes with its start.
        return tuple(replace(part, start=part.end, end=None) if part.start is None else part for part in parts)
    starts = [0.0, *(part.end for part in parts)]
    return tuple(replace(p, start=start) if p.start is None else p for p, start in zip(parts, starts, strict=False))


def _is_habit(mark: re.Pattern[str], utterances: Sequence[Utterance]) -> bool:
    """Chance marks, such as a verse "(3:16)", are few, or out of step with the other times."""
    times, stamps, marked = [], [], 0
    for said in utterances:
        found = [match[1] for match in mark.finditer(said.text)]
        times += [time for time in (said.start, *map(seconds, found)) if time is not None]
        stamps += found
        marked += bool(found)
    if not stamps or len(times) < 2 or sum(a > b for a, b in pairwise(times)) > len(times) / 10:
        return False
    return all(stamp.count(":") > 1 for stamp in stamps) or (len(stamps) > 1 and marked >= 0.3 * len(utterances))


def _pieces(whole: Utterance, mark: re.Pattern[str]) -> Iterator[Utterance]:
    start, end, done = whole.start, whole.end, 0
    for match in mark.finditer(whole.text):
        time, until = seconds(match[1]), seconds(match[2])
        text, closes = whole.text[done : match.start()].strip(), match.end() == len(whole.text)
        if text and until is not None and closes and start is None:
            yield Utterance(whole.speaker, text, time, until)
        elif text:
            yield Utterance(whole.speaker, text, start, time if closes or start is None else None)
        start, end, done = time, until or whole.end, match.end()
    if text := whole.text[done:].strip():
        yield Utterance(whole.speaker, text, start, end)
