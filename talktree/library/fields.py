"""Check the details that a person gives: titles, names, dates, URLs."""

import datetime

from talktree.errors import InputError
from talktree.transcript.links import check_url

Day = datetime.date | str
_LONGEST = 300
_LONGEST_QUESTION = 2000


def well_formed(text: str) -> str:
    """Without the halves of characters that JSON and file names can hold, and UTF-8 can't."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def one_line(text: str, what: str) -> str:
    if len(text := " ".join(well_formed(text).split())) > _LONGEST:
        raise InputError(f"That {what} has {len(text):,} characters. Give one of at most {_LONGEST}.")
    return text


def question_text(text: str) -> str:
    if not (text := text.strip()):
        raise InputError("The question is empty. Type one.")
    if len(text) > _LONGEST_QUESTION:
        raise InputError(f"That question has {len(text):,} characters. Ask one of at most {_LONGEST_QUESTION:,}.")
    return well_formed(text)


def iso_date(day: Day) -> str:
    try:
        return datetime.datetime.fromisoformat(str(day).strip()).date().isoformat()
    except ValueError:
        raise InputError(f"{day!r} is not a date. Write it as year-month-day, like 2026-03-14.") from None


def recording_fields(
    title: str | None = None, date: Day | None = None, collection: str | None = None, url: str | None = None
) -> dict[str, str | None]:
    """The columns to set. None leaves a field as it is, and an empty text clears it."""
    given = {
        "title": title and one_line(title, "title"),
        "date": date and iso_date(date),
        "collection": collection and one_line(collection, "collection"),
        "url": url and check_url(well_formed(url)),
    }
    return {name: str(value) or None for name, value in given.items() if value is not None}
