"""Parse the words of a question that say where to look: recordings, dates, a chapter or a stretch of time."""

import datetime
import re
from collections.abc import Callable
from typing import Any

from talktree.agent.router.dates import dates_in
from talktree.agent.router.patterns import NUMBER, ORDINAL, RECORDING, number, pattern, replaced
from talktree.library.scoping import in_collection
from talktree.tools.chapters import chapter_called
from talktree.tools.phrasing import by_date
from talktree.tools.workspace import Workspace
from talktree.transcript.clock import clock, seconds_of

Arguments = dict[str, Any]
_TIME = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?! ?[ap]\.?m\b)"
_TO = r" ?(?:to|and|until|through|[-–—]) ?"
_IN = r"(?:in|of|from|for|during|at|across|within|on)"
_CHAPTER = r"(?:chapter|section|kapitel|capítulo|chapitre)"
_BEFORE, _AFTER = 10, 45
_OPENING = 120


def recordings_in(text: str, workspace: Workspace) -> tuple[str, Arguments]:
    """`text` without the words that choose recordings, and the tool arguments that they make."""
    rest, dates = dates_in(text, datetime.date.today())
    chosen: Arguments = {}
    if len(workspace.entries) > 1:
        text, ids = _named(rest, workspace)
        chosen = {**dates, "recording": ids} if ids else {**dates}
    everything = (
        rf" {_IN} (?:(?:all|any|each) (?:of )?)?(?:(?:the|these|my|our|several) )?(?:{NUMBER} )?"
        rf"(?:{RECORDING}s|library)$"
    )
    return pattern(everything).sub("", text), chosen


def _named(text: str, workspace: Workspace) -> tuple[str, list[str] | None]:
    """A choice that follows no preposition is the object of the request, so "it" takes its place."""
    lead = rf"(?P<lead>\b{_IN} )?"
    newest = rf"{lead}\b(?:the|our|my) (?P<end>last|latest|most recent|past|first) (?:(?P<count>{NUMBER}|few) )?"
    if match := pattern(rf"{newest}{RECORDING}s?\b").search(text):
        dated = by_date([entry for entry in workspace.entries if entry.date] or workspace.entries)
        ordered = dated if match["end"].lower() == "first" else dated[::-1]
        count = 3 if match["count"] == "few" else number(match["count"] or "1")
        return replaced(text, match, "" if match["lead"] else "it"), [entry.id for entry in ordered[:count]]
    words = rf"(?:(?!(?:{_IN}|the) )\S+ )"
    forms = (
        rf"{lead}(?:the )?[\"“](?P<name>.+?)(?:[\"”](?: {RECORDING})?|$)",
        rf"(?:(?P<lead>\b{_IN} (?:the |our |my )?)|\bthe )(?P<name>{words}{{0,5}}?\S+) (?:{RECORDING}|collection)s?\b",
        rf"(?:(?P<lead>\b(?:in|from|during|at) )|(?<=summari[sz]e ))(?:the )?(?P<name>{words}{{0,9}}\S+)$",
    )
    for form in forms:
        for match in pattern(form).finditer(text):
            name = match["name"].strip(",")
            if pattern(r"the|this|that|these|which|what|all|any|each|every|a|it|next|whole").fullmatch(name):
                continue
            entries = in_collection(workspace.entries, name) or workspace.matching(name)
            if form == forms[-1]:  # Nothing marks these words as a title, so they must be all of one.
                entries = [
                    e for e in entries if name.casefold() in (e.shown_title.casefold(), (e.collection or "").casefold())
                ]
            if entries:
                return replaced(text, match, "" if match["lead"] else "it"), [entry.id for entry in entries]
    return text, None


def chapter_in(text: str, workspace: Workspace) -> tuple[re.Match[str], Arguments] | None:
    """The words that name a chapter by its number, its place or its title, and the tool argument that they make."""
    if match := pattern(rf"\b{_CHAPTER} (?:number |#)?(\d+(?:\.\d+)+|{NUMBER})|第({NUMBER})章").search(text):
        given = match[1] or match[2]
        return match, {"chapter": given if "." in given else str(number(given))}
    if match := pattern(rf"\bthe ({ORDINAL}|last|final) {_CHAPTER}\b(?! of (?!the {RECORDING}))").search(text):
        return match, {"chapter": listed_chapter(match[1], workspace)}
    match = pattern(rf"(?<=\bin )the ((?:\S+ ){{1,6}}){_CHAPTER}\b").search(text)
    if match and len(workspace.entries) == 1 and (found := chapter_called(workspace, match[1])):
        return match, {"chapter": found}
    return None


