"""Chapters and their summaries."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Point:
    """A point of a summary, with the moment that it rests on."""

    text: str
    start: float | None
    end: float | None
    line: int


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    start: float | None
    end: float | None
    lines: tuple[int, int]
    """The number of its first line, and of the first line after it."""
    summary: str | None = None
    points: tuple[Point, ...] = ()


@dataclass(frozen=True)
class Estimate:
    calls: int
    tokens: int
