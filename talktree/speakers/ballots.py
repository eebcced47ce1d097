"""The excerpts that are worth a chat model's reading, in batches in which no excerpt shows what another one masks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from talktree.speakers.cues import OWN
from talktree.speakers.transitions import Excerpt, Side
from talktree.speakers.voting import WINDOW, Reader, Said, distance
from talktree.transcript.words import shorten

MASK = "[masked]"
_MOST_SIDES = 12
_MOST_NAMES = 3
_CONTEXT_WORDS = 25
_OPEN_BATCHES = 8
"""How many of the latest batches a ballot may join, which keeps the work linear."""


class Ballot(NamedTuple):
    excerpt: Excerpt
    text: str
    names: Sequence[Said]
    """The names that are spoken in `text`. No other can be voted for."""
    shown: frozenset[int]
    masked: frozenset[int]
    """Turns, each by its first line."""


def ballots_of(excerpts: Iterable[Excerpt], reader: Reader) -> Iterator[Ballot]:
    """One for each excerpt that has a possible name next to the change of speaker."""
    for excerpt in excerpts:
        if {"announced", "beyond"}.intersection(excerpt.traits):
            continue
        sides = [(side, names) for side in excerpt.sides if (names := _near(excerpt, side, reader))][:_MOST_SIDES]
        if len(sides) > (excerpt.kind == "together"):
            yield Ballot(
                excerpt,
                "\n\n".join(_written(excerpt, side, names, reader) for side, names in sides),
                [said for _, names in sides for said in names],
                frozenset(side.turn.lines[0] for side, _ in sides),
                frozenset(turn.lines[0] for turn in excerpt.masked),
            )


def batched(ballots: Iterable[Ballot], sizes: Iterable[int], room: int, most: int) -> list[list[Ballot]]:
    """Batches of at most `most` ballots whose `sizes` fit `room`."""
    batches: list[list[Ballot]] = []
    used: list[int] = []
    for ballot, size in zip(ballots, sizes, strict=True):
        latest = range(max(0, len(batches) - _OPEN_BATCHES), len(batches))
        fitting = (at for at in latest if len(batches[at]) < most and used[at] + size <= room)
        at = next((at for at in fitting if not any(_unmasks(ballot, other) for other in batches[at])), None)
        if at is not None:
            batches[at].append(ballot)
            used[at] += size
        elif size <= room:
            batches.append([ballot])
            used.append(size)
    return batches


def _unmasks(one: Ballot, other: Ballot) -> bool:
    return bool(one.shown & other.masked or one.masked & other.shown)


def _near(excerpt: Excerpt, side: Side, reader: Reader) -> list[Said]:
    names = sorted(reader.names(side.turn), key=lambda said: distance(said, side))
    if excerpt.kind == "self":
        return [s for s in names if s.use.cue in OWN or (side.turn.first and s.before < WINDOW)][:_MOST_NAMES]
    personal = (s for s in names if s.use.spot.look != "proper" or s.use.cue not in ("plain", "about"))
    return [said for said in personal if distance(said, side) < WINDOW // 2][:_MOST_NAMES]


def _written(excerpt: Excerpt, side: Side, names: Sequence[Said], reader: Reader) -> str:
    """The sentences with names, and the one next to the mask."""
    whole = {said.line for said in names}
    parts, lines = [], side.turn.lines
    for line in lines:
        text = reader.sentences[line].text
        if line in whole or line == lines[-1 if side.leads else 0]:
            parts.append(text if line in whole else shorten(text, _CONTEXT_WORDS))
        elif parts[-1:] != ["…"]:
            parts.append("…")
    if excerpt.kind == "self":
        return f"X: {' '.join(parts)}"
    turns = [f"Other: {' '.join(parts)}", f"X: {MASK}"]
    return "\n".join(turns if side.leads else reversed(turns))
