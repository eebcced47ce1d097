"""From the wording of a question to a tool call and its scope."""

from dataclasses import replace
from typing import NamedTuple

from talktree.agent.rules.follow_ups import FOLLOW_UPS, completed
from talktree.agent.rules.foreign import FOREIGN
from talktree.agent.rules.overviews import OVERVIEWS
from talktree.agent.rules.people import PEOPLE
from talktree.agent.rules.phrases import DEEPER, IT, SUMMARISE, pattern
from talktree.agent.rules.qualifiers import Where, part_in, recordings_in
from talktree.agent.rules.searches import SEARCHES
from talktree.retrieval.query import parse
from talktree.tools.catalog import Call, call
from talktree.tools.workspace import Workspace

_POLITE = (
    r"^(?:(?:please|ok(?:ay)?|now|so|great|thanks|thank you|hi|hey|(?:can|could|would|will) you|let's|just"
    rf"|i (?:missed|couldn't (?:make|attend|join)|wasn't (?:at|in|on)) (?:yesterday's \w+|{IT})(?=[,.!]))[ ,.!]+)+"
    r"(?=\S)|[ ,]+(?:please|thanks)$"
)
# What is left of a question that asks for a chapter or a stretch of time and no more.
_SHOW_IT = (
    rf"(?:{SUMMARISE}|{DEEPER}|explain|read|play|open|show(?: me)?|take me|go|jump|skip|tell me"
    r"|and|(?:and )?(?:what|how)|what(?:'s| is| was)?(?: (?:being )?(?:happen\w*|said|discussed|going on|about))?"
    r"|what (?:do|did|are|were) (?:they|we) (?:say|discuss|talk)\w*(?: about)?)?"
)
_LISTINGS = ("chapters", "summary", "speakers", "outcomes", "locate", "details", "guide")
_MARKS = " ?？¿!！.。"


class Plan(NamedTuple):
    call: Call
    where: Where
    plain: bool
    """Whether it asks in English for just what the tool lists, so that a model has nothing to add."""


def plan_of(question: str, workspace: Workspace) -> Plan:
    text = pattern(_POLITE).sub("", " ".join(question.replace("’", "'").split()).strip(_MARKS))
    text, where = recordings_in(text, workspace)
    rest, part = part_in(text, where, workspace)
    if (part.chapter or part.timed) and pattern(_SHOW_IT).fullmatch(rest):
        return (
            Plan(call("chapters", chapter=part.chapter), where, True)
            if part.chapter
            else Plan(call("read"), part, False)
        )
    found = _read(rest, workspace)
    if part.timed and not (found or parse(rest).broad):  # "Is the launch at 10:30?" is not about that moment.
        found, rest, part = _read(text, workspace), text, where
    if found and found.tool == "chapters" and part.chapter:
        found, part = call("chapters", **found.arguments | {"chapter": part.chapter}), replace(part, chapter=None)
    if found and found.tool != "search":
        return Plan(found, part, found.tool in _LISTINGS)
    found = found or FOREIGN.read(rest, workspace) or call("search", query=rest or question)
    if found.tool == "search":
        found.arguments["query"] = completed(found.arguments["query"], workspace)
    return Plan(found, part, False)


def _read(text: str, workspace: Workspace) -> Call | None:
    calls = (intents.read(text, workspace) for intents in (OVERVIEWS, FOLLOW_UPS, SEARCHES, PEOPLE))
    return next(filter(None, calls), None)
