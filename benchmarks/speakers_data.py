"""Conversations whose speakers' names are known, with the names replaced by "Speaker N"."""

import json
import random
import re
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from benchmarks.datasets import qmsum
from talktree.speakers.labels import fold, is_name
from talktree.speakers.spelling import is_nickname, name_words
from talktree.transcript.sentences import split_sentences
from talktree.transcript.terms import detect_language
from talktree.transcript.types import Sentence, Transcript, Utterance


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


def _member(label):
    return re.sub(r"\s*\(.*| [AM][MS]$", "", label).strip()


def _is_person(label):
    return is_name(label) and not re.match(r"The |Introducer", label)


def as_captions(talk: Conversation) -> Conversation:
    """The same talk without capitals or punctuation, split into sentences afresh."""
    said = (Utterance(s.speaker, re.sub(r"[^\w\s'’-]", "", s.text.lower())) for s in talk.sentences)
    return talk._replace(sentences=split_sentences(Transcript(tuple(said))))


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
    if truth is None:
        return False
    given, true = name_words(name), [word for word in name_words(truth) if len(word) > 1] or [fold(truth)]
    return _alike(given[0], true[0]) or _alike(given[-1], true[-1])


def is_wholly_right(name: str, truth: str | None) -> bool:
    """Every word given matches, where the truth has a surname to compare with."""
    true = name_words(truth or "")
    return is_right(name, truth) and (len(true) < 2 or all(any(_alike(w, t) for t in true) for w in name_words(name)))
