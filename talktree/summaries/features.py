"""What the scorer sees of each sentence: its commonest words in order, and its place in the conversation."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from talktree.summaries.tables import Table
from talktree.transcript.timeline import Timeline, unit

_WORD = re.compile(r"\w+(?:'\w+)?|\?")
_QUESTION_MARKS = ("?", "？", "؟")
_FILLERS = frozenset(["uh", "um", "er", "erm", "mm", "hmm"])


def ngrams(text: str, common: Collection[str]) -> set[str]:
    """Runs of one to three words. A word that isn't `common` is a blank, so that they say nothing of the topic."""
    spoken = _WORD.findall(text.lower().replace("’", "'").replace(" '", "'"))
    words = ["^", *(word if word in common else "_" for word in spoken if word not in _FILLERS), "$"]
    pairs = list(map(" ".join, pairwise(words)))
    return {*words[1:-1], *pairs, *map(" ".join, zip(pairs, words[2:], strict=False))}


def ngram_places(texts: Sequence[str], common: Collection[str], known: dict[str, int]) -> tuple[Table, Table, Table]:
    """A sparse matrix with a row of unit length for each text: the rows, the columns and the values."""
    found = [[known[gram] for gram in ngrams(text, common) if gram in known] for text in texts]
    sizes = np.array(list(map(len, found)), np.int64)
    rows = np.repeat(np.arange(len(found)), sizes)
    return rows, np.array([column for row in found for column in row], np.int64), 1 / np.sqrt(sizes[rows] + 4)


def nearby(values: Table, before: int, after: int) -> Table:
    """For each row, the mean of the rows from `before` above it to `after` below. A negative reach leaves it out."""
    totals = np.concatenate([np.zeros_like(values[:1]), np.cumsum(values, axis=0)])
    places = np.arange(len(values))
    first, stop = np.clip(places - before, 0, len(values)), np.clip(places + after + 1, 0, len(values))
    means: Table = (totals[stop] - totals[first]) / (before + after + 1)
    return means


def context(timeline: Timeline, acts: Table) -> Table:
    """A row for each sentence. `acts` has a column for each thing that a sentence may do, with its chance."""
    own = np.column_stack([*_content(timeline), *_turns(timeline)])
    shared = np.column_stack([acts, own[:, :2]])
    around = (nearby(shared, *reach) for reach in ((2, -1), (-1, 2), (8, 8)))
    return np.column_stack([own, acts, np.log(acts + 0.01), acts * own[:, 1:2], *around])


def profile(timeline: Timeline, acts: Table) -> Table:
    """What tells a meeting from a lecture or a podcast: how often each act comes up, and whether one person talks."""
    shared, rates = is_conversation(timeline), np.log(np.square(acts).mean(axis=0) + 0.001)
    # With no speakers' labels, a conversation still shows in its short replies and its questions.
    replies, asks = (
        np.mean(timeline.words <= 3),
        np.mean([said.text.endswith(_QUESTION_MARKS) for said in timeline.sentences]),
    )
    turns = [np.log(replies + 0.02), np.log(asks + 0.02), 3 * (bool(timeline.labels) and not shared), shared]
    return np.array([*rates, *acts.max(axis=0), *turns, 1])


def is_conversation(timeline: Timeline) -> bool:
    return bool(np.bincount(timeline.speaker_ids + 1, timeline.words).max() <= 0.85 * timeline.offsets[-1])


def _content(timeline: Timeline) -> Iterator[Table]:
    count, words, vectors = len(timeline), timeline.words, timeline.vectors
    pairs = np.unique(timeline.postings.terms.astype(np.int64) << 24 | timeline.postings.sentences)
    holders = pairs & (1 << 24) - 1
    _, firsts, which, uses = np.unique(pairs >> 24, return_index=True, return_inverse=True, return_counts=True)
    terms = np.bincount(holders, minlength=count)
    yield np.log1p(words)
    yield np.log1p(terms)
    yield np.minimum(terms, 4)
    yield terms / np.maximum(words, 1)
    yield np.log1p(np.bincount(holders, np.log(uses)[which], count))
    yield np.log1p(np.bincount(holders, uses[which] == 1, count))
    yield np.log1p(np.bincount(holders[firsts], uses > 2, count))  # It brings up what is then talked about.
    yield np.array([any(map(str.isdigit, sentence.text)) for sentence in timeline.sentences])
    yield np.array([sentence.text.endswith(_QUESTION_MARKS) for sentence in timeline.sentences])
    weighted = vectors * np.minimum(words, 30)[:, None].astype(np.float32)
    yield vectors @ unit(weighted.sum(axis=0))
    for reach in ((6, -1), (-1, 6), (25, 25)):
        yield np.einsum("ij,ij->i", vectors, unit(nearby(weighted, *reach)))


def _turns(timeline: Timeline) -> Iterator[Table]:
    speakers, offsets = timeline.speaker_ids + 1, timeline.offsets
    opens = np.diff(speakers, prepend=-1) != 0
    turn, starts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    edges = offsets[[*starts, len(timeline)]]
    place = offsets[:-1] / max(offsets[-1], 1)
    yield np.minimum(np.log1p(offsets[:-1] - edges[turn]), 5)
    yield np.minimum(np.log1p(edges[turn + 1] - offsets[1:]), 5)
    # Whoever chairs a meeting takes the most turns, and speaks in every part of it.
    yield np.minimum(np.bincount(speakers[starts])[speakers] / len(starts), 0.5)
    yield np.bincount(np.unique(speakers * 10 + (place * 10).astype(np.int64)) // 10)[speakers] / 10
    yield place
    yield np.exp(-place * 20)
    yield np.exp((place - 1) * 10)
