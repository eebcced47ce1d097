"""What a document says about a recording before the speech starts."""

import re
from collections.abc import Sequence
from contextlib import suppress

from talktree.errors import InputError
from talktree.transcript.links import check_url
from talktree.transcript.readers.labels import HEADER_FIELDS, looks_named
from talktree.transcript.titles import date_in, tidy_title
from talktree.transcript.types import Transcript

_FRONT_MATTER = re.compile(r"---\n([\w-]+:.{0,20000}?)\n---\n", re.DOTALL)
_PEOPLE = ("attendees", "participants", "speakers", "present", "guests", "hosts", "invited")
_WHEN = re.compile(
    r"(?i)\b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b|\w+\.? \d\d?\w{0,2}, \d{4}"
    r"|\d\d? \w+ \d{4}|(?<![a-z])(?:[ap]m|at|gmt|utc)\b"
)
_NO_TITLE = re.compile(
    r"(?i)(?:meeting |full |audio )?(?:transcript|transcription|notes|file|summary keywords)|[a-z]{3}-[a-z]{4}-[a-z]{3}"
)


def split_front_matter(text: str) -> tuple[list[str], str]:
    """Markdown's front matter as "Field: value" lines, and the text after it."""
    if not (match := _FRONT_MATTER.match(text)):
        return [], text
    import yaml

    try:
        fields = yaml.load(match[1], yaml.BaseLoader)  # It makes nothing but strings, lists and dicts.
    except (yaml.YAMLError, RecursionError):
        return match[1].split("\n"), text[match.end() :]
    lines = []
    for name, value in fields.items() if isinstance(fields, dict) else ():
        values = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
        if (name := "url" if name in ("media", "youtube", "video") else name) in HEADER_FIELDS:
            lines.append(f"{name}: {'; '.join(values)}")
    return lines, text[match.end() :]


def field_of(line: str) -> tuple[str, str] | None:
    """The name and the value of a line such as "Date: 3 May 2024"."""
    name, _, value = line.partition(":")
    name = name.strip().lower().removeprefix("meeting ")
    return (name, value.strip()) if name in HEADER_FIELDS or name in _PEOPLE else None


def describe(lines: Sequence[str]) -> Transcript:
    """A transcript with no speech yet, but the title, date, link and attendees that `lines` give."""
    fields: dict[str, str] = {}
    loose, open_field = [], None
    for line in lines:
        if field := field_of(line):
            fields[field[0]] = field[1]
            open_field = field[0] if field[0] in _PEOPLE and not field[1] else None
        elif open_field:
            fields[open_field] += f"; {line.lstrip('-*• ')}"
        else:
            loose.append(line)
    title = next(filter(None, (fields.get(name) for name in ("title", "subject", "meeting", "topic"))), None)
    dates = (date_in(text) for text in (fields.get("date", ""), fields.get("recorded", ""), *loose))
    people = (name for field in _PEOPLE for name in _names(fields.get(field, "")))
    return Transcript(
        (),
        title=title or next(filter(None, map(_title, loose[:3])), None),
        date=next(filter(None, dates), None),
        url=_url(fields.get("url") or fields.get("link") or ""),
        attendees=tuple(dict.fromkeys(people)),
    )


def _title(line: str) -> str | None:
    title = tidy_title(line)
    worded = re.search(r"[^\W\d_]{2}", _WHEN.sub("", title))
    return title if worded and len(title) <= 150 and not _NO_TITLE.fullmatch(re.sub(r"^\W+", "", title)) else None


def _names(listed: str) -> list[str]:
    parts = listed.strip("; ").split(";") if ";" in listed.strip("; ") else re.split(r",|\band\b", listed.strip("; "))
    names = (part.strip() for part in parts)
    return [name for name in names if looks_named(name) and not name.endswith("'s Presentation")]


def _url(text: str) -> str | None:
    with suppress(InputError):
        return check_url(text)
    return None
