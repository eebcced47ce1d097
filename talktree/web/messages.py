"""A question and its answer as chat messages, in HTML that holds their text only as text."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from talktree.results import Answer, Moment, Quote, Recording, Turn
from talktree.web.markup import render

Message = dict[str, str]

_MARK = re.compile(r"\[([^\[\]]{1,40})\]")
_ITEM = re.compile(r"\s*(?:(?P<bullet>[-*•])|(?P<number>(?:\d{1,4}\.)+)) +")


@dataclass
class Draft:
    """A turn, as far as it has come."""

    question: str
    steps: list[str] = field(default_factory=list)
    text: str = ""
    answer: Answer | None = None
    error: str | None = None
    stopped: bool = False

    @classmethod
    def of(cls, turn: Turn) -> "Draft":
        return cls(turn.question, turn.steps, answer=turn.answer)


class _Piece(NamedTuple):
    kind: Literal["text", "speaker", "citation", "moment", "unsupported"]
    text: str
    place: Quote | Moment | None = None


class _Line(NamedTuple):
    kind: Literal["paragraph", "bullet", "number"]
    number: str | None
    pieces: list[_Piece]


def messages(draft: Draft, recordings: Mapping[str, Recording]) -> list[Message]:
    answer = draft.answer
    blocks = [(kind, list(lines)) for kind, lines in groupby(_lines(draft.text, answer), lambda line: line.kind)]
    return [
        {"role": "user", "content": render("question.html", question=draft.question)},
        {
            "role": "assistant",
            "content": render("answer.html", draft=draft, answer=answer, blocks=blocks, recordings=recordings),
        },
    ]


def _lines(streamed: str, answer: Answer | None) -> Iterator[_Line]:
    quotes, moments = (answer.quotes, deque(answer.moments)) if answer else ([], deque())
    for line in filter(str.strip, (answer.text if answer else streamed).splitlines()):
        item = _ITEM.match(line)
        pieces = _with_speaker(list(_pieces(line[item.end() if item else 0 :], quotes, moments)))
        if item:
            yield _Line("bullet" if item["bullet"] else "number", item["number"], pieces)
        else:
            yield _Line("paragraph", None, pieces)


def _with_speaker(pieces: list[_Piece]) -> list[_Piece]:
    """Set apart the "Name:" that opens a line, if it is that of a quote that the line cites."""
    name, colon, said = pieces[0].text.partition(": ")
    if colon and any(isinstance(piece.place, Quote) and piece.place.speaker == name for piece in pieces):
        return [_Piece("speaker", name + colon), _Piece("text", said), *pieces[1:]]
    return pieces


def _pieces(line: str, quotes: list[Quote], moments: deque[Moment]) -> Iterator[_Piece]:
    for at, part in enumerate(_MARK.split(line)):
        if at % 2 == 0:
            yield _Piece("text", part)
        elif moments and part == moments[0].label.strip("[]"):
            yield _Piece("moment", part, moments.popleft())
        elif part.isdecimal() and 0 < int(part) <= len(quotes):
            yield _Piece("citation", part, quotes[int(part) - 1])
        else:
            yield _Piece("unsupported", part) if part == "no quote" else _Piece("text", f"[{part}]")
