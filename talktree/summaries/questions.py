"""Questions that a recording answers: those that its speakers ask, and those made of its topics."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from talktree.language.wording_by_language import wording_of
from talktree.summaries.reading import Reading, reading_of
from talktree.summaries.tables import Table
from talktree.summaries.tidy import attributed, tidy
from talktree.summaries.topics import Topic, keywords, ranked
from talktree.summaries.types import Candidate, Question
from talktree.transcript.terms import term_id, terms
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.words import count_words

SUGGESTED = 5
RELATED = 3
_MOST_POINTED = 3
_LEAST_MERIT = 0.2
_UNFAMILIAR = 0.6
"""The rarity from which a term is worth asking the meaning of."""
_MOST_MENTIONS = 15
"""Of a phrase that a recording is all about, "what is said" is too wide a question."""
_OPENING_WORDS = 20
_REPLY_SENTENCES = 4
_SUBJECT_LEAD = re.compile(r"(?:(?:and|so|but|uh|um|now),? )*(?:the |our )?")
_PLAIN_QUESTION = re.compile(r"[^,;:.…\"“—]+[?？]")
_NAME = re.compile(r"(?!.*(?i:speaker|unknown|operator))[^\W\d_]{2,}(?:[ .'’-]+[^\W\d_]+)*")


class _Asked(NamedTuple):
    text: str
    answer: int
    """The sentence that answers it best."""


def suggested(timeline: Timeline, reading: Reading, main: Sequence[Topic]) -> list[Question]:
    """Questions on the recording's main topics, each on another. Some ask for one fact, where there are such."""
    labels = dict(zip(timeline.labels, timeline.labels, strict=True))
    fit = [(t, reading.mentions[reading.mentions["phrase"] == t.phrase]) for t in main if _is_fit(reading, t)]
    pointed = ((topic, _pointed(timeline, reading, topic.phrase, said)) for topic, said in fit)
    found = dict(islice(((topic, asked) for topic, asked in pointed if asked), _MOST_POINTED))
    for topic, said in fit:
        if len(found) < SUGGESTED and topic not in found:
            # Naming a speaker every time would read as a list of people.
            unused = said[~np.isin(said["sentence"], [asked.answer for asked in found.values()])]
            if asked := _broad(timeline, reading, topic.phrase, unused, labels if len(found) % 2 else {}):
                found[topic] = asked
    distinct = {asked.answer: asked for topic, _ in fit if (asked := found.get(topic))}
    return [Question(text, attributed(timeline, at), Span(at, at + 1)) for text, at in distinct.values()]


def related(
    question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]
) -> list[str]:
    """Questions on the strongest new topics of each candidate, in the candidates' order."""
    found: list[str] = []
    used: set[int] = set()
    told = answer.lower()
    for (timeline, digest, span), known in zip(candidates, names, strict=True):
        reading = reading_of(timeline, digest)
        used |= set(map(term_id, terms(question, timeline.language)))
        said = reading.said_in(span)
        best = islice(ranked(reading, *keywords(reading, span)), 8)
        for topic in islice((t for t in best if used.isdisjoint(t.terms) and _is_fit(reading, t)), 4):
            here = said[said["phrase"] == topic.phrase]
            here = here[[not _is_told(timeline, number, told) for number in here["sentence"].tolist()]]
            asked = _pointed(timeline, reading, topic.phrase, here)
            asked = asked or _broad(timeline, reading, topic.phrase, here, known if len(found) % 2 else {})
            if asked and not _is_told(timeline, asked.answer, told):
                found.append(timeline.fill(asked.text, known))
                used |= topic.terms
            if len(found) == RELATED:
                return found
    return found


def opening_question(timeline: Timeline, reading: Reading, span: Span, main: Sequence[Topic]) -> str | None:
    """The question with which `span` opens, if it names one of its `main` topics."""
    said = reading.said_in(Span(span.first, min(span.first + 3, span.stop)))
    said = said[timeline.offsets[said["sentence"]] - timeline.offsets[span.first] < _OPENING_WORDS]
    asked = _spoken(timeline, reading, said[np.isin(said["phrase"], [topic.phrase for topic in main])])
    return asked.text if asked and count_words(asked.text) <= 10 else None


def _is_fit(reading: Reading, topic: Topic) -> bool:
    """Whether a phrase is definite enough to be searched for."""
    found = reading.phrases[topic.phrase]
    if len(topic.terms) > 1:
        return bool(found["count"] > 1)
    return bool(topic.times > 1 and found["rarity"][0] > (0.3 if topic.times > 3 else 0.5))


