"""Invented recordings for these tests."""

from dataclasses import replace
from functools import cache

import numpy as np

from talktree.transcript.sentences import split_sentences
from talktree.transcript.timeline import Postings, Span, Timeline, unit
from tests.timelines import timeline_of, transcript_of

OPENING = [
    ("Ana", "Good morning, everyone, and welcome to the autumn planning meeting for Elm Street Bakery."),
    ("Ben", "Hi, can you hear me?"),
    ("Ana", "Yes, thanks. Today we have the new oven, the flour supplier and the delivery routes."),
]
OVEN = [
    ("Ana", "Let's start with the new oven."),
    ("Ben", "Um, the the new oven will cost 14,000 euros, and it bakes 120 loaves an hour."),
    ("Ben", "The old oven loses heat through its door, so the crust on the back row stays pale."),
    ("Cleo", "Does the new oven need a stronger cable?"),
    ("Ben", "The electrician says that the cable in the cellar is strong enough for the new oven."),
    ("Ana", "Then we have decided to order the new oven in October."),
    ("Ben", "I will send the order to the dealer by Friday."),
]
FLOUR = [
    ("Ana", "Next is the flour supplier."),
    ("Cleo", "Our flour supplier raised the price of rye flour by 9 percent in August."),
    ("Cleo", "Emmer is an ancient wheat that gives bread a nutty taste and a dense crumb."),
    ("Cleo", "A mill in Lindau sells emmer and rye flour for less than our flour supplier does."),
    ("Ben", "Customers ask for emmer at the counter almost every week."),
    ("Ana", "Cleo, could you contact the mill about a trial batch?"),
    ("Cleo", "Sure."),
]
ROUTES = [
    ("Ana", "That brings us to the delivery routes."),
    ("Ben", "The delivery routes take three hours, because the van crosses the river twice."),
    ("Cleo", "Cargo bikes could serve the cafes in the old town faster than the van does."),
    ("Ben", "With cargo bikes on the short delivery routes, the van would be back before seven."),
    ("Ana", "Cargo bikes would also spare us the parking fines in the old town."),
]
CLOSING = [("Ana", "Thanks, everyone, that's all for today."), ("Ben", "Thank you, bye.")]
PARTS = [OPENING, OVEN, FLOUR, ROUTES, CLOSING]


@cache
def bakery():
    """The meeting, and the span of each of its parts."""
    timeline = timeline_of([turn for part in PARTS for turn in part])
    utterances = [sentence.utterance for sentence in timeline.sentences]
    edges = np.searchsorted(utterances, np.cumsum([0, *map(len, PARTS)])).tolist()
    return timeline, list(map(Span, edges, edges[1:]))


def repeated(times):
    """The meeting over and over, with a section for each time."""
    timeline, _ = bakery()
    sentences = list(timeline.sentences) * times
    vectors = np.tile(timeline.vectors, (times, 1))
    long = replace(timeline, sentences=sentences, vectors=vectors, postings=Postings.of(sentences, "en"))
    return long, [Span(at, at + len(timeline)) for at in range(0, len(long), len(timeline))]


def spoken(turns, language="en"):
    """A timeline in a given language, with vectors that say nothing."""
    sentences = split_sentences(transcript_of(turns))
    vectors = unit(np.random.default_rng(0).normal(size=(len(sentences), 64)).astype(np.float32))
    return Timeline(sentences, vectors, Postings.of(sentences, language), language)


def bakery_text():
    """The meeting as a timed transcript, with ten seconds for each turn."""
    turns = [turn for part in PARTS for turn in part]
    return "\n".join(f"[{at // 6}:{at % 6}0] {speaker}: {text}" for at, (speaker, text) in enumerate(turns))
