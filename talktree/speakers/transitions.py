"""What each voter is shown: one side of a change of speaker, with the other side masked."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from talktree.transcript.types import Sentence

Kind = Literal["next", "previous", "self", "together"]
KINDS: tuple[Kind, ...] = ("next", "previous", "self", "together")

_BRIEF_WORDS = 7
_FIRST_WORDS = 40
"""People often trade greetings before they give their name."""
_INTERJECTIONS = 4
_GUESTS = 4
_INTRODUCTION_TURNS = 40


class Turn(NamedTuple):
    label: str
    lines: tuple[int, ...]
    """The numbers of its sentences."""
    words: int
    first: bool
    """The speaker has not been heard before."""


class Side(NamedTuple):
    """A turn that the voter sees, and whether it comes before the speaker in question."""

    turn: Turn
    leads: bool


class Excerpt(NamedTuple):
    """The question "what is `label` called?", to be answered from `sides` alone."""

    kind: Kind
    label: str
    sides: tuple[Side, ...]
    masked: tuple[Turn, ...]
    traits: tuple[str, ...]
    """How the turns lie. This says nothing of the masked words, and is for weighing the vote."""


def turns_of(sentences: Sequence[Sentence]) -> list[Turn]:
    spoken = ((s.speaker, line) for line, s in enumerate(sentences) if s.speaker is not None)
    turns, heard = [], set()
    for label, group in groupby(spoken, lambda pair: pair[0]):
        lines = tuple(line for _, line in group)
        turns.append(Turn(label, lines, sum(sentences[line].words for line in lines), label not in heard))
        heard.add(label)
    return turns


def excerpts_of(turns: Sequence[Turn], labels: Collection[str]) -> Iterator[Excerpt]:
    """The excerpts of all four kinds that ask about any of `labels`."""
    around: dict[str, tuple[list[Side], list[Turn]]] = {label: ([], []) for label in labels}
    spoken = dict.fromkeys(labels, 0)
    for at, turn in enumerate(turns):
        if turn.label not in around:
            continue
        before, after = turns[max(0, at - 1) : at], turns[at + 1 : at + 2]
        early = ("first turn",) * turn.first + ("first words",) * (spoken[turn.label] < _FIRST_WORDS)
        yield Excerpt("self", turn.label, (Side(turn, False),), tuple(before), early)
        spoken[turn.label] += turn.words
        yield from _neighbours(turns, at, "next")
        yield from _neighbours(turns, at, "previous")
        if turn.first:
            yield from _announcements(turns, at)
        sides, masked = around[turn.label]
        sides += [*(Side(other, True) for other in before), *(Side(other, False) for other in after)]
        masked.append(turn)
    for label, (sides, masked) in around.items():
        yield Excerpt("together", label, tuple(sides), tuple(masked), ())


def _neighbours(turns: Sequence[Turn], at: int, kind: Kind) -> Iterator[Excerpt]:
    """The turn next to this one, and those beyond it if only a few words such as "Sorry, yes" come between."""
    turn, step = turns[at], -1 if kind == "next" else 1
    brief = turn.words <= _BRIEF_WORDS
    for other in range(at + step, at + step * (_INTERJECTIONS + 1), step):
        if not 0 <= other < len(turns) or turns[other].label == turn.label:
            return
        adjacent = other == at + step
        signs = {
            "first turn": turn.first,
            "brief": brief,
            "long": turn.words > 80,
            "beyond": not adjacent,
            "dialogue": adjacent and 0 <= at - step < len(turns) and turns[at - step].label == turns[other].label,
            "from a new voice": turns[other].first,
        }
        traits = tuple(sign for sign, present in signs.items() if present)
        yield Excerpt(kind, turn.label, (Side(turns[other], kind == "next"),), (turn,), traits)
        if brief or turns[other].words > _BRIEF_WORDS:
            return


def _announcements(turns: Sequence[Turn], at: int) -> Iterator[Excerpt]:
    """Earlier turns in which a host may have introduced this new voice, among several guests or ahead of time."""
    newcomers = 0
    for other in range(at - 2, max(-1, at - _INTRODUCTION_TURNS), -1):
        newcomers += turns[other + 1].first
        if newcomers >= _GUESTS:
            return
        traits = ("announced", f"announced {min(newcomers, 2)} back")
        yield Excerpt("next", turns[at].label, (Side(turns[other], True),), (turns[at],), traits)
