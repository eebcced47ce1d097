"""A question and its answer as chat messages, in HTML that holds their text only as text."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from talktree.results import Answer, Moment, Quote, Recording, Turn
from talktree.web.markup import render

Message = dict[str, str]

_MARK = re.compile(r"\[([^\[\]]{1,40})\]")
_CITATION = re.compile(r"\[(\d+|no quote)\]")
_ITEM = re.compile(r"\s*(?:(?P<bullet>[-*•])|(?P<number>(?:\d{1,4}\.)+)) +")
# With no HTML, links or images, nothing that a model writes can run, or make the browser send a request.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(["link", "image", "autolink", "reference"])
_MARKDOWN.add_render_rule("fence", _MARKDOWN.renderer.__class__.code_block)  # type: ignore[attr-defined]


@dataclass
class Draft:
    """A turn, as far as it has come."""

    question: str
    steps: list[str] = field(default_factory=list)
    text: str = ""
    answer: Answer | None = None
    error: str | None = None
    stopped: bool = False
    markdown: bool = False
    quotes: list[Quote] = field(default_factory=list)
    """The passages that are being read."""

    @classmethod
    def of(cls, turn: Turn) -> "Draft":
        return cls(turn.question, turn.steps, answer=turn.answer)


class _Piece(NamedTuple):
    kind: Literal["text", "markup", "citation", "moment", "unsupported"]
    text: str
    place: Quote | Moment | None = None


class _Line(NamedTuple):
    kind: Literal["paragraph", "bullet", "number", "short", "quote", "markdown"]
    number: str | None
    pieces: list[_Piece]


def messages(draft: Draft, recordings: Mapping[str, Recording]) -> list[Message]:
    answer = draft.answer
    text, quotes = (answer.text, answer.quotes) if answer else (draft.text, [])
    is_markdown = answer.markdown if answer else draft.markdown
    lines = [_markdown(text, quotes)] if is_markdown else _lines(text, answer)
    blocks = [(kind, list(each)) for kind, each in groupby(lines, lambda line: line.kind)]
    return [
        {"role": "user", "content": render("question.html", question=draft.question)},
        {
            "role": "assistant",
            "content": render("answer.html", draft=draft, answer=answer, blocks=blocks, recordings=recordings),
        },
    ]


def _markdown(text: str, quotes: list[Quote]) -> _Line:
    """No attribute of the rendered HTML holds a model's text, so a citation is never found inside a tag."""
    parts = enumerate(_CITATION.split(_MARKDOWN.render(text)))
    return _Line("markdown", None, [_mark(part, quotes) if at % 2 else _Piece("markup", part) for at, part in parts])


def _lines(text: str, answer: Answer | None) -> Iterator[_Line]:
    quotes, moments = (answer.quotes, deque(answer.moments)) if answer else ([], deque())
    for line in filter(str.strip, text.splitlines()):
        item = _ITEM.match(line)
        pieces = list(_pieces(line[item.end() if item else 0 :], quotes, moments))
        if len(pieces) == 3 and isinstance(pieces[1].place, Quote) and pieces[1].place.inline:
            yield _Line("quote", pieces[1].text, pieces[1:2])
        elif answer and line == answer.short:
            yield _Line("short", None, [_Piece("text", line)])
        elif item:
            yield _Line("bullet" if item["bullet"] else "number", item["number"], pieces)
        else:
            yield _Line("paragraph", None, pieces)


def _pieces(line: str, quotes: list[Quote], moments: deque[Moment]) -> Iterator[_Piece]:
    for at, part in enumerate(_MARK.split(line)):
        if at % 2 == 0:
            yield _Piece("text", part)
        elif moments and part == moments[0].label.strip("[]"):
            yield _Piece("moment", part, moments.popleft())
        else:
            yield _mark(part, quotes)


def _mark(label: str, quotes: list[Quote]) -> _Piece:
    if label.isdecimal() and 0 < int(label) <= len(quotes):
        return _Piece("citation", label, quotes[int(label) - 1])
    return _Piece("unsupported", label) if label == "no quote" else _Piece("text", f"[{label}]")