def place_in_list(text: str, workspace: Workspace) -> str | None:
    """The chapter that "the third", "number 2" or "the next one" means."""
    if not (match := pattern(rf"\d+(?:\.\d+)+|\b(?:{ORDINAL}|last|final|next|(?!one\b){NUMBER})").search(text)):
        return None
    word, memory = match[0].lower(), workspace.memory
    parent, _, own = str(memory.arguments.get("chapter", "")).rpartition(".")
    if "." in word:
        return word
    if word == "next":
        return f"{parent}.{int(own) + 1}".lstrip(".") if own.isdecimal() else None
    # After "go deeper on the third", "and the fourth?" is from the same list as the third.
    if own and word not in ("last", "final") and pattern(r"and|now|(?:what|how) about|the\b").match(text):
        return f"{parent}.{number(word)}".lstrip(".")
    return listed_chapter(word, workspace)


def listed_chapter(word: str, workspace: Workspace) -> str:
    """The number of "the third" or "the last": in the last list, if that is long enough."""
    listed = workspace.memory.listed
    if word.lower() in ("last", "final"):
        return listed[-1] if listed else "last"
    return listed[number(word) - 1] if 0 < number(word) <= len(listed) else str(number(word))


def stretch_in(text: str) -> tuple[re.Match[str], Arguments] | None:
    """The words that name a stretch of time, and the tool arguments that they make."""
    for form, times in _STRETCHES:
        if match := pattern(form).search(text):
            start, end = times(match)
            return match, {"start": "-" * (start < 0) + clock(abs(start)), "end": None if end is None else clock(end)}
    return None


def _length(match: re.Match[str]) -> float:
    unit = {"s": 1, "m": 60, "h": 3600}[match[3][0].lower()]
    return unit * {"few": 3, "half": 0.5}.get(amount := (match[2] or "1").lower(), 0) or unit * number(amount)


def _around(seconds: float) -> tuple[float, float]:
    return max(0, seconds - _BEFORE), seconds + _AFTER


# Each gives a start, which counts from the end if it is negative, and an end.
_STRETCHES: list[tuple[str, Callable[[re.Match[str]], tuple[float, float | None]]]] = [
    (rf"(?:\b(?:from|between) )?\b({_TIME}){_TO}({_TIME})", lambda m: (seconds_of(m[1]), seconds_of(m[2]))),
    (rf"(?:\b(?:from|between) )?\bminutes? (\d+){_TO}(?:minute )?(\d+)", lambda m: (int(m[1]) * 60, int(m[2]) * 60)),
    (
        rf"\b(?:the )?(first|opening|last|final) (?:({NUMBER}|few|half)(?: an)? )?(second|min|minute|hour)s?\b",
        lambda m: (0, _length(m)) if m[1].lower() in ("first", "opening") else (-_length(m), None),
    ),
    (rf"\b(?:after|from) ({_TIME})", lambda m: (seconds_of(m[1]), None)),
    (rf"\b(?:before|until|up to) ({_TIME})", lambda m: (0, seconds_of(m[1]))),
    (rf"(?:\bthe )?(?<![\d:])({_TIME})(?: mark)?", lambda m: _around(seconds_of(m[1]))),
    (
        r"\bminut[eo] (\d+)|\b(?:the )?(\d+)[ -]min(?:ute)?s? (?:mark|in\b)|第(\d+)分钟",
        lambda m: _around(int(m[1] or m[2] or m[3]) * 60),
    ),
    (
        rf"\bthe (?:very )?(start|beginning|(?<!in the )end)(?: of (?:it|th\w+ {RECORDING}))?$",
        lambda m: (-_OPENING, None) if m[1].lower() == "end" else (0, _OPENING),
    ),
]
