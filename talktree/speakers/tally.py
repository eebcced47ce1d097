"""Count the votes: everything that speaks for and against each pairing of a speaker and a name."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean as mean
from typing import NamedTuple

from talktree.speakers.cues import ADDRESSING, OWN, Use
from talktree.speakers.people import People, can_be, same_word
from talktree.speakers.spelling import name_words
from talktree.speakers.transitions import KINDS
from talktree.speakers.voting import Vote, bounded

_FAINT, _SURE = 0.03, 0.7
_LONG_TALK = 30
"""In fewer turns than this, it means little that a name comes only once."""


class Weighed(NamedTuple):
    vote: Vote
    reliability: float


class Claim(NamedTuple):
    """That the speaker `label` is called `name`."""

    label: str
    key: str
    name: str
    votes: list[Weighed]
    """The most reliable first."""
    signs: dict[str, float]


class Room(NamedTuple):
    """What is known of a recording beside the votes."""

    spoken: Mapping[str, Sequence[Use]]
    """The names that each speaker says. Every speaker is here, whether named or not."""
    taken: Sequence[str]
    """The labels that are names already."""
    attendees: Sequence[str]
    turns: Mapping[str, int]
    """How many turns each speaker takes."""


def weigh(votes: Iterable[Vote], weights: Mapping[str, float]) -> list[Weighed]:
    odds = ((v, v.boost + sum(weights.get(sign, 0.0) * value for sign, value in v.signs().items())) for v in votes)
    return [Weighed(vote, 1 / (1 + math.exp(-score))) for vote, score in odds]


def claims_of(weighed: Sequence[Weighed], room: Room) -> list[Claim]:
    people = People(use for uses in room.spoken.values() for use in uses)
    ballots: dict[tuple[str, str], dict[object, Weighed]] = {}
    for each in sorted(weighed, key=lambda each: -each.reliability):
        if each.reliability > _FAINT:
            ballot = ballots.setdefault((each.vote.label, people.key(each.vote.use.spot)), {})
            ballot.setdefault((each.vote.kind, each.vote.lines[0]), each)
    support: dict[str, float] = {}
    # One who has given their own name is no rival for another.
    own = {
        label: key
        for (label, key), ballot in ballots.items()
        if any(each.vote.kind == "self" and each.reliability > _SURE for each in ballot.values())
    }
    for (label, key), ballot in ballots.items():
        share = sum(each.reliability for each in ballot.values()) if own.get(label, key) == key else 0.0
        support[key] = support.get(key, 0.0) + share
    says: dict[tuple[str, str], list[Use]] = {}
    for label, uses in room.spoken.items():
        for use in uses:
            says.setdefault((label, people.key(use.spot)), []).append(use)
    usage = {key: _usage(people.uses.get(key, ()), sum(room.turns.values())) for key in support}
    callers: dict[str, dict[str, int]] = {}
    for (label, key), uses in says.items():
        if count := sum(use.cue in ADDRESSING or use.cue == "introduction" for use in uses):
            callers.setdefault(key, {})[label] = count
    claims = []
    for (label, key), ballot in ballots.items():
        votes = list(ballot.values())
        name = people.fullest(key, [(each.vote.use.spot, each.reliability) for each in votes])
        signs = _support(votes, support[key]) | _own_words(name, says.get((label, key), ())) | usage[key]
        signs |= _company(name, room) | _elimination(label, callers.get(key, {}), room.turns)
        claims.append(Claim(label, key, name, votes, signs))
    return claims


def _support(votes: Sequence[Weighed], total: float) -> dict[str, float]:
    best = min(votes[0].reliability, 0.99)
    sums = dict.fromkeys(KINDS, 0.0)
    for vote, reliability in votes:
        sums[vote.kind] += reliability
    return {
        "any": 1.0,
        "best vote": math.log(best / (1 - best)),
        "share of the name's votes": sum(sums.values()) / max(total, sum(sums.values())),
        "second vote": votes[1].reliability if len(votes) > 1 else 0.0,
        "before and after": math.sqrt(min(sums["next"], sums["previous"], 1.0)),
        **{f"{kind} votes": math.log1p(sums[kind]) for kind in KINDS},
    }


def _own_words(name: str, uses: Sequence[Use]) -> dict[str, float]:
    """People seldom say their own name, except to introduce themselves."""
    words = name_words(name)
    cues = [use.cue for use in uses if any(same_word(name_words(use.spot.name)[0], word) for word in words)]
    addresses = sum(cue in ADDRESSING or cue == "introduction" for cue in cues)
    return {
        "addresses the name": math.log1p(addresses),
        "speaks of the name": math.log1p(sum(cue not in OWN for cue in cues) - addresses),
    }


def _elimination(label: str, callers: Mapping[str, int], turns: Mapping[str, int]) -> dict[str, float]:
    """Those who call someone by a name don't bear it. In a small group, that may leave one speaker."""
    left = sum(turns.values()) - sum(turns[caller] for caller in callers)
    share = turns[label] / left if callers and label not in callers else 0.0
    return {
        "left by elimination": share**2,
        "left by elimination, often": share**2 * math.log(max(sum(callers.values()), 1)),
        "callers": math.log(max(len(callers.keys() - {label}), 1)),
    }


def _usage(uses: Sequence[Use], turns: int) -> dict[str, float]:
    """How the whole recording uses a name. One that is never addressed is an absent person's, or a product's."""
    cues = Counter(use.cue for use in uses)
    direct = sum(count for cue, count in cues.items() if cue in ADDRESSING | OWN or cue == "introduction")
    personal = any(use.spot.look in ("given", "either") or use.spot.title for use in uses)
    once = (len(uses) == 1) * min(turns / _LONG_TALK, 1.0)
    return {
        "only talked about": float(not direct),
        "unfamiliar and talked about": 0.0 if personal else math.log1p((len(uses) - direct) / (direct + 1)),
        "unfamiliar": float(not personal),
        "said once": once,
        "unfamiliar and said once": once * (not personal),
        "tagged as a person": mean([bounded(use.spot.tag.person) for use in uses if use.spot.tag] or [0.0]),
    }


def _company(name: str, room: Room) -> dict[str, float]:
    expected = any(can_be(name, attendee) for attendee in room.attendees)
    return {
        "speakers": math.log(min(len(room.spoken), 12) / 4),
        "an attendee": float(expected),
        "not an attendee": float(bool(room.attendees) and not expected),
    }
