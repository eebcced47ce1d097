"""A recording's chapters at every depth, with a person's edits. It needs no vectors and no model."""

import json
import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from talktree.chapters.ranking import Ranking, completed
from talktree.errors import InputError, NotFoundError
from talktree.transcript.timeline import Span

_STEP = 2.7
"""About how many times as many chapters a depth has as the one above."""
_NEAR_COUNTS = 1.5
"""Two depths whose counts differ by less than this factor are no useful step apart."""
_SECTION_SLACK = 1.5
_ID = re.compile(r"c(\d{1,12})-(\d{1,12})")


@dataclass(frozen=True)
class Outline:
    offsets: tuple[int, ...] = field(repr=False)
    found: Ranking
    """The tree as the method found it."""
    shown: Ranking
    """The tree with a person's edits."""
    titles: Mapping[Span, str] = field(default_factory=dict)
    """Those that a person gave."""
    pinned: Mapping[Span, str] = field(default_factory=dict)
    """Automatic titles that a person saw while editing. No two may be alike, so an edit could otherwise change them."""
    pinned_by: str | None = None
    """The chat model that wrote those, if one did. They hold only until another writes the recording's notes."""

    @classmethod
    def of(cls, strongest: Iterable[int], natural: int, offsets: NDArray[np.int64]) -> "Outline":
        """From a method's boundaries, strongest first, and the number of chapters that it finds natural."""
        words = tuple(offsets.tolist())
        # The finest chapters last about a minute, or half of one where that leaves only a few.
        finest = max(words[-1] // 150, min(words[-1] // 70, 16))
        counts = _depth_counts(natural, min(finest, len(words) - 1))
        ranking = Ranking(completed(strongest, words), counts, counts.index(natural))
        return cls(words, ranking, ranking)

    def to_json(self) -> str:
        """Places are stored as word offsets, which outlast a change in how sentences are split."""

        def stored(ranking: Ranking) -> list[object]:
            return [[self.offsets[at] for at in ranking.order], ranking.counts, ranking.natural_depth]

        def placed(titles: Mapping[Span, str]) -> list[object]:
            return [[self.offsets[first], self.offsets[stop], title] for (first, stop), title in titles.items()]

        shown = stored(self.shown) if self.shown != self.found else None
        saved = {"found": stored(self.found), "shown": shown, "titles": placed(self.titles)}
        pins = {"pinned": placed(self.pinned), "pinned_by": self.pinned_by} if self.pinned else {}
        return json.dumps(saved | pins, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str, offsets: NDArray[np.int64]) -> "Outline":
        saved, words = json.loads(text), tuple(offsets.tolist())

        def ranking(order: list[int], counts: list[int], natural_depth: int) -> Ranking:
            return Ranking(completed(np.searchsorted(offsets, order).tolist(), words), tuple(counts), natural_depth)

        found = ranking(*saved["found"])
        titles, pinned = (
            {Span(bisect_left(words, a), bisect_left(words, b)): title for a, b, title in saved.get(name, ())}
            for name in ("titles", "pinned")
        )
        shown = ranking(*saved["shown"]) if saved["shown"] else found
        return cls(words, found, shown, titles, pinned, saved.get("pinned_by"))

    @property
    def counts(self) -> list[int]:
        return list(self.shown.counts)

    @property
    def natural_depth(self) -> int:
        return self.shown.natural_depth

    @property
    def edited(self) -> bool:
        return self.shown != self.found or bool(self.titles)

    @property
    def _whole(self) -> Span:
        return Span(0, len(self.offsets) - 1)

    def cut(self, depth: int | None = None, count: int | None = None, within: Span | None = None) -> list[Span]:
        """The chapters at a depth, or so many of them, or else the natural ones. Too deep gives the deepest.

        With `within`, they are that span's sub-chapters, and `depth` counts from it.
        """
        if depth is not None and count is not None:
            raise InputError("Give a depth or a count of chapters, not both.")
        if (depth is not None and depth < 0) or (count is not None and count < 1):
            raise InputError("Give a depth of 0 or more, or a count of 1 or more.")
        if count is not None:
            return self.shown.divide(within or self._whole, count)
        if within not in (None, self._whole):
            assert within
            return self._subchapters(within, 1 if depth is None else depth)
        depth = self.natural_depth if depth is None else min(depth, len(self.counts) - 1)
        return self.shown.cut(self.counts[depth], self._whole)

    def _subchapters(self, span: Span, depth: int) -> list[Span]:
        cuts = {len(cut): cut for cut in (self.shown.cut(count, span) for count in self.counts)}
        steps = list(cuts.values()) if len(cuts) > 1 else [[span], self.shown.divide(span, 2)]
        return steps[min(depth, len(steps) - 1)]

    def sections(self, words: int) -> list[Span]:
        """Nodes of the unedited tree of about `words` words each. Those for more words hold those for fewer."""
        done, waiting = [], [self._whole]
        while waiting:
            span = waiting.pop()
            if self.offsets[span.stop] - self.offsets[span.first] > _SECTION_SLACK * words and span.stop > span[0] + 1:
                waiting += reversed(self.found.divide(span, 2))
            else:
                done.append(span)
        return done

    def id(self, span: Span) -> str:
        return f"c{self.offsets[span.first]}-{self.offsets[span.stop]}"

    def find(self, id: str) -> Span:
        if match := _ID.fullmatch(id):
            span = Span(*(bisect_left(self.offsets, int(offset)) for offset in match.groups()))
            if span.first < span.stop <= self._whole.stop and self.id(span) == id and self.shown.is_chapter(span):
                return span
        raise NotFoundError("That chapter has changed since it was listed. Choose it again from the chapters.")

    def title(self, span: Span) -> str | None:
        return self.titles.get(span)

    def view_of(self, span: Span) -> list[Span]:
        """Chapters of the whole among which `span` is one: the natural ones if it can be, else a depth's."""
        counts = [self.counts[self.natural_depth], *self.counts, int(self.shown.needs[list(span)].max())]
        return next(view for count in counts if span in (view := self.cut(count=count)))

    def keeping(self, count: int) -> "Outline":
        """With `count` chapters as the natural ones, as a person who edits these expects to see them again."""
        count = len(self.cut(count=count))
        # A depth gives way to a count that is close to its own, unless it may hold edits.
        stays = (c for c in self.counts if c == 1 or self.edited or max(c / count, count / c) >= _NEAR_COUNTS)
        counts = self.counts if count in self.counts else sorted([*stays, count])
        return replace(self, shown=Ranking(self.shown.order, tuple(counts), counts.index(count)))

    def unpinning(self, spans: Iterable[Span]) -> "Outline":
        gone = set(spans)
        return replace(self, pinned={span: title for span, title in self.pinned.items() if span not in gone})

    def reset(self) -> "Outline":
        return Outline(self.offsets, self.found, self.found)


def _depth_counts(natural: int, finest: int) -> tuple[int, ...]:
    """Even steps from one chapter to the natural count, and on to about `finest`."""
    steps = max(1, round(math.log(natural, _STEP)))
    counts = sorted({natural, *(math.ceil(natural ** (step / steps) - 0.3) for step in range(steps))})
    while counts[-1] * 2 <= finest:
        counts.append(min(round(counts[-1] * _STEP), finest))
    return tuple(counts)
