"""What the user says about a recording that is being added. It wins over what the file says."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from talktree.errors import InputError
from talktree.library.fields import one_line, recording_fields

Progress = Callable[[str, float], None]
"""Told the stage and how much of it is done. It may raise, which cancels the adding."""


@dataclass(frozen=True)
class Details:
    fields: Mapping[str, str | None]
    """Any of title, date, collection and url, as they are stored."""
    speakers: int | None
    attendees: Sequence[str]
    copy: bool
    progress: Progress
    language: str | None
    encoding: str | None
    move: bool
    """Whether a known recording leaves its collection for the one in `fields`."""

    @classmethod
    def of(
        cls,
        speakers: int | None = None,
        attendees: Sequence[str] = (),
        copy: bool = False,
        progress: Progress | None = None,
        language: str | None = None,
        encoding: str | None = None,
        move: bool = True,
        **fields: Any,
    ) -> "Details":
        if speakers is not None and speakers < 1:
            raise InputError("Give a number of speakers of 1 or more, or leave it out.")
        if encoding:
            from talktree.transcript.readers.decoding import check_encoding

            check_encoding(encoding)
        names = [one_line(name, "name") for name in (attendees.split(",") if isinstance(attendees, str) else attendees)]
        given = {name: value for name, value in recording_fields(**fields).items() if value}
        progress = progress or (lambda stage, share: None)
        return cls(given, speakers, list(filter(None, names)), copy, progress, language, encoding or None, move)
