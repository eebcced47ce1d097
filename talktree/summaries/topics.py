"""Rank the phrases of a span by how well each names what the span is about."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from talktree.summaries import tables
from talktree.summaries.reading import Reading
from talktree.summaries.tables import Table, occurrences
from talktree.transcript.timeline import Span, Timeline

WEIGHTS = Path(__file__).with_name("topics.json")


class Topic(NamedTuple):
    phrase: int
    text: str
    terms: frozenset[int]
    score: float
    times: int


@cache
def _weights() -> Mapping[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return weights


def topics(timeline: Timeline, reading: Reading, span: Span) -> Iterator[Topic]:
    """The phrases of `span`, best first."""
    ids, counts, signals = signals_of(timeline, reading, span)
    scores = np.array([_weights()[name] for name in signals]) @ np.array(list(signals.values()))
    # The fit sees meaning alone. A long phrase that is said once is often misparsed, and so reads badly.
    doubtful = signals["once"] * (signals["three words"] * 0.4 + (reading.phrases["form"][ids] >= tables.LINKED) * 0.4)
    return ranked(reading, ids, counts, scores - doubtful - 2 * (signals["chatter"] == 1))


def keywords(reading: Reading, span: Span) -> tuple[Table, Table, Table]:
    """The phrases that `span` dwells on outside its small talk: their ids, counts and scores. Place plays no part."""
    said = reading.said_in(span)
    ids, counts = np.unique(said["phrase"][~reading.sentences["chatter"][said["sentence"]]], return_counts=True)
    found = reading.phrases[ids]
    sizes, rarity = (found["terms"] > 0).sum(axis=1), found["rarity"].astype(np.float64)
    uses = np.log1p(found["term_counts"].astype(np.float64)).sum(axis=1) / np.maximum(sizes, 1)
    scores = np.log(counts) + 0.3 * uses + 2.2 * rarity.max(axis=1) + 1.2 * (sizes > 1) - 1.0 * (found["count"] == 1)
    kept = (found["form"] <= tables.LINKED) & (sizes > 0)
    return ids[kept], counts[kept], scores[kept]


def ranked(reading: Reading, ids: Table, counts: Table, scores: Table) -> Iterator[Topic]:
    for at in np.argsort(-scores, kind="stable").tolist():
        terms = frozenset(reading.phrases["terms"][ids[at]].tolist()) - {0}
        yield Topic(int(ids[at]), reading.texts[ids[at]], terms, float(scores[at]), int(counts[at]))


def distinct(ranked: Iterable[Topic], taken: Iterable[Topic] = ()) -> Iterator[Topic]:
    """Those that share no word with a better one, nor with any of `taken`."""
    used = {term for topic in taken for term in topic.terms}
    for topic in ranked:
        if used.isdisjoint(topic.terms):
            used |= topic.terms
            yield topic


def signals_of(timeline: Timeline, reading: Reading, span: Span) -> tuple[Table, Table, dict[str, Table]]:
    """The phrases of `span`, how often it has each, and what speaks for each."""
    said = reading.said_in(span)
    ids, firsts, which, counts = np.unique(said["phrase"], return_index=True, return_inverse=True, return_counts=True)
    found, places = reading.phrases[ids], said["sentence"]
    sentences = reading.sentences[places]
    central = (timeline.vectors[span.first : span.stop] @ timeline.vector(span))[places - span.first]
    delay = timeline.offsets[places] - timeline.offsets[span.first]

    def total(values: Table) -> Table:
        return np.bincount(which, values, len(ids))

    uses = {
        "repeats": np.log(counts),
        "own": counts / (found["count"] + 1.0),
        "once": found["count"] == 1,
        "single": counts == 1,
        "central": total(central) / counts,
        "announced": np.minimum(total(said["announced"]), 1),
        "announced early": np.minimum(total(said["announced"] * np.exp(-delay / 100)), 1),
        "asked early": np.minimum(total(sentences["asks"] * np.exp(-delay / 100)), 1),
        "first words": np.exp(-delay[firsts] / 25),
        "early": np.exp(-delay[firsts] / 150),
        "place": delay[firsts] / timeline.size(span),
        "defined": total(said["defined"]) > 0,
        "part": total(said["whole"]) == 0,
        "chatter": total(sentences["chatter"]) / counts,
    }
    return ids, counts, uses | _of_words(timeline, found, span) | _of_form(found)


def _of_words(timeline: Timeline, found: Table, span: Span) -> dict[str, Table]:
    """How much each phrase's words are used here, in any form, against the rest of the recording."""
    first, stop = np.searchsorted(timeline.postings.sentences, np.array(span, np.uint32))
    used = found["terms"] > 0
    sizes = np.maximum(used.sum(axis=1), 1)
    here = occurrences(found["terms"], timeline.postings.terms[first:stop])
    elsewhere = np.maximum(found["term_counts"] - here, 0)
    expected = elsewhere * (stop - first) / (len(timeline.postings.terms) - (stop - first) + 200)
    rarity = found["rarity"].astype(np.float64)
    measures = {"used": np.log1p(here), "special": np.log((here + 1) / (expected + 1)), "rare": rarity}
    measures["used and rare"] = measures["used"] * rarity
    measures["used and special"] = measures["used"] * np.clip(measures["special"], -1, 2)
    measures["new"] = np.exp(-occurrences(found["terms"], timeline.postings.terms[max(0, first - 150) : first]) / 1.5)
    signals = {}
    for name, values in measures.items():
        signals[name] = (values * used).sum(axis=1) / sizes
        signals[f"least {name}"] = np.where(used, values, values[:, :1]).min(axis=1)
    return signals | {"two words": sizes > 1, "three words": sizes > 2, "four words": sizes > 3}


def _of_form(found: Table) -> dict[str, Table]:
    forms = {
        "described": tables.DESCRIBED,
        "linked": tables.LINKED,
        "joined": tables.JOINED,
        "paired": tables.PAIRED,
        "activity": tables.ACTIVITY,
    }
    traits = {name: found[name] for name in ("proper", "vague", "plural", "abstract")}
    return traits | {name: found["form"] == form for name, form in forms.items()}
