"""Corrections, and the history of edits."""

from dataclasses import dataclass


@dataclass(frozen=True)
class History:
    """What the edits of a recording did, in words. Each list starts with the step that is next."""

    undo: list[str]
    redo: list[str]


@dataclass(frozen=True)
class Occurrence:
    """Some words in a line, with what stands before and after them."""

    recording: str
    line: int
    start: float | None
    before: str
    text: str
    after: str


@dataclass(frozen=True)
class SoundAlike:
    """Other words that may be the same thing, misheard."""

    text: str
    occurrences: list[Occurrence]


@dataclass(frozen=True)
class Preview:
    """What a replacement would change, and what else it could."""

    matches: list[Occurrence]
    sound_alikes: list[SoundAlike]


@dataclass(frozen=True)
class RememberedReplacement:
    """It is made in each recording that is added to its collection."""

    old: str
    new: str
    match_case: bool
