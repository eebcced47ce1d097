"""The voter that asks a chat model, with one prompt for each kind of vote.

Each call hides a few excerpts with known answers among the real ones, and its votes count only if those are right.
So a weak model changes nothing.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from pydantic import BaseModel

from talktree.prompts import render
from talktree.speakers.ballots import Ballot, ballots_of, batched
from talktree.speakers.people import can_be
from talktree.speakers.transitions import KINDS, Excerpt, Kind
from talktree.speakers.voting import Reader, Vote, vote_for, votes_of

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel

# In log-odds. They are set so that a model's word alone makes a suggestion, and needs support to make a name.
_FOR, _AGAINST = 2.0, -1.0
_MOST_BALLOTS = 24
_ENTRY_TOKENS = 24
_REPLY_TOKENS = 30 * _ENTRY_TOKENS
_TRIAL_CALLS = 2
"""A model that gets no call right among so many is asked no more."""

Choices = dict[Excerpt, tuple[Ballot, str | None]]


class _Name(BaseModel):
    excerpt: int
    name: str | None


class _Names(BaseModel):
    names: list[_Name]


def model_votes(excerpts: Sequence[Excerpt], reader: Reader, model: "ChatModel") -> list[Vote]:
    """The votes of the voter with no model, each strengthened or weakened by the model's, and the model's own."""
    batches = _batches(excerpts, reader, model)
    replies = model.map(lambda batch: _ask(batch, model), batches[:_TRIAL_CALLS])
    if any(replies):
        replies += model.map(lambda batch: _ask(batch, model), batches[_TRIAL_CALLS:])
    choices = {excerpt: choice for reply in replies for excerpt, choice in reply.items()}
    return [vote for excerpt in excerpts for vote in _joined(excerpt, reader, choices)]


def cost(excerpts: Sequence[Excerpt], reader: Reader, model: "ChatModel") -> tuple[int, int]:
    """The calls and prompt tokens of a model that is asked everything."""
    prompts = [_prompt(batch)[0] for batch in _batches(excerpts, reader, model)]
    return len(prompts), sum(map(model.budget.count, prompts))


@cache
def controls(kind: Kind) -> dict[str, str | None]:
    """Excerpts with their right answers. In the file, each follows a line with its kind and its answer."""
    blocks = (block.strip().partition("\n") for block in render("speaker_controls").split("# ")[1:])
    return {text: head.partition(": ")[2] or None for head, _, text in blocks if head.partition(":")[0] == kind}


def _batches(excerpts: Sequence[Excerpt], reader: Reader, model: "ChatModel") -> list[list[Ballot]]:
    ballots, batches = list(ballots_of(excerpts, reader)), []
    for kind in KINDS:
        own = [ballot for ballot in ballots if ballot.excerpt.kind == kind]
        room = model.budget.room(render(f"speaker_{kind}", excerpts=list(controls(kind))), _REPLY_TOKENS)
        batches += batched(own, (model.budget.count(b.text) + _ENTRY_TOKENS for b in own), room, _MOST_BALLOTS)
    return batches


def _prompt(batch: Sequence[Ballot]) -> tuple[str, list[str]]:
    """The prompt, and its excerpts in order, with the controls spread among them."""
    kind, texts = batch[0].excerpt.kind, list(dict.fromkeys(ballot.text for ballot in batch))
    known, count = controls(kind), len(texts)
    for number, control in enumerate(known):
        texts.insert(number + count * (number + 1) // len(known), control)
    return render(f"speaker_{kind}", excerpts=texts), texts


def _ask(batch: Sequence[Ballot], model: "ChatModel") -> Choices:
    prompt, texts = _prompt(batch)
    reply = model.ask(prompt, _Names, _REPLY_TOKENS)
    numbered = {entry.excerpt: entry.name or None for entry in reply.names} if reply else {}
    given = {text: numbered[number] for number, text in enumerate(texts, 1) if number in numbered}
    for text, right in controls(batch[0].excerpt.kind).items():
        name = given.get(text)
        if not (can_be(name, right) if name and right else name == right):
            return {}
    return {ballot.excerpt: (ballot, given[ballot.text]) for ballot in batch if ballot.text in given}


def _joined(excerpt: Excerpt, reader: Reader, choices: Choices) -> Iterator[Vote]:
    votes = list(votes_of(excerpt, reader))
    if excerpt not in choices:
        yield from votes
        return
    ballot, name = choices[excerpt]
    chosen = [said for said in ballot.names if name and can_be(said.use.spot.name, name)]
    if chosen and not any(can_be(vote.use.spot.name, name or "") for vote in votes):
        votes.append(vote_for(excerpt, chosen[0], []))
    seen = {said.line for said in ballot.names}
    for vote in votes:
        backed = bool(chosen) and can_be(vote.use.spot.name, name or "")
        yield vote._replace(boost=_FOR if backed else _AGAINST * bool(seen.intersection(vote.lines)))
