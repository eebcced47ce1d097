"""The words of a question that say where to look: a recording, a collection, dates, a chapter or a stretch of time."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from talktree.agent.rules.dates import dates_in
from talktree.agent.rules.phrases import IT, KIND, NUMBER, ORDINAL, number, pattern, without
from talktree.library.scoping import Filters, in_collection
from talktree.tools.chapters import in_chapter
from talktree.tools.phrasing import by_date
from talktree.tools.workspace import Workspace
from talktree.transcript.clock import seconds_of

_TIME = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?! ?[ap]\.?m\b)"
_TO = r" ?(?:to|and|until|through|[-–—]) ?"
_BEFORE, _AFTER = 10, 45
_OPENING = 120
_IN = r"(?:in|of|from|for|during|at|across|within)"


@dataclass(frozen=True)
class Where:
    recordings: list[str] | None = None
    filters: Filters = field(default_factory=Filters)
    chapter: str | None = None
    start: float | None = None
    """Counts from the end if it is negative."""
    end: float | None = None

    @property
    def timed(self) -> bool:
        return (self.start, self.end) != (None, None)

    def apply(self, workspace: Workspace) -> Workspace:
        workspace = (workspace.among(self.recordings) if self.recordings else workspace).narrowed(**self.filters)
        if self.chapter:
            workspace = in_chapter(workspace, self.chapter)
        if not self.timed:
            return workspace
        start = self.start
        if start and start < 0:
            start = max(0, workspace.load().entry.end + start)
        return workspace.narrowed(start=start, end=self.end)


def recordings_in(text: str, workspace: Workspace) -> tuple[str, Where]:
    """`text` without the words that choose recordings, and what they choose."""
    where = Where()
    if len(workspace.entries) > 1:
        text, filters = dates_in(text, datetime.date.today())
        text, ids = _named(text, workspace)
        where = Where(ids, filters)
    everything = rf" {_IN} (?:{IT}|(?:all |any of )?(?:the |these |my |our |several )?{KIND}s|the library)$"
    return pattern(everything).sub("", text), where


def _named(text: str, workspace: Workspace) -> tuple[str, list[str] | None]:
    lead = rf"(?:\b{_IN} |(?<=summari[sz]e )|(?<=^what is )|(?<=^what was ))"
    if match := pattern(rf"{lead}(?:the|our|my) (last|latest|most recent|first) (?:({NUMBER}) )?{KIND}s?\b").search(
        text
    ):
        dated = by_date([entry for entry in workspace.entries if entry.date] or workspace.entries)
        ordered = dated if match[1].lower() == "first" else dated[::-1]
        return without(text, match), [entry.id for entry in ordered[: number(match[2] or "1")]]
    forms = (
        rf"{lead}(?:the )?[\"“](.+?)(?:[\"”](?: {KIND})?|$)",
        rf"{lead}(?:the |our |my )?((?:(?!{_IN} )\S+ ){{0,5}}?\S+) (?:{KIND}|collection)s?\b",
        rf"{lead}(?<!of )(?<!for )(?:the )?((?:(?!{_IN} )\S+ ){{0,9}}\S+)$",
    )
    for loose, match in ((form == forms[-1], match) for form in forms for match in pattern(form).finditer(text)):
        name = match[1].strip(",")
        if pattern(r"(?:the|this|that|these|which|what|all|any|each|every|a|it)\b").match(name) and " " not in name:
            continue
        entries = in_collection(workspace.entries, name) or workspace.matching(name)
        # With nothing to mark it as a title, "the cost of hiring" must not choose a meeting about hiring.
        if loose:
            entries = [
                e for e in entries if name.casefold() in (e.shown_title.casefold(), (e.collection or "").casefold())
            ]
        if entries:
            return without(text, match), [entry.id for entry in entries]
    return text, None


def part_in(text: str, where: Where, workspace: Workspace) -> tuple[str, Where]:
    """`text` without the words that choose a chapter or a stretch of time, and what they choose."""
    lead = rf"(?:\b(?:{_IN}|on|into|about|to) )?"
    if match := pattern(rf"{lead}\b(?:chapter|section) (?:number |#)?(\d+(?:\.\d+)+|{NUMBER})").search(text):
        return without(text, match), replace(where, chapter=match[1] if "." in match[1] else str(number(match[1])))
    if match := pattern(rf"{lead}\bthe ({ORDINAL}|last|final) (?:chapter|section)\b(?! of (?!{IT}))").search(text):
        return without(text, match), replace(where, chapter=listed_chapter(match[1], workspace))
    for form, times in _STRETCHES:
        if match := pattern(form).search(text):
            start, end = times(match)
            return without(text, match), replace(where, start=start, end=end)
    return text, where


def listed_chapter(word: str, workspace: Workspace) -> str:
    """The number of "the third" or "the last": in the last list, if that is long enough."""
    listed = workspace.memory.listed
    if word.lower() in ("last", "final"):
        return listed[-1] if listed else "last"
    return listed[number(word) - 1] if 0 < number(word) <= len(listed) else str(number(word))


def _length(match: re.Match[str]) -> float:
    unit = {"s": 1, "m": 60, "h": 3600}[match[3][0].lower()]
    return unit * {"few": 3, "half": 0.5}.get(amount := (match[2] or "1").lower(), 0) or unit * number(amount)


_STRETCHES: list[tuple[str, Callable[[re.Match[str]], tuple[float, float | None]]]] = [
    (rf"(?:\b(?:from|between|in|during) )?\b({_TIME}){_TO}({_TIME})", lambda m: (seconds_of(m[1]), seconds_of(m[2]))),
    (
        rf"(?:\b(?:from|between|in) )?\bminutes? (\d+){_TO}(?:minute )?(\d+)",
        lambda m: (int(m[1]) * 60, int(m[2]) * 60),
    ),
    (
        rf"(?:\b{_IN} )?\bthe (first|last|final) (?:({NUMBER}|few|half)(?: an)? )?(second|min|minute|hour)s?\b",
        lambda m: (0, _length(m)) if m[1].lower() == "first" else (-_length(m), None),
    ),
    (rf"\b(?:after|from) ({_TIME})", lambda m: (seconds_of(m[1]), None)),
    (rf"\b(?:before|until|up to) ({_TIME})", lambda m: (0, seconds_of(m[1]))),
    (
        rf"(?:\b(?:at|around|near|about|to) )*\b({_TIME})(?: mark)?",
        lambda m: (max(0, seconds_of(m[1]) - _BEFORE), seconds_of(m[1]) + _AFTER),
    ),
    (r"\b(?:at|around) minute (\d+)", lambda m: (int(m[1]) * 60, int(m[1]) * 60 + 60)),
    (
        rf"\b(?:(?:at|in|near) )?the (?:very )?(start|beginning|end)(?: of {IT})?$",
        lambda m: (-_OPENING, None) if m[1].lower() == "end" else (0, _OPENING),
    ),
]
