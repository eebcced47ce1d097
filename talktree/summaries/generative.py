"""The writer that uses a chat model. Where a reply is unreadable or unsupported, the extractive writer stands in."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from pydantic import BaseModel

from talktree.models.chat import ChatModel
from talktree.prompts import render
from talktree.summaries import claims, points, titles
from talktree.summaries.condensing import Condenser, Part
from talktree.summaries.extractive import ExtractiveWriter
from talktree.summaries.items import speaker_called, without_repeats
from talktree.summaries.questions import RELATED, SUGGESTED
from talktree.summaries.reading import reading_of
from talktree.summaries.tidy import attributed
from talktree.summaries.types import Candidate, Digest, Item, Kind, Point, Question, Section
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.words import count_words, shorten

_SHORT_SPAN = 400
"""Words up to which a span is read from the transcript, as the sections' points are too coarse for it."""


class _Description(BaseModel):
    title: str
    synopsis: str
    keywords: list[str]


class _Title(BaseModel):
    chapter: int
    title: str


class _Titles(BaseModel):
    titles: list[_Title]


class _Asked(claims.Cited):
    question: str


class _Answered(_Asked):
    answer: str


class _Questions(BaseModel):
    questions: list[_Answered]


class _Related(BaseModel):
    questions: list[_Asked]


class _Item(claims.Cited):
    text: str
    owner: str | None = None


class _Items(BaseModel):
    items: list[_Item]


