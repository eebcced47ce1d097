"""What a whole recording is about: its main topics, its title and its synopsis."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from talktree.language.wording_by_language import wording_of
from talktree.summaries import titles
from talktree.summaries.questions import named
from talktree.summaries.reading import Reading
from talktree.summaries.tables import DESCRIBED, opening
from talktree.summaries.tidy import capitalised, tidy
from talktree.summaries.topics import Topic, distinct, keywords, ranked, topics
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.words import count_words

KEYWORDS = 8
_MOST_PARTS = 7
_LISTED = 5
_TELLING_WORDS = 4
"""A shorter name, such as "final meeting", needs its topic beside it."""
_OCCASION = (
    r"(?i)\b(?:welcome(?: \w+){0,3}? to|this is|(?:joining|attending)(?: us for)?|we're (?:here for|at))"
    r" (?:the |our |this |today's )?+(?!an? )((?:[\w'’&.-]+,? ){1,10}?"
    r"(?:meeting|call|lecture|webinar|workshop|stand-?up|review|retrospective|hearing|committee|briefing|town hall)"
    r"(?: call| meeting)?)\b((?: (?:for|of|on)(?: the)?(?:(?:,| and)? (?-i:[A-Z])[\w'’&-]+)+)?)"
)
_NOT_A_NAME = re.compile(r"(?i)\b(?:i|we|you|it|that|is|are|was|to|be|not|just|what|where|how|why|so|like|my|a|the)\b")


def main_topics(timeline: Timeline, reading: Reading, sections: Sequence[Span]) -> list[Topic]:
    """The whole recording's best phrases, raised by as much as they lead one of its parts. Best first."""
    leads = np.zeros(len(reading.texts))
    step = -(-len(sections) // _MOST_PARTS)
    for at in range(0, len(sections), step):
        part = Span(sections[at].first, sections[at : at + step][-1].stop)
        for rank, topic in enumerate(islice(distinct(topics(timeline, reading, part)), 3)):
            leads[topic.phrase] += 3 - rank
    announced = np.bincount(reading.mentions["phrase"], reading.mentions["announced"], len(leads)) > 0
    ids, counts, scores = keywords(reading, timeline.whole)
    scores += 0.4 * np.log1p(leads[ids]) + 0.4 * announced[ids]
    scores += 0.7 * np.isin(ids, keywords(reading, opening(timeline))[0])
    return list(islice(distinct(ranked(reading, ids, counts, scores)), 2 * KEYWORDS))


def title(timeline: Timeline, reading: Reading, main: Sequence[Topic]) -> str:
    occasion = _occasion(timeline)
    subject = wording_of(timeline.language).listed([topic.text for topic in _subject(reading, main)]) if main else ""
    if occasion and subject and count_words(occasion) < _TELLING_WORDS:
        return capitalised(f"{occasion}: {subject}")
    return capitalised(occasion or subject or next(titles.choices(timeline, reading, timeline.whole)))


def synopsis(timeline: Timeline, reading: Reading, main: Sequence[Topic]) -> str:
    """What kind of recording it is and on what, its other topics in their order, and its purpose in its own words."""
    wording = wording_of(timeline.language)
    if not main:
        return tidy(timeline.sentences[int(timeline.words.argmax())].text, timeline.language)
    subject = _subject(reading, main)
    others = [topic for topic in main[len(subject) :] if topic.times > 1][:_LISTED]
    others.sort(key=lambda topic: np.median(reading.mentions["sentence"][reading.mentions["phrase"] == topic.phrase]))
    about, covered = (wording.listed([named(reading, topic.phrase) for topic in row]) for row in (subject, others))
    said = [_kind(timeline).format(topic=about), covered and wording.topics.format(topics=covered)]
    if purpose := _purpose(timeline, reading, main):
        said.append(f"“{purpose}”")
    return wording.space.join(map(capitalised, filter(None, said)))


def _subject(reading: Reading, main: Sequence[Topic]) -> Sequence[Topic]:
    """The first topic, with the second unless that is far behind or the two would be hard to read."""
    simple = all(reading.phrases["form"][topic.phrase] <= DESCRIBED for topic in main[:2])
    return main[:2] if simple and (len(main[0].terms) == 1 or main[:2][-1].score > main[0].score - 1.5) else main[:1]


def _kind(timeline: Timeline) -> str:
    wording, ids = wording_of(timeline.language), timeline.speaker_ids
    if not timeline.labels:
        return wording.recording
    shares = np.bincount(ids[ids >= 0], timeline.words[ids >= 0])
    return wording.talk if shares.max() > (0.85 if len(shares) < 4 else 0.95) * shares.sum() else wording.conversation


def _occasion(timeline: Timeline) -> str | None:
    """What the recording calls itself, as in "Welcome to the spring planning meeting"."""
    for number in range(*opening(timeline)):
        text = timeline.sentences[number].text
        match = re.search(_OCCASION, text) and re.search(_OCCASION, tidy(text, timeline.language))
        if match and not _NOT_A_NAME.search(match[1]) and len(match[0].split()) > 4:
            return match[1] + match[2]
    return None


def _purpose(timeline: Timeline, reading: Reading, main: Sequence[Topic]) -> str | None:
    """The sentence in which a speaker says what is to come."""
    wanted = [topic.phrase for topic in main]
    for number in np.flatnonzero(reading.sentences["agenda"]).tolist():
        states = 8 <= timeline.words[number] <= 45 and reading.sentences["merit"][number] > 0.3
        if states and np.isin(reading.said_in(Span(number, number + 1))["phrase"], wanted).any():
            return tidy(timeline.sentences[number].text, timeline.language)
    return None
