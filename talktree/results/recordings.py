"""Recordings, and what became of the files that were added."""

import datetime
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Recording:
    id: str
    title: str
    duration: float | None
    date: datetime.date | None
    collection: str | None
    language: str
    words: int
    synopsis: str
    keywords: list[str]
    source: str
    """The name of the file that it was added from."""
    media: str | None
    """The path of its audio or video."""
    url: str | None
    """Where it can be played on the web."""
    written_by: str | None = None
    """The chat model that wrote its summaries, if one has."""
    start: float = 0
    """The time at which it starts. It is 0, unless the source gives times of day."""


@dataclass(frozen=True)
class Line:
    """A sentence of a transcript, or a screen action."""

    number: int
    speaker: str | None
    label: str | None
    text: str
    start: float | None
    end: float | None
    action: bool = False


FileStatus = Literal["added", "paired", "known", "skipped", "failed"]


@dataclass(frozen=True)
class FileReport:
    path: str
    status: FileStatus
    reason: str


@dataclass(frozen=True)
class Added:
    """What became of a file, and of the others that belong to it. It has a `recording` or an `error`."""

    path: str
    recording: Recording | None
    known: bool = False
    error: str | None = None
    """Why it failed, or was skipped."""
    status: FileStatus = "added"
    reason: str = ""
    """The error, any doubts about the file, and what changed of a known recording."""
    others: list[FileReport] = field(default_factory=list)
    """Its media, and files that hold the same."""
    retryable: bool = False
    """It failed through no fault of the file, as when a model couldn't be loaded."""

    @property
    def files(self) -> list[FileReport]:
        return [FileReport(self.path, self.status, self.reason), *self.others]


@dataclass(frozen=True)
class Removal:
    turns: int
    """How many questions and answers, of all visitors, were erased with the recording."""
    erased: bool
    """False while another program is reading the library. Its words leave the disk as soon as that ends."""


@dataclass(frozen=True)
class Backup:
    path: str
    recordings: int
    media: int
    """How many recordings have their media in the backup."""
    left_out: list[str]
    """The paths of the media that isn't in it."""
