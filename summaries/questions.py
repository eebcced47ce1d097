"""Questions that a recording answers: those that its speakers ask, and those made of its topics."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from talktree.summaries import points
from talktree.summaries.languages import wording_of
from talktree.summaries.phrases import ACTIVITY, LINKED, Table
from talktree.summaries.reading import Reading, reading_of
from talktree.summaries.tidy import attributed, tidy
from talktree.summaries.topics import Topic
from talktree.summaries.types import Candidate, Question
from talktree.transcript.terms import term_id, terms
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.words import count_words

SUGGESTED = 5
RELATED = 3
_LEAST_MERIT = 0.2
_REPLY_SENTENCES = 6
_PLAIN_QUESTION = re.compile(r"[^,;:.…\"“—]+[?？]")
_NAME = re.compile(r"(?!.*(?i:speaker|unknown|operator))[^\W\d_]{2,}(?:[ .'’-]+[^\W\d_]+)*")


def suggested(timeline: Timeline, reading: Reading, main: Sequence[Topic]) -> list[Question]:
    """One question on each of the recording's main topics that has an answer worth reading, in the order of the talk."""
    found: dict[Span, Question] = {}
    for topic in main:
        said = reading.mentions[reading.mentions["phrase"] == topic.phrase]
        # Two in a row that name a speaker would read as a list of people.
        names = dict(zip(timeline.labels, timeline.labels, strict=True)) if len(found) % 2 else {}
        if len(said) > 1 and (asked := _about(timeline, reading, topic.phrase, said, names)):
            answer = " ".join(attributed(timeline, number) for number in range(*asked[1]))
            found.setdefault(asked[1], Question(asked[0], answer, asked[1]))
        if len(found) == SUGGESTED:
            break
    return list(found.values())


def related(question: str, answer: str, candidates: Sequence[Candidate], names: Sequence[Mapping[str, str]]) -> list[str]:
    """A question on the strongest new topic of each candidate, in the candidates' order."""
    found: list[str] = []
    used: set[int] = set()
    told = answer.lower()
    for (timeline, digest, span), known in zip(candidates, names, strict=True):
        reading = reading_of(timeline, digest)
        used |= set(map(term_id, terms(question, timeline.language)))
        said = reading.said_in(span)
        for phrase in islice(_strongest(reading, said, used), 2):
            here = said[said["phrase"] == phrase]
            asked = _about(timeline, reading, phrase, here, known if len(found) % 2 else {})
            if asked and not _is_told(timeline, asked[1].first, told):
                found.append(timeline.fill(asked[0], known))
                used |= set(reading.phrases["terms"][phrase].tolist()) - {0}
                break
        if len(found) == RELATED:
            break
    return found


def opening_question(timeline: Timeline, reading: Reading, span: Span, main: Sequence[Topic]) -> str | None:
    """The question with which `span` opens, if it names one of its `main` topics."""
    said = reading.said_in(Span(span.first, min(span.first + 4, span.stop)))
    asked = _spoken(timeline, reading, said[np.isin(said["phrase"], [topic.phrase for topic in main])])
    return asked[0] if asked and count_words(asked[0]) <= 10 else None


def _strongest(reading: Reading, said: Table, used: set[int]) -> Iterator[int]:
    """The phrases that a passage dwells on, and that share no word with those `used`."""
    ids, counts = np.unique(said["phrase"], return_counts=True)
    found = reading.phrases[ids]
    compound, rarity = found["terms"][:, 1] > 0, found["rarity"].max(axis=1).astype(np.float64)
    scores = np.log(counts) + 0.4 * np.log(found["count"]) + 1.2 * compound + 2 * rarity - found["vague"]
    fit = (found["count"] >= 2) & (compound | (counts >= 2) & (rarity > 0.2)) & (found["form"] <= LINKED)
    for at in np.flatnonzero(fit)[np.argsort(-scores[fit], kind="stable")].tolist():
        if used.isdisjoint(found["terms"][at].tolist()):
            yield int(ids[at])


def _is_told(timeline: Timeline, sentence: int, answer: str) -> bool:
    words = re.findall(r"\w{4,}", timeline.sentences[sentence].text.lower())
    return sum(word in answer for word in words) > 0.7 * len(words)


def _about(
    timeline: Timeline, reading: Reading, phrase: int, said: Table, names: Mapping[str, str]
) -> tuple[str, Span] | None:
    """The most natural question on a phrase that its mentions `said` answer, and where they do."""
    if asked := _spoken(timeline, reading, said):
        return asked
    wording, found, topic = wording_of(timeline.language), reading.phrases[phrase], named(reading, phrase)
    numbers = said["sentence"].astype(np.int64)
    merits = reading.sentences["merit"][numbers].astype(np.float64)
    frame = wording.terms_question if found["plural"] and not found["proper"] else wording.term_question
    defining = said["defined"] & (merits > _LEAST_MERIT)
    if frame and defining.any() and found["article"] != 1 and (found["proper"] or found["rarity"].max() > 0.5):
        first = int(numbers[defining.argmax()])
        return frame.format(topic=named(reading, phrase, indefinite=True)), Span(first, first + 1)
    if not wording.question or merits.max() < _LEAST_MERIT:
        return None
    best = int(numbers[merits.argmax()])
    if len(numbers) > 3:
        [best] = points.spread(timeline, reading, np.unique(numbers), 1)
    label = timeline.sentences[best].speaker
    theirs = (timeline.speaker_ids[numbers] == timeline.speaker_ids[best]).mean() >= 0.7 and len(timeline.labels) > 1
    if wording.speaker_question and theirs and _NAME.fullmatch(names.get(label or "", "")):
        return wording.speaker_question.format(speaker=timeline.placeholder(best), topic=topic), Span(best, best + 1)
    return wording.question.format(topic=topic), Span(best, best + 1)


def _spoken(timeline: Timeline, reading: Reading, said: Table) -> tuple[str, Span] | None:
    """The first question among the mentions `said` that needs no context, and its reply."""
    wording, judged = wording_of(timeline.language), reading.sentences
    for number in said["sentence"][judged["asks"][said["sentence"]]].tolist():
        if not 3 <= timeline.words[number] <= 18 or judged["chatter"][number]:
            continue
        text = tidy(timeline.sentences[number].text, timeline.language)
        if wording.inquiry.opens(text) and _PLAIN_QUESTION.fullmatch(text) and not wording.pointing.within(text):
            replies = np.flatnonzero(judged["merit"][number + 1 : number + 1 + _REPLY_SENTENCES] > _LEAST_MERIT)
            if len(replies) and count_words(text) > 2:
                reply = number + 1 + int(replies[0])
                return text, Span(reply, reply + 1)
    return None


def named(reading: Reading, phrase: int, *, indefinite: bool = False) -> str:
    """A phrase as it stands within a sentence, with an article if it is mostly said with one."""
    text, found = reading.texts[phrase], reading.phrases[phrase]
    if not found["article"] or found["form"] == ACTIVITY:
        return text
    return f"{'an' if text[0].lower() in 'aeio' else 'a'} {text}" if indefinite else f"the {text}"
