"""An able model reads the transcript once, and gives its minutes, chapters, titles and speakers' names."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import chain, count
from typing import NamedTuple

from pydantic import BaseModel

from talktree.models.chat import ChatModel, ReplyStore
from talktree.speakers.labels import is_name
from talktree.summaries.claims import Claimed, Source
from talktree.summaries.condensing import Condenser, Part
from talktree.summaries.moments import MAIN_POINTS, quoted
from talktree.summaries.questions import SUGGESTED
from talktree.summaries.templates import Template
from talktree.summaries.types import Item, Point
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline

_MOST_REPLY_TOKENS = 12_000
_POINT_WORDS = 280
"""The minutes have a point for so many words of talk."""
_LEAST_SOUND = 0.5
"""A reply is not used if fewer of its claims than this are borne out."""
_LEAST_SPLIT_LINES = 60


class _Entry(Claimed):
    main: bool = False
    owner: str | None = None
    due: str | None = None
    answer: str | None = None


class _Chapter(BaseModel):
    line: int
    title: str
    points: list[_Entry] = []


class _Name(BaseModel):
    speaker: str
    name: str
    line: int


class Reply(BaseModel):
    genre: str = ""
    title: str = ""
    synopsis: str = ""
    keywords: list[str] = []
    chapters: list[_Chapter]
    decisions: list[_Entry] = []
    actions: list[_Entry] = []
    questions: list[_Entry] = []
    answered: list[_Entry] = []
    names: list[_Name] = []


class _SectionEntry(_Entry):
    section: int


class _Sections(BaseModel):
    items: list[_SectionEntry]


class PartRead(NamedTuple):
    span: Span
    reply: Reply | None
    """None if it was cut, unreadable or mostly unsupported."""
    items: list[Item]


class _Held:
    """A reply is stored only once it has passed its checks, so that trying again asks the model again."""

    def __init__(self, store: ReplyStore) -> None:
        self._store, self._replies = store, dict[str, str]()

    def get(self, key: str) -> str | None:
        return self._store.get(key)

    def put(self, key: str, reply: str) -> None:
        self._replies[key] = reply

    def keep(self) -> None:
        for key, reply in self._replies.items():
            self._store.put(key, reply)


class FullReading:
    def __init__(self, model: ChatModel, timeline: Timeline, shown: Sequence[str], chapters: Sequence[Span]) -> None:
        self.model, self.timeline, self.shown, self._chapters = model, timeline, shown, chapters
        self._work = Condenser(model, timeline)
        self._lines = self._work.transcript(range(len(timeline)))
        self._reply_tokens = min(model.budget.context // 3, _MOST_REPLY_TOKENS)

    def estimate(self) -> tuple[int, int]:
        """About how many calls and tokens `read` takes."""
        prompts = [self._prompt(lines) for lines in self._parts(self._prompt(self._lines[:1]))]
        replies = 600 * len(prompts) + int(self.timeline.offsets[-1]) // 4
        return len(prompts), sum(map(self.model.budget.count, prompts)) + replies

    def read(self, store: ReplyStore, progress: Callable[[float], None]) -> list[PartRead]:
        """The whole transcript, in as few parts as fit the model's context."""
        parts, done = self._parts(self._prompt(self._lines[:1])), count(1)

        def read(lines: Sequence[Point]) -> list[PartRead]:
            found = [self._read(lines, store)]
            if not found[0].reply and len(lines) >= _LEAST_SPLIT_LINES:  # Half as much needs a shorter reply.
                found = [self._read(half, store) for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :])]
            progress(next(done) / len(parts))
            return found

        return list(chain.from_iterable(self.model.map(read, parts)))

    def sections(self, template: Template) -> list[Item] | None:
        """The items of the sections that have a prompt, each with its heading as its kind. None if a reply failed."""
        asked = [section for section in template.sections if section.prompt]

        def prompt(lines: Sequence[Point]) -> str:
            given = {"lines": Part(lines, 0).text, "whole": len(lines) == len(self._lines)}
            return self._work.prompt("sections", sections=asked, guidance=template.guidance, **given)

        parts, items = self._parts(prompt([])), []
        replies = self.model.map(lambda lines: self.model.ask(prompt(lines), _Sections, self._reply_tokens), parts)
        for lines, reply in zip(parts, replies, strict=True):
            if reply is None:
                return None
            source = Source(self.timeline, lines, self.shown)
            for entry in (entry for entry in reply.items if 0 < entry.section <= len(asked)):
                section, numbers = asked[entry.section - 1], source.known(entry.lines)
                if section.shows != "quotes":
                    items.append(_item(source, section.heading, entry))
                elif numbers:  # A quote's words come from the transcript, never from the model.
                    first = numbers[0] - (numbers[0] - 1 in numbers)
                    items.append(
                        quoted(self.timeline, section.heading, Span(first, first + 1 + (first + 1 in numbers)))
                    )
        return list(filter(None, items))

    def _parts(self, frame: str) -> list[Sequence[Point]]:
        return self._work.divided(self._lines, self.model.budget.room(frame, self._reply_tokens) - 100)

    def _prompt(self, lines: Sequence[Point]) -> str:
        timeline, span = self.timeline, Part(lines, 0).span
        present = sorted(set(timeline.speaker_ids[slice(*span)].tolist()) - {-1}) if len(timeline.labels) > 1 else []
        # The file's own labels are shown, so that a rename doesn't change the prompt and cost another reading.
        named = {number: timeline.labels[number] for number in present if is_name(timeline.labels[number])}
        points = max(3, min(math.ceil(timeline.size(span) / _POINT_WORDS), self._reply_tokens // 150))
        points = max(points, min(10, timeline.size(span) // 70))
        return self._work.prompt(
            "minutes",
            lines=Part(lines, 0).text,
            whole=len(lines) == len(self._lines),
            people="\n".join(f"@S{number + 1}: {named.get(number, 'not named')}" for number in present),
            unnamed=", ".join(f"@S{number + 1}" for number in present if number not in named),
            starts=", ".join(str(chapter.first) for chapter in self._chapters),
            points=points,
            main=max(1, min(math.ceil(points / 2), round(MAIN_POINTS * len(lines) / len(self._lines)))),
            answered=max(1, round(SUGGESTED * len(lines) / len(self._lines))),
        )

    def _read(self, lines: Sequence[Point], store: ReplyStore) -> PartRead:
        span, held = Part(lines, 0).span, _Held(store)
        reply = self.model.storing(held).ask(self._prompt(lines), Reply, self._reply_tokens)
        if reply is None:
            return PartRead(span, None, [])
        source, points = Source(self.timeline, lines, self.shown), [p for c in reply.chapters for p in c.points]
        lists = {"points": points, "decisions": reply.decisions, "actions": reply.actions}
        lists |= {"questions": reply.questions, "answered": reply.answered}
        found = [_item(source, kind, entry) for kind, entries in lists.items() for entry in entries]
        items = list({(item.kind, item.text, item.owner): item for item in found if item}.values())
        sound = reply.chapters and sum(bool(item and not item.doubtful) for item in found) >= _LEAST_SOUND * len(found)
        if not sound:
            return PartRead(span, None, [])
        held.keep()
        return PartRead(span, reply, items)


def _item(source: Source, kind: str, entry: _Entry) -> Item | None:
    """A claim that fails its check is kept and marked, unless it cites no line and none can be found for it."""
    text, answer, numbers = source.cleaned(entry.text), source.cleaned(entry.answer or ""), source.known(entry.lines)
    cited = numbers or [source.nearest(answer or text)]
    holds = source.bears_out(answer or text, cited)
    if not text or not (numbers or holds):
        return None
    near = " ".join(line.text for line in source.around(cited, 8))
    owner, due = (_said(source.cleaned(each or ""), near, source) for each in (entry.owner, entry.due))
    main = entry.main and holds
    return Item(kind, text, source.span(cited), "model", "", owner, due, answer, main, doubtful=not holds)


def _said(words: str, near: str, source: Source) -> str:
    """An owner or a deadline, if the lines near its task have it: the speaker speaks there, or most of it is said."""
    timeline = source.timeline
    names = [source.named(speaker) for speaker in re.findall(r"@S\d+", words) if not re.search(rf"{speaker}\b", near)]
    heard = set(terms(near, timeline.language))
    if any(not is_name(name) or heard.isdisjoint(terms(name, timeline.language)) for name in names):
        return ""
    if "@S" in words:
        return words
    used = terms(words, timeline.language)
    return words if words.casefold() in near.casefold() or 2 * sum(term in heard for term in used) > len(used) else ""
