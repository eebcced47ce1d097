"""The dates in a question that choose recordings, as in "last week's meetings" or "since March"."""

import calendar
from collections.abc import Mapping
from datetime import date, timedelta

from talktree.agent.router.patterns import NUMBER, RECORDING, number, pattern, replaced
from talktree.errors import InputError
from talktree.library.scoping import Filters

_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_PERIOD = (
    rf"(?:\d{{4}}-\d\d-\d\d|{_MONTH} {_DAY}(?:,? \d{{4}})?|(?:{_DAY} )?{_MONTH}(?: \d{{4}})?|20\d\d|today|yesterday"
    rf"|(?:this|last) (?:week|month|year)|the (?:last|past) {NUMBER} (?:day|week|month)s)"
)
_SIDE = "since|after|before|until|between|in|on|from|of|during"
_WHEN = rf"(?:(?P<side>{_SIDE}) )?(?P<first>{_PERIOD})(?: (?:and|to) (?P<last>{_PERIOD}))?"
# A date is as likely to be the subject, as in "what is planned in March?". It chooses recordings only where it
# describes them, or says when something was said.
_FORMS = (
    rf"\b(?:(?:in|from|at|during|of|on) )?(?:the )?(?P<first>{_PERIOD})(?:'s)? {RECORDING}s?\b",
    rf"\b(?:in|from|at|during|of) (?:the )?{RECORDING}s? {_WHEN}\b",
    rf"(?:(?<=meetings)|(?<=recordings)|(?<=calls)|(?<=episodes)|(?<=happened)|(?<=discussed)|(?<=decided)) {_WHEN}\b",
    rf"^{_WHEN},",
    rf"\b(?=since |yesterday$|last week$|\w+ \d{{4}}-){_WHEN}$",
)


def dates_in(question: str, today: date) -> tuple[str, Filters]:
    """The question without its dates, and the filters that they make."""
    for form in _FORMS:
        if not (match := pattern(form).search(question)):
            continue
        try:
            return replaced(question, match), _filters(match.groupdict(), today)
        except (ValueError, OverflowError):
            raise InputError(f"There is no such date as in “{match[0].strip(' ,')}”. Check it.") from None
    return question, {}


def _filters(words: Mapping[str, str | None], today: date) -> Filters:
    since, until = _period(str(words["first"]).lower(), today)
    if last := words.get("last"):
        until = _period(last.lower(), today)[1]
    match (words.get("side") or "").lower():
        case "since":
            return Filters(since=since)
        case "after":
            return Filters(since=until + timedelta(1))
        case "before":
            return Filters(until=since - timedelta(1))
        case "until":
            return Filters(until=until)
    return Filters(since=since, until=until)


def _period(text: str, today: date) -> tuple[date, date]:
    words = text.replace(",", "").split()
    if "-" in text:
        return date.fromisoformat(text), date.fromisoformat(text)
    if day := {"today": today, "yesterday": today - timedelta(1)}.get(text):
        return day, day
    if words[0] == "the":
        return today - timedelta(number(words[2]) * {"days": 1, "weeks": 7, "months": 31}[words[3]]), today
    if words[0] in ("this", "last"):
        current = _unit_of(today, words[1])
        return current if words[0] == "this" else _unit_of(current[0] - timedelta(1), words[1])
    if text.isdecimal():
        return _unit_of(date(int(text), 1, 1), "year")
    month = next(_MONTHS.index(word) + 1 for word in words if word in _MONTHS)
    numbers = [number(word) for word in words if word not in _MONTHS]
    year = next((value for value in numbers if value > 31), today.year - (month > today.month))
    if numbers and numbers[0] <= 31:
        return date(year, month, numbers[0]), date(year, month, numbers[0])
    return _unit_of(date(year, month, 1), "month")


def _unit_of(day: date, unit: str) -> tuple[date, date]:
    if unit == "week":
        return day - timedelta(day.weekday()), day + timedelta(6 - day.weekday())
    if unit == "month":
        return day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    return day.replace(month=1, day=1), day.replace(month=12, day=31)
