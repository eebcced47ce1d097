"""What passes between the steps of the graph."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from talktree.agent.rules.plan import Plan
from talktree.results import Answer
from talktree.tools.catalog import Call
from talktree.tools.evidence import Evidence, Note, Place


class Result(NamedTuple):
    call: Call
    evidence: Evidence
    failed: bool = False
    """Whether the call couldn't be made, as for an unknown speaker. The evidence then says why."""


class Draft(NamedTuple):
    """An answer before its citations are numbered."""

    notes: Sequence[Note]
    found: bool
    basis: str
    sources: Sequence[Place] | None = None
    """The transcript in which to look for quotes for a model's answer."""
    unsupported: Sequence[str] = ()
    unless_quoted: "Draft | None" = None
    """What stands in its place if no quote bears it out, because the search found no answer either."""


class State(TypedDict, total=False):
    question: str
    plan: Plan
    """What the wording of the question asks for."""
    calls: list[Call]
    """To be made next."""
    rounds: int
    results: list[Result]
    draft: Draft
    answer: Answer
