"""What an able model writes on demand. Where a reply is unreadable or unsupported, the recording's words stand in."""

from collections.abc import Mapping, Sequence
from itertools import chain

from pydantic import BaseModel

from talktree.models.chat import ChatModel
from talktree.prompts import render
from talktree.summaries import claims, questions
from talktree.summaries.claims import Source
from talktree.summaries.condensing import Condenser, Part
from talktree.summaries.tidy import attributed
from talktree.summaries.types import Candidate, Digest, Point
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.words import count_words, shorten

_SHORT_SPAN = 400
"""Words up to which a span is titled from the transcript, as the sections' points are too coarse for it."""


class Description(BaseModel):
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


class _Related(BaseModel):
    questions: list[_Asked]


def describe(model: ChatModel, timeline: Timeline, notes: Sequence[Point]) -> Description | None:
    """Of a recording that was read in parts."""
    work = Condenser(model, timeline)
    [fitted] = work.fitted([notes], work.room("describe", notes=""))
    return model.ask(work.prompt("describe", notes="\n".join(n.text for n in fitted)), Description, work.reply_tokens)


def titles(model: ChatModel, timeline: Timeline, digest: Digest, spans: Sequence[Span]) -> list[str | None]:
    work = Condenser(model, timeline)

    def titled(batch: list[Part]) -> list[str | None]:
        texts = ["\n".join(line.text for line in part.lines) for part in batch]
        reply = model.ask(work.prompt("titles", parts=[{"text": text} for text in texts]), _Titles, work.reply_tokens)
        written = {title.chapter: title.title for title in reply.titles} if reply else {}
        return [claims.heading(written.get(at, ""), text, timeline.language) for at, text in enumerate(texts, 1)]

    room = work.room("titles", parts=[])
    notes = [(timeline.size(s) > _SHORT_SPAN and digest.points(s)) or work.transcript(range(*s)) for s in spans]
    batches = work.batches([Part(lines, 1) for lines in work.fitted(notes, room - 20)], room)
    return list(chain.from_iterable(model.map(titled, batches)))


def related(
    model: ChatModel, question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
) -> list[str] | None:
    """None if the reply can't be read."""
    texts = [
        timeline.fill(attributed(timeline, number), known)
        for (timeline, _, span), known in zip(candidates, names, strict=True)
        for number in range(*span)
    ]
    work = Condenser(model, candidates[0][0])
    asked = {"question": shorten(question, 60), "answer": shorten(answer, model.budget.context // 20)}
    room = work.room("related", lines="", count=questions.RELATED, **asked)
    lines = work.divided([Point(text, at) for at, text in enumerate(texts, 1)], room)[0]  # The best come first.
    prompt = render("related", lines=Part(lines, 0).text, count=questions.RELATED, **asked)
    if (reply := model.ask(prompt, _Related, work.reply_tokens)) is None:
        return None
    source = Source(work.timeline, lines)
    found = (new.question.strip() for new in reply.questions if _follows(new, question, source))
    return list(dict.fromkeys(found))[: questions.RELATED]


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？", "؟")) and 2 < count_words(text) <= 40


def _follows(new: _Asked, question: str, source: Source) -> bool:
    """Whether a suggestion is new and rests on the lines that it cites."""
    language, numbers = source.timeline.language, source.known(new.lines)
    asked, suggested = set(terms(question, language)), set(terms(new.question, language))
    if not numbers or not is_question(new.question) or suggested <= asked:
        return False
    # It is in the asker's language, so its words can be checked only if that is the recording's.
    foreign = len(asked) > 1 and asked.isdisjoint(terms(source.text, language))
    said = terms(" ".join(line.text for line in source.around(numbers, 2)), language)
    return foreign or len(suggested.intersection(said)) >= 0.25 * len(suggested)
