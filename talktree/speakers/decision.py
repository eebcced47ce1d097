"""Decide all speakers together: each has at most one name, and a name seldom has two speakers."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from talktree.speakers.people import can_be, respell, same_word
from talktree.speakers.spelling import name_words
from talktree.speakers.tally import Claim, Room, claims_of, weigh
from talktree.speakers.voting import Vote

NAMED = 0.85
SUGGESTED = 0.25
_DOUBTED = 0.6
_SHARED = 0.06
"""How the odds fall if another speaker has the name. They aren't nil: namesakes meet, and voices get split in two."""
_ROUNDS = 12
_MOST_EVIDENCE = 5
_MOST_RIVALS = 8


class Weights(NamedTuple):
    """Log-odds: for the traits of a single vote, and for the signs of a claim."""

    votes: Mapping[str, float]
    claims: Mapping[str, float]


class Naming(NamedTuple):
    name: str | None
    suggestion: str | None
    """The best guess, where it is too doubtful to be the name."""
    confidence: float
    evidence: tuple[int, ...]
    """The numbers of the sentences that voted for it, the strongest first."""


@cache
def fitted_weights(tagged: bool) -> Weights:
    """For names that the tagger found, or for those that dictionaries did."""
    both = json.loads(files("talktree.speakers").joinpath("weights.json").read_bytes())
    return Weights(**both["tagged" if tagged else "untagged"])


def decide(votes: Sequence[Vote], room: Room, known: Sequence[str], weights: Weights) -> dict[str, Naming]:
    """A verdict for each speaker whom the votes give a likely name."""
    claims = claims_of(weigh(votes, weights.votes), room)
    odds = odds_of(claims, weights.claims)
    chances = _chances(claims, [a * b for a, b in zip(odds, freedom(claims, odds, room.taken), strict=True)])
    verdicts: dict[str, Naming] = {}
    for chance, claim in sorted(zip(chances, claims, strict=True), key=lambda pair: -pair[0]):
        if chance >= SUGGESTED and claim.label not in verdicts:
            name, lines = respell(claim.name, room.attendees, known), _evidence(claim)
            chance = min(chance, _DOUBTED) if _is_doubted(claim) else chance
            sure = chance >= NAMED
            verdicts[claim.label] = Naming(name if sure else None, None if sure else name, chance, lines)
    return verdicts


def _is_doubted(claim: Claim) -> bool:
    """Whether the name is only talked about, or the speaker calls someone else by it as often as they are called so."""
    votes = [each.vote for each in claim.votes]
    pointed = {vote.lines[0] for vote in votes if vote.use.cue not in ("about", "plain") or vote.boost > 0}
    return math.log1p(len(pointed)) <= claim.signs["addresses the name"] and not any(v.kind == "self" for v in votes)


def odds_of(claims: Sequence[Claim], weights: Mapping[str, float]) -> list[float]:
    scores = (sum(weights.get(sign, 0.0) * value for sign, value in claim.signs.items()) for claim in claims)
    return [math.exp(min(score, 12.0)) for score in scores]


def freedom(claims: Sequence[Claim], odds: Sequence[float], taken: Sequence[str]) -> list[float]:
    """For each claim, how far the other speakers leave its name free. This is belief propagation for a matching."""
    strongest: dict[str, list[int]] = {}
    for at in sorted(range(len(claims)), key=lambda at: -odds[at]):
        strongest.setdefault(claims[at].key, []).append(at)
    rivals = [
        [at for at in strongest[claim.key][:_MOST_RIVALS] if claims[at] is not claim and _clash(claim, claims[at])]
        for claim in claims
    ]
    owned = [_SHARED**2 if any(can_be(claim.name, name) for name in taken) else 1.0 for claim in claims]
    free = owned
    for _ in range(_ROUNDS):
        totals = _totals(claims, [a * b for a, b in zip(odds, free, strict=True)])
        pulls = [odds[at] / max(totals[claim.label] - odds[at] * free[at], 1.0) for at, claim in enumerate(claims)]
        left = (_SHARED + (1 - _SHARED) / (1 + sum(pulls[at] for at in others)) for others in rivals)
        free = [own * share for own, share in zip(owned, left, strict=True)]
    return free


def _clash(one: Claim, other: Claim) -> bool:
    """Ana Ruiz and Ana Silva can both be there, and so can Steve and Steven."""
    words, others = name_words(one.name), name_words(other.name)
    if len(words) > 1 and len(others) > 1:
        return can_be(one.name, other.name)
    return any(same_word(word, each) for word in words for each in others)


def _totals(claims: Sequence[Claim], odds: Sequence[float]) -> dict[str, float]:
    """For each speaker, the odds of all their claims, and 1 for having none of these names."""
    totals: dict[str, float] = {}
    for claim, each in zip(claims, odds, strict=True):
        totals[claim.label] = totals.get(claim.label, 1.0) + each
    return totals


def _chances(claims: Sequence[Claim], odds: Sequence[float]) -> list[float]:
    totals = _totals(claims, odds)
    return [each / totals[claim.label] for claim, each in zip(claims, odds, strict=True)]


def _evidence(claim: Claim) -> tuple[int, ...]:
    strong = [each.vote for each in claim.votes if each.reliability >= claim.votes[0].reliability / 3]
    lines = (line for vote in sorted(strong, key=lambda vote: vote.kind == "together") for line in vote.lines)
    return tuple(dict.fromkeys(lines))[:_MOST_EVIDENCE]
