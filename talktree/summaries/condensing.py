"""Have a model turn lines into fewer points, level by level, in calls that fit its context."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from talktree.models.chat import ChatModel
from talktree.prompts import render
from talktree.summaries import claims, points
from talktree.summaries.reading import reading_of
from talktree.summaries.types import Point
from talktree.transcript.timeline import Span, Timeline

_MOST_TOKENS = 8000
"""Models skim a longer input, and shorter calls run side by side."""
_LANGUAGES = {"en": "English", "de": "German", "es": "Spanish", "fr": "French", "zh": "Chinese", "ja": "Japanese"}
_LANGUAGES |= {"it": "Italian", "pt": "Portuguese"}


class _Summary(BaseModel):
    points: list[claims.Claimed]


class Part(NamedTuple):
    """Lines, of the transcript or of lower summaries, and how many points to make of them."""

    lines: Sequence[Point]
    points: int

    @property
    def text(self) -> str:
        return "\n".join(claims.numbered(self.lines))

    @property
    def span(self) -> Span:
        return Span(self.lines[0].sentence, self.lines[-1].sentence + 1)


def language_name(code: str) -> str:
    return _LANGUAGES.get(code, f"the recording's language ({code})")


class Condenser:
    def __init__(self, model: ChatModel, timeline: Timeline) -> None:
        self.model, self.timeline = model, timeline
        self.reply_tokens = min(model.budget.context // 4, _MOST_TOKENS // 2)
        self._point_tokens = 70 if timeline.language == "en" else 120

    def prompt(self, name: str, **variables: object) -> str:
        language = language_name(self.timeline.language)
        return render(name, language=language, speakers=len(self.timeline.labels) > 1, **variables)

    def room(self, name: str, **variables: object) -> int:
        return min(self.model.budget.room(self.prompt(name, **variables), self.reply_tokens), _MOST_TOKENS)

    def transcript(self, numbers: Sequence[int]) -> list[Point]:
        return points.as_points(self.timeline, numbers)

    def divided(self, lines: Sequence[Point], room: int) -> list[Sequence[Point]]:
        return [lines[run.start : run.stop] for run in self.model.budget.parts(claims.numbered(lines), room)]

    def batches(self, parts: Sequence[Part], room: int) -> Iterator[list[Part]]:
        """Runs of `parts` that fit one prompt, and whose points fit one reply."""
        batch: list[Part] = []
        sent = asked = 0
        for part in parts:
            size, reply = self.model.budget.count(part.text) + 20, part.points * self._point_tokens
            if batch and (sent + size > room or asked + reply > self.reply_tokens):
                yield batch
                batch, sent, asked = [], 0, 0
            batch.append(part)
            sent, asked = sent + size, asked + reply
        if batch:
            yield batch

    def condense(self, parts: Sequence[Part]) -> list[list[Point]]:
        """The points of each part. One too long for a call is summarised in pieces, and then those summaries are."""
        room = self.room("summarize", parts=[])
        pieces = [self._pieces(part, room - 20) for part in parts]
        batches = list(self.batches([piece for row in pieces for piece in row], room))
        results = iter([found for batch in self.model.map(self._summarise, batches) for found in batch])
        merged = [[point for _ in row for point in next(results)] for row in pieces]
        again = [at for at, part in enumerate(parts) if part.points < len(merged[at]) < len(part.lines)]
        if again:
            for at, found in zip(
                again, self.condense([Part(merged[at], parts[at].points) for at in again]), strict=True
            ):
                merged[at] = found
        return merged

    def fitted(self, notes: Sequence[Sequence[Point]], room: int) -> list[Sequence[Point]]:
        """Each of `notes`, condensed only if it doesn't fit `room`."""
        long = [at for at, lines in enumerate(notes) if len(self.divided(lines, room)) > 1]
        count = max(1, min(room, self.reply_tokens) // self._point_tokens)
        shorter = dict(zip(long, self.condense([Part(notes[at], count) for at in long]), strict=True))
        return [shorter.get(at, lines) for at, lines in enumerate(notes)]

    def _pieces(self, part: Part, room: int) -> list[Part]:
        runs = self.divided(part.lines, room)
        most = max(1, min(part.points, self.reply_tokens // self._point_tokens))
        return [Part(lines, most if len(runs) == 1 else min(most, 1 + len(lines) // 4)) for lines in runs]

    def _summarise(self, batch: list[Part]) -> list[list[Point]]:
        reply = self.model.ask(self.prompt("summarize", parts=batch), _Summary, self.reply_tokens)
        return [self._points(part, reply.points if reply else []) for part in batch]

    def _points(self, part: Part, written: Sequence[claims.Claimed]) -> list[Point]:
        """The claims that hold. Stretches that the model left out, or got wrong, keep a line of their own."""
        found = map(claims.Source(self.timeline, part.lines).point, written)
        stretches = (part.points + 1) // 2
        places = {line.sentence: at * stretches // len(part.lines) for at, line in enumerate(part.lines)}
        distinct = {(places[point.sentence], point.text): point for point in found if point}
        if not (kept := sorted(distinct.values(), key=lambda point: point.sentence)):
            return self._best(part.lines, part.points)
        covered = {places[point.sentence] for point in kept}
        spare = [line for line in self._best(part.lines, stretches) if places[line.sentence] not in covered]
        if len(kept) + len(spare) > part.points:
            kept = self._best(kept, max(1, part.points - len(spare)))
        return sorted([*kept, *spare], key=lambda point: point.sentence)

    def _best(self, lines: Sequence[Point], count: int) -> list[Point]:
        by_sentence = {line.sentence: line for line in lines}
        chosen = points.spread(self.timeline, reading_of(self.timeline), np.array(list(by_sentence)), count)
        return [by_sentence[number] for number in chosen]
