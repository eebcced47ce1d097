"""Conversations whose speakers' names are known, with the names replaced by "Speaker N"."""

import json
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jellyfish import metaphone
from rapidfuzz.distance import Indel

from benchmarks.datasets import qmsum
from talktree.speakers.labels import fold, is_name
from talktree.speakers.spelling import is_nickname, name_words
from talktree.speakers.vocabulary import TOKEN, given_names
from talktree.transcript.readers.files import read_transcript
from talktree.transcript.sentences import split_sentences
from talktree.transcript.terms import detect_language, frequencies
from talktree.transcript.types import Sentence, Transcript, Utterance

UNKNOWN = ""
"""The truth about a speaker who has a name that the data doesn't give."""
_TAGGER_SERIES = ("acdt", "pqtransactionsignatures")
_CALLS_OF_A_SERIES = 3


class Conversation(NamedTuple):
    genre: str
    name: str
    sentences: list[Sentence]
    language: str
    truth: dict[str, str | None]
    """Each label's name, or None where it must stay unnamed."""
    attendees: tuple[str, ...] = ()


def conversation(genre, name, turns, unnamed=()):
    labels = {speaker: f"Speaker {n}" for n, speaker in enumerate(dict.fromkeys(who for who, _ in turns), 1)}
    sentences = split_sentences(Transcript(tuple(Utterance(labels[who], text) for who, text in turns)))
    truth = {label: None if who in unnamed else who for who, label in labels.items()}
    return Conversation(genre, name, sentences, detect_language([s.text for s in sentences]), truth)


def main_set(data: Path):
    for path in sorted((data / "speakers").glob("*/*.json")):
        raw = json.loads(path.read_bytes())
        turns = [(turn["speaker"], turn["text"]) for turn in raw["turns"]]
        yield conversation(path.parent.name, path.stem, turns, raw.get("unnamed", ()))


def parliament(data: Path, split: str):
    """QMSum's Welsh and Canadian committees. One person may have labels there with and without a seat."""
    for group, name, _, transcript, _ in qmsum(data, split):
        if group == "Committee":
            turns = [(_member(each.speaker), each.text) for each in transcript.utterances]
            yield conversation("parliament", name, turns, {who for who, _ in turns if not _is_person(who)})


def shows(data: Path):
    """The podcasts and conference panels of the chapter benchmark."""
    for path in sorted((data / "chapters").glob("*.json")):
        turns = [(each["speaker"].strip(), each["text"]) for each in json.loads(path.read_bytes())["utterances"]]
        yield conversation("shows", path.stem, turns, {who for who, _ in turns if not _is_person(who)})


def calls(data: Path, *, for_tagger: bool):
    """Zoom's own transcripts of engineering calls. The tagger is fitted on two series, and the others are kept apart.

    Many speakers go by a handle, such as "pk910", so their true names are unknown and they aren't scored.
    """
    taken = Counter()
    for path in sorted((data / "minutes").glob("*.vtt")):
        series = path.name.partition("_")[0]
        taken[series] += 1
        if (series in _TAGGER_SERIES) == for_tagger and (for_tagger or taken[series] <= _CALLS_OF_A_SERIES):
            turns = [(said.speaker, said.text) for said in read_transcript(path).utterances if said.speaker]
            if turns:
                talk = conversation("calls", path.stem, turns)
                yield talk._replace(truth={label: _called(name) for label, name in talk.truth.items()})


def _called(label):
    """The name in a label that starts with a given name or is a full name."""
    words = re.split(r"\s*[(\[|@-]", label)[0].split()
    full = len(words) > 1 and all(word.istitle() and word.isalpha() for word in words)
    return " ".join(words) if words and (full or fold(words[0]) in given_names()) else UNKNOWN


def _member(label):
    return re.sub(r"\s*\(.*| [AM][MS]$", "", label).strip()


def _is_person(label):
    return is_name(label) and not re.match(r"The |Introducer", label)


def as_captions(talk: Conversation) -> Conversation:
    """The same talk without capitals or punctuation, split into sentences afresh."""
    said = (Utterance(s.speaker, re.sub(r"[^\w\s'’-]", "", s.text.lower())) for s in talk.sentences)
    return talk._replace(sentences=split_sentences(Transcript(tuple(said))))


def misheard(talk: Conversation) -> Conversation:
    """The same talk as a poor recogniser would write it.

    Three in ten spoken names become a word that sounds alike, as do three in a thousand other words, with a capital.
    A fifth of the stops and commas are lost, and at one change of speaker in ten a sentence goes to the wrong side.
    """
    chance = random.Random(talk.name)
    names = {word for name in talk.truth.values() if name for word in name_words(name)}

    def heard(token):
        named = token[0].istitle() and fold(token[0]) in names
        return sounding_like(token[0], chance).title() if chance.random() < (0.3 if named else 0.003) else token[0]

    speakers = [sentence.speaker for sentence in talk.sentences]
    for at in range(1, len(speakers)):
        if talk.sentences[at].speaker != talk.sentences[at - 1].speaker and chance.random() < 0.1:
            speakers[at - 1 : at + 1] = [talk.sentences[at - chance.randrange(2)].speaker] * 2
    texts = (TOKEN.sub(heard, sentence.text) for sentence in talk.sentences)
    texts = (re.sub(r"[.,](?= |$)", lambda mark: mark[0] * (chance.random() > 0.2), text) for text in texts)
    return talk._replace(sentences=split_sentences(Transcript(tuple(map(Utterance, speakers, texts)))))


@cache
def _by_sound():
    words = {}
    for word in sorted({*filter(str.isalpha, frequencies("en")), *given_names()}):
        words.setdefault(metaphone(word)[:3], []).append(word)
    return words


def sounding_like(word: str, chance: random.Random) -> str:
    alike = sorted(_by_sound().get(metaphone(word)[:3], ()), key=lambda other: Indel.distance(word.lower(), other))
    return chance.choice([other for other in alike if other != word.lower()][:8] or [word])


def with_attendees(talk: Conversation, others: list[Conversation]) -> Conversation:
    """With an imperfect list: it lacks one speaker in five, and holds three people of the genre who aren't there."""
    chance = random.Random(talk.name)
    present = [name for name in talk.truth.values() if name]
    absent = sorted({n for o in others if o.genre == talk.genre for n in o.truth.values() if n and n not in present})
    return talk._replace(attendees=(*(name for name in present if chance.random() < 0.8), *chance.sample(absent, 3)))


def _alike(word, other):
    return Indel.normalized_similarity(word, other) >= 0.75 or is_nickname(word, other)


def is_right(name: str, truth: str | None) -> bool:
    """The first or the last name matches, allowing for spelling and nicknames."""
    if not truth:
        return False
    given, true = name_words(name), [word for word in name_words(truth) if len(word) > 1] or [fold(truth)]
    return _alike(given[0], true[0]) or _alike(given[-1], true[-1])


def is_wholly_right(name: str, truth: str | None) -> bool:
    """Every word given matches, where the truth has a surname to compare with."""
    true = name_words(truth or "")
    return is_right(name, truth) and (len(true) < 2 or all(any(_alike(w, t) for t in true) for w in name_words(name)))