class ModelWriter:
    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self._plain = ExtractiveWriter()

    def digest(self, timeline: Timeline, sections: Sequence[Span]) -> Digest:
        work = Condenser(self._model, timeline)
        written = work.condense(_section_parts(work, sections))
        digest = self._plain.digest(timeline, sections)._replace(sections=list(map(Section, sections, written)))
        [notes] = work.fitted([digest.points(timeline.whole)], work.room("questions", notes="", count=SUGGESTED))
        steps = [self._described, self._questioned]
        described, questioned = self._model.map(lambda step: step(work, digest, notes), steps)
        return described._replace(questions=questioned.questions)

    def titles(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[str]:
        if list(spans) == [timeline.whole]:
            return [digest.title]
        work = Condenser(self._model, timeline)
        room = work.room("titles", parts=[])
        notes = work.fitted([_notes(work, digest, span) for span in spans], room - 20)
        batches = work.batches([Part(lines, 1) for lines in notes], room)
        written = chain.from_iterable(self._model.map(lambda batch: self._titled(work, batch), batches))
        spare = (titles.choices(timeline, reading_of(timeline, digest), span) for span in spans)
        return titles.unique_titles(
            [chain(filter(None, [title]), others) for title, others in zip(written, spare, strict=True)]
        )

    def summaries(self, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[list[Point]]:
        work = Condenser(self._model, timeline)
        parts = [Part(_notes(work, digest, s), points.point_count(timeline.size(s), len(spans))) for s in spans]
        # The sections' points serve as they are where there are few enough of them.
        ready = [
            p.lines == digest.points(s) and len(p.lines) <= p.points + 2 for p, s in zip(parts, spans, strict=True)
        ]
        written = iter(work.condense([part for part, done in zip(parts, ready, strict=True) if not done]))
        return [list(part.lines) if done else next(written) for part, done in zip(parts, ready, strict=True)]

    def speaker_summary(self, timeline: Timeline, speakers: Collection[int], span: Span) -> list[Point]:
        work, numbers = Condenser(self._model, timeline), points.spoken_by(timeline, speakers, span)
        count = points.point_count(int(timeline.words[numbers].sum()))
        return work.condense([Part(work.transcript(numbers.tolist()), count)])[0]

    def items(self, timeline: Timeline, kind: Kind, span: Span, names: Mapping[str, str] | None = None) -> list[Item]:
        work = Condenser(self._model, timeline)
        parts = work.divided(work.transcript(range(*span)), work.room("items", lines="", kind=kind))
        found = self._model.map(lambda lines: self._listed(work, kind, Part(lines, 0), names or {}), parts)
        return without_repeats(sorted(chain(*found), key=lambda item: item.span), kind, timeline.language)

    def related(
        self, question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
    ) -> list[str]:
        if not candidates:
            return []
        texts = [
            timeline.fill(attributed(timeline, number), known)
            for (timeline, _, span), known in zip(candidates, names, strict=True)
            for number in range(*span)
        ]
        work = Condenser(self._model, candidates[0][0])
        asked = {"question": shorten(question, 60), "answer": shorten(answer, self._model.budget.context // 20)}
        room = work.room("related", lines="", count=RELATED, **asked)
        lines = work.divided([Point(text, at) for at, text in enumerate(texts, 1)], room)[0]  # The best come first.
        prompt = render("related", lines=Part(lines, 0).text, count=RELATED, **asked)
        reply = self._model.ask(prompt, _Related, work.reply_tokens)
        if reply is None:
            return self._plain.related(question, answer, candidates, names)
        found = (
            new.question.strip() for new in reply.questions if _follows(new, question, lines, work.timeline.language)
        )
        return list(dict.fromkeys(found))[:RELATED]

    def estimate(self, timeline: Timeline, sections: Sequence[Span]) -> tuple[int, int]:
        work = Condenser(self._model, timeline)
        parts = _section_parts(work, sections)
        room = work.room("summarize", parts=[])
        prompts = [work.prompt("summarize", parts=batch) for batch in work.batches(parts, room)]
        notes = 45 * sum(part.points for part in parts)
        merges = math.ceil(notes / room) + 1 if notes > room else 0
        # The notes are written once, read again where they must be merged, and read by the last two calls.
        tokens = sum(map(self._model.budget.count, prompts)) + notes * (2 if merges else 3) + 600 * (merges + 2)
        return len(prompts) + merges + 2, tokens

    def _described(self, work: Condenser, digest: Digest, notes: Sequence[Point]) -> Digest:
        source, language = "\n".join(note.text for note in notes), work.timeline.language
        reply = self._model.ask(work.prompt("describe", notes=source), _Description, work.reply_tokens)
        if reply is None:
            return digest
        synopsis = claims.with_placeholders(" ".join(reply.synopsis.split()), source)
        sound = claims.supported(synopsis, source, language) and not claims.invents_names(synopsis, source, language)
        keywords = [word.strip() for word in reply.keywords if _heading(word, source, language)]
        return digest._replace(
            title=_heading(reply.title, source, language) or digest.title,
            synopsis=synopsis if sound else digest.synopsis,
            keywords=list(dict.fromkeys(keywords))[:8] or digest.keywords,
        )

    def _questioned(self, work: Condenser, digest: Digest, notes: Sequence[Point]) -> Digest:
        source = Part(notes, 0).text
        prompt = work.prompt("questions", notes=source, count=SUGGESTED)
        reply = self._model.ask(prompt, _Questions, work.reply_tokens)
        found, language = {}, work.timeline.language
        for asked in reply.questions if reply else []:
            answer = claims.borne_out(asked.answer, asked.lines, notes, language)
            question = claims.with_placeholders(asked.question.strip(), source)
            if answer and _is_question(question) and claims.supported(question, source, language, 0.25):
                span = next(span for span, _ in digest.sections if answer.sentence < span.stop)
                found[question] = Question(question, answer.text, span)
        return digest._replace(questions=list(found.values())[:SUGGESTED] or digest.questions)

    def _titled(self, work: Condenser, batch: list[Part]) -> list[str | None]:
        texts = ["\n".join(line.text for line in part.lines) for part in batch]
        reply = self._model.ask(work.prompt("titles", parts=[{"text": t} for t in texts]), _Titles, work.reply_tokens)
        written = {title.chapter: title.title for title in reply.titles} if reply else {}
        return [_heading(written.get(at, ""), text, work.timeline.language) for at, text in enumerate(texts, 1)]

    def _listed(self, work: Condenser, kind: Kind, part: Part, names: Mapping[str, str]) -> list[Item]:
        reply = self._model.ask(work.prompt("items", lines=part.text, kind=kind), _Items, work.reply_tokens)
        found = [item for claim in (reply.items if reply else []) if (item := _item(claim, part, work.timeline, names))]
        # "There are none" is believed. A reply of which nothing holds says nothing about the part.
        return (
            found if found or (reply and not reply.items) else self._plain.items(work.timeline, kind, part.span, names)
        )


def _section_parts(work: Condenser, sections: Sequence[Span]) -> list[Part]:
    return [Part(work.transcript(range(*span)), points.section_count(work.timeline.size(span))) for span in sections]


def _notes(work: Condenser, digest: Digest, span: Span) -> list[Point]:
    """What a span is summarised from: its sections' points, or its transcript where those say too little."""
    found = digest.points(span)
    if found and (work.timeline.size(span) > _SHORT_SPAN or any(span == whole for whole, _ in digest.sections)):
        return found
    return work.transcript(range(*span))


def _heading(text: str, source: str, language: str) -> str | None:
    """A model's title or keyword, if it is short, names no speaker and has to do with `source`."""
    text = " ".join(text.split()).strip('"“”*#. ')
    fits = count_words(text) <= (24 if language in ("zh", "ja") else 12) and "@S" not in claims.with_placeholders(
        text, source
    )
    return text if fits and claims.supported(text, source, language, share=0) else None


def _is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟")) and 2 < count_words(text) <= 40


def _follows(new: _Asked, question: str, lines: Sequence[Point], language: str) -> bool:
    """Whether a suggestion is new and rests on the lines that it cites."""
    asked, (valid, source) = set(terms(question, language)), claims.cited(new.lines, lines)
    if not valid or not _is_question(new.question) or set(terms(new.question, language)) <= asked:
        return False
    # It is in the asker's language, so its words can be checked only if that is the recording's.
    foreign = len(asked) > 1 and asked.isdisjoint(terms(" ".join(line.text for line in lines), language))
    return foreign or claims.supported(new.question, source, language, share=0.25)


def _item(claim: _Item, part: Part, timeline: Timeline, names: Mapping[str, str]) -> Item | None:
    point = claims.borne_out(claim.text, claim.lines, part.lines, timeline.language)
    if point is None:
        return None
    near = [number for number in claims.cited(claim.lines, part.lines)[0] if abs(number - point.sentence) <= 2]
    span = Span(min(near), max(near) + 1)
    return Item(point.text, _owner((claim.owner or "").strip(), span, timeline, names), span)


def _owner(said: str, span: Span, timeline: Timeline, names: Mapping[str, str]) -> int | None:
    """An owner must take part in the exchange that is quoted, or be named in it."""
    if placeholder := re.fullmatch(r"@?S([1-9]\d{0,5})", said):
        present = timeline.speaker_ids[max(0, span.first - 2) : span.stop + 2]
        return int(placeholder[1]) - 1 if int(placeholder[1]) - 1 in present else None
    return speaker_called(said, timeline, names) if said.casefold() in timeline.text(span).casefold() else None
