"""The people who speak."""

from dataclasses import dataclass
from typing import Literal

from talktree.results.answers import Quote


@dataclass(frozen=True)
class Speaker:
    label: str
    name: str | None
    evidence: list[Quote]
    """The quotes that voted for the name, or for the suggestion."""
    confidence: float | None
    suggestion: str | None
    """The best guess for a speaker who is left unnamed."""
    source: Literal["file", "person", "votes"] | None
    words: int
    seconds: float | None
    merged: list[str]
    """The labels that were merged into this one."""
