"""Measure how reliable the votes are, and write speakers/weights.json.

python -m benchmarks.speakers_fit DATA
"""

import json
import sys
from collections import Counter
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from benchmarks.speakers_data import (
    UNKNOWN,
    Conversation,
    as_captions,
    calls,
    is_right,
    main_set,
    misheard,
    with_attendees,
)
from talktree.speakers.decision import Weights, freedom, odds_of
from talktree.speakers.naming import poll_of
from talktree.speakers.tagger import Tagger
from talktree.speakers.tally import Room, claims_of, weigh
from talktree.speakers.voting import Vote

# Where the fit starts, and what it is drawn back to. This decides the cues that the data hardly has.
PRIOR = Weights(
    votes={
        "self": -0.5, "self: own_name": 3.5, "self: i_am": 2.5, "self: this_is": 1.2, "self: signature": -1.0,
        "own greets": 1.0, "own ends": 0.7, "own asks": -3.0, "own of another": -2.5, "self: listed": -2.0,
        "self: first words": 0.7,
        "next": -1.5, "next: handover": 2.5, "next: request": 2.0, "next: alone": 2.0, "next: introduction": 1.5,
        "next: this_is": -1.0, "next: own greets": -1.5, "previous: this_is": -1.0, "previous: own greets": -1.5,
        "previous": -1.5, "previous: thanks": 2.5, "previous: greeting": 2.0, "previous: address": 1.5,
        "absent": -2.0, "look:word": -1.5, "look:proper": -1.0, "look:rare uncased": -1.0, "look:proper uncased": -2.0,
    },
    claims={"best vote": 1.0, "addresses the name": -2.0, "only talked about": -1.0, "an attendee": 1.0},
)  # fmt: skip
FORMS = 4
PULL = Weights(votes=2.0, claims=1.0)


class Case(NamedTuple):
    talk: Conversation
    votes: list[Vote]
    room: Room


def case_of(talk: Conversation, tagger: Tagger | None) -> Case:
    tagger = tagger if talk.language == "en" else None
    if tagger:
        tagger.read(sentence.text for sentence in talk.sentences)
    poll = poll_of(talk.sentences, talk.language, talk.attendees, tagger=tagger)
    return Case(talk, poll.votes(), poll.room)


def fitting_talks(data: Path) -> list[Conversation]:
    return [*main_set(data), *calls(data, for_tagger=False)]


def forms_of(talks: list[Conversation], tagger: Tagger | None) -> dict[str, list[Case]]:
    forms = {
        "as written": talks,
        "as captions": [as_captions(talk) for talk in talks],
        "misheard": [misheard(talk) for talk in talks],
        "with attendees": [with_attendees(talk, talks) for talk in talks],
    }
    return {form: [case_of(talk, tagger) for talk in each] for form, each in forms.items()}


def fit(cases: list[Case]) -> Weights:
    """Each talk comes in several forms, which share its weight."""
    votes = _fit_votes(cases)
    return Weights(votes, _fit_claims(cases, votes))


def _fit_votes(cases):
    rows, right, shares = [], [], []
    for talk, cast, _ in cases:
        votes = [vote for vote in cast if talk.truth[vote.label] != UNKNOWN]
        # A name that one talk repeats a hundred times is not a hundred lessons.
        pairs = [(vote.label, vote.use.spot.name) for vote in votes]
        repeats = Counter(pairs)
        rows += [vote.signs() for vote in votes]
        right += [is_right(name, talk.truth[label]) for label, name in pairs]
        shares += [repeats[pair] ** -0.5 / FORMS for pair in pairs]
    right, shares = np.array(right), np.array(shares)

    def loss(scores):
        return shares @ (np.logaddexp(0, scores) - right * scores), shares * (special.expit(scores) - right)

    return _minimise(rows, loss, PRIOR.votes, PULL.votes)


def _fit_claims(cases, vote_weights):
    """A speaker chooses among their claims and "none of these", with the other speakers' choices held fixed."""
    tallies = [claims_of(weigh(case.votes, vote_weights), case.room) for case in cases]
    claims = [(n, claim) for n, tally in enumerate(tallies) for claim in tally]
    scored = np.array([cases[n].talk.truth[claim.label] != UNKNOWN for n, claim in claims])
    claims = list(compress(claims, scored))
    right = np.array([is_right(claim.name, cases[n].talk.truth[claim.label]) for n, claim in claims])
    _, speaker = np.unique([f"{n} {claim.label}" for n, claim in claims], return_inverse=True)
    nameless = np.bincount(speaker, right) == 0
    weights = PRIOR.claims
    for _ in range(3):
        offsets = np.log([free for tally in tallies for free in freedom(tally, odds_of(tally, weights), ())])[scored]

        def loss(scores, offsets=offsets):
            odds = np.exp(np.clip(scores + offsets, -30, 30))
            every, good = 1 + np.bincount(speaker, odds), nameless + np.bincount(speaker, odds * right)
            return np.log(every / good).sum() / FORMS, odds * (1 / every[speaker] - right / good[speaker]) / FORMS

        weights = _minimise([claim.signs for _, claim in claims], loss, PRIOR.claims, PULL.claims)
    return weights


def _minimise(rows, loss, prior, pull):
    names = sorted({name for row in rows for name in row} | set(prior))
    column = {name: at for at, name in enumerate(names)}
    values, *places = zip(
        *((v, at, column[name]) for at, row in enumerate(rows) for name, v in row.items()), strict=True
    )
    matrix = sparse.csr_array((values, places), shape=(len(rows), len(names)))
    start = np.array([prior.get(name, 0.0) for name in names])

    def objective(weights):
        value, slopes = loss(matrix @ weights)
        return value + pull * ((weights - start) ** 2).sum() / 2, matrix.T @ slopes + pull * (weights - start)

    best = optimize.minimize(objective, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, best, strict=True)}


if __name__ == "__main__":
    talks, fitted = fitting_talks(Path(sys.argv[1])), {}
    for name, tagger in (("tagged", Tagger()), ("untagged", None)):
        fitted[name] = fit([case for cases in forms_of(talks, tagger).values() for case in cases])._asdict()
    (Path(__file__).parents[1] / "talktree/speakers/weights.json").write_text(json.dumps(fitted, indent=1) + "\n")