def _is_told(timeline: Timeline, sentence: int, answer: str) -> bool:
    words = re.findall(r"\w{4,}", timeline.sentences[sentence].text.lower())
    return sum(word in answer for word in words) > 0.7 * len(words)


def _pointed(timeline: Timeline, reading: Reading, phrase: int, said: Table) -> _Asked | None:
    """A question for one fact about a phrase, if its mentions `said` hold one."""
    statements = said[(reading.sentences["merit"][said["sentence"]] > _LEAST_MERIT) & said["subject"]]
    return (
        _definition(timeline, reading, phrase, statements)
        or _spoken(timeline, reading, said)
        or _figure(timeline, reading, phrase, statements)
    )


def _definition(timeline: Timeline, reading: Reading, phrase: int, said: Table) -> _Asked | None:
    wording, found = wording_of(timeline.language), reading.phrases[phrase]
    frame = wording.terms_question if found["plural"] and not found["proper"] else wording.term_question
    if not frame or not said["defined"].any() or found["rarity"].sum() < _UNFAMILIAR:
        return None
    topic = named(reading, phrase, indefinite=True)
    return _Asked(frame.format(topic=topic), int(said["sentence"][said["defined"].argmax()]))


def _figure(timeline: Timeline, reading: Reading, phrase: int, said: Table) -> _Asked | None:
    for number in said["sentence"][reading.sentences["facts"][said["sentence"]] > 0].tolist():
        before, _, after = timeline.sentences[number].text.lower().partition(reading.texts[phrase].lower())
        if _SUBJECT_LEAD.fullmatch(before):
            topic = "the " * before.endswith("the ") + reading.texts[phrase]
            for pattern, frame in wording_of(timeline.language).figure_questions:
                if match := re.match(pattern, after):
                    return _Asked(match.expand(frame).format(topic=topic), number)
    return None


def _broad(timeline: Timeline, reading: Reading, phrase: int, said: Table, names: Mapping[str, str]) -> _Asked | None:
    """A question for what is said of a phrase. It names the speaker who says most of that, if `names` has the name."""
    wording, topic = wording_of(timeline.language), named(reading, phrase)
    said = said[(reading.sentences["merit"][said["sentence"]] > _LEAST_MERIT) & ~said["announced"]]
    numbers = np.unique(said["sentence"]).astype(np.int64)
    everywhere = reading.phrases["count"][phrase] > max(_MOST_MENTIONS, timeline.offsets[-1] / 250)
    if not wording.question or not len(numbers) or everywhere:
        return None
    judged, vectors = reading.sentences[said["sentence"]], timeline.vectors[said["sentence"]]
    scores = judged["merit"] + 3 * vectors @ vectors.mean(axis=0) + 0.5 * said["subject"] + 0.3 * (judged["facts"] > 0)
    best = int(said["sentence"][scores.argmax()])
    speakers, name = timeline.speaker_ids, names.get(timeline.sentences[best].speaker or "", "")
    theirs = speakers == speakers[best]
    if wording.speaker_question and _NAME.fullmatch(name) and theirs[numbers].mean() >= 0.7 > theirs.mean():
        return _Asked(wording.speaker_question.format(speaker=timeline.placeholder(best), topic=topic), best)
    return _Asked(wording.question.format(topic=topic), best)


def _spoken(timeline: Timeline, reading: Reading, said: Table) -> _Asked | None:
    """The first question among the mentions `said` that needs no context, and its reply."""
    wording, judged = wording_of(timeline.language), reading.sentences
    for number in said["sentence"][judged["asks"][said["sentence"]]].tolist():
        if not 3 <= timeline.words[number] <= 18 or judged["chatter"][number]:
            continue
        text = tidy(timeline.sentences[number].text, timeline.language)
        if wording.inquiry.opens(text) and _PLAIN_QUESTION.fullmatch(text) and not wording.pointing.within(text):
            replies = np.flatnonzero(judged["merit"][number + 1 : number + 1 + _REPLY_SENTENCES] > _LEAST_MERIT)
            if len(replies) and count_words(text) > 2:
                return _Asked(text, number + 1 + int(replies[0]))
    return None


def named(reading: Reading, phrase: int, *, indefinite: bool = False) -> str:
    """A phrase as it stands within a sentence, with an article if it is mostly said with one."""
    text, found = reading.texts[phrase], reading.phrases[phrase]
    if not found["article"] or (indefinite and found["plural"]):
        return text
    return (
        f"{'an' if text[0].lower() in 'aeio' else 'a'} {text}" if indefinite and not found["proper"] else f"the {text}"
    )
