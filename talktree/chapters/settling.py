"""A chat model settles the boundaries that could as well lie a few sentences away.

It can only choose among sentences that are about as likely as the one found, and only once it has placed the
boundaries of a short trial rightly. So a weak model costs one call and changes nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from talktree.chapters.guided import nearby
from talktree.chapters.outline import Outline
from talktree.chapters.treeseg import Cohesion, Floats
from talktree.models.chat import ChatModel
from talktree.prompts import render
from talktree.transcript.timeline import Timeline
from talktree.transcript.words import shorten

_MOST_PASSAGES = 16
_MOST_CHOICES = 5
_REACH_WORDS, _REACH_LINES = 80, 8
_DOUBT = 2.0
"""A sentence is a choice if its log odds are within this of the found one's."""
_CONTEXT_LINES = 4
_LINE_WORDS = 40
_REPLY_TOKENS = 40 + 20 * _MOST_PASSAGES
_FRAME = " word" * 40
"""Stands for what the prompt puts around a passage."""


class _Start(BaseModel):
    passage: int
    line: int


class _Starts(BaseModel):
    starts: list[_Start]


class _Passage(NamedTuple):
    lines: Sequence[str]
    choices: Sequence[int]
    """Lines, counted from 1."""

    def __str__(self) -> str:
        return "\n".join(f"{number}. {line}" for number, line in enumerate(self.lines, 1))


def settled(boundaries: list[int], timeline: Timeline, cohesion: Cohesion, odds: Floats, model: ChatModel) -> list[int]:
    """`boundaries`, which are strongest first, with each doubtful one where the model puts it."""
    ends = [0, *sorted(boundaries), len(timeline)]
    choices = {
        around[1]: _choices(around, timeline, cohesion, odds) for around in zip(ends, ends[1:], ends[2:], strict=False)
    }
    doubtful = [at for at in boundaries if len(choices[at]) > 1][:_MOST_PASSAGES]
    if not doubtful or not _passes_trial(model):
        return boundaries
    firsts = [max(0, choices[at][0] - _CONTEXT_LINES) for at in doubtful]
    lines = _ask(model, [_passage(timeline, first, choices[at]) for at, first in zip(doubtful, firsts, strict=True)])
    moved = {at: first + line - 1 for at, first, line in zip(doubtful, firsts, lines, strict=True) if line}
    return [moved.get(at, at) for at in boundaries]


def _choices(around: tuple[int, int, int], timeline: Timeline, cohesion: Cohesion, odds: Floats) -> list[int]:
    """The middle one of three boundaries, and the sentences near it that are about as likely."""
    at = around[1]
    first, scores = nearby(cohesion, odds, timeline.offsets, around, _REACH_WORDS)
    best = (first + np.argsort(-scores, kind="stable")[:_MOST_CHOICES]).tolist()
    rivals = (b for b in best if scores[b - first] > scores[at - first] - _DOUBT and abs(b - at) <= _REACH_LINES)
    return sorted({at, *rivals})


def estimate(timeline: Timeline, outline: Outline, model: ChatModel) -> tuple[int, int]:
    """About how many calls and tokens `settled` takes."""
    passages = min(outline.counts[outline.natural_depth] - 1, _MOST_PASSAGES)
    if outline.edited or not passages:
        return 0, 0
    usual = _passage(timeline, len(timeline) // 2, [len(timeline) // 2 + 2 * _CONTEXT_LINES])
    tokens = model.budget.count(f"{usual}{_FRAME}") * passages
    calls = 2 + tokens // _room(model)
    return calls, tokens + model.budget.count(_prompt(_trial()[0]) + _prompt([]) * (calls - 1))


def _passage(timeline: Timeline, first: int, choices: list[int]) -> _Passage:
    shown = range(first, min(choices[-1] + _CONTEXT_LINES, len(timeline)))
    said = ((timeline.placeholder(at), shorten(timeline.sentences[at].text, _LINE_WORDS)) for at in shown)
    return _Passage([f"{who}: {text}" if who else text for who, text in said], [at - first + 1 for at in choices])


def _trial() -> tuple[list[_Passage], list[int]]:
    """The passages of the trial and their answers. In its file, + marks a wrong choice and * the right one."""
    marked = [block.splitlines() for block in render("boundaries_trial").split("\n\n")]
    choices = [[number for number, line in enumerate(lines, 1) if line[0] in "+*"] for lines in marked]
    passages = [_Passage([line[2:] for line in lines], each) for lines, each in zip(marked, choices, strict=True)]
    return passages, [[line[0] for line in lines].index("*") + 1 for lines in marked]


def _passes_trial(model: ChatModel) -> bool:
    passages, answers = _trial()
    return _ask(model, passages) == answers


def _ask(model: ChatModel, passages: list[_Passage]) -> list[int | None]:
    """The line that the model chooses in each passage, if it is one of the choices."""
    room = _room(model)
    sizes = [f"{passage}{_FRAME}" for passage in passages]

    def choose(part: range) -> list[int | None]:
        fits = len(part) > 1 or model.budget.count(sizes[part[0]]) <= room
        reply = model.ask(_prompt([passages[number] for number in part]), _Starts, _REPLY_TOKENS) if fits else None
        lines = {start.passage: start.line for start in reply.starts} if reply else {}
        return [lines[n] if lines.get(n) in passages[number].choices else None for n, number in enumerate(part, 1)]

    return [line for lines in model.map(choose, model.budget.parts(sizes, room)) for line in lines]


def _prompt(passages: list[_Passage]) -> str:
    return render("boundaries", passages=passages)


def _room(model: ChatModel) -> int:
    return model.budget.room(_prompt([]), _REPLY_TOKENS)
