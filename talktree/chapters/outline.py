"""A recording's chapters at every depth, with a person's edits. It needs no vectors and no model."""

import json
import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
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

        titles = [[self.offsets[first], self.offsets[stop], title] for (first, stop), title in self.titles.items()]
        shown = stored(self.shown) if self.shown != self.found else None
        return json.dumps({"found": stored(self.found), "shown": shown, "titles": titles}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str, offsets: NDArray[np.int64]) -> "Outline":
        saved, words = json.loads(text), tuple(offsets.tolist())

        def ranking(order: list[int], counts: list[int], natural_depth: int) -> Ranking:
            return Ranking(completed(np.searchsorted(offsets, order).tolist(), words), tuple(counts), natural_depth)

        found = ranking(*saved["found"])
        titles = {Span(bisect_left(words, a), bisect_left(words, b)): title for a, b, title in saved["titles"]}
        return cls(words, found, ranking(*saved["shown"]) if saved["shown"] else found, titles)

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
        raise NotFoundError(f"There is no chapter {id!r}. It may have been edited: list the chapters again.")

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

    def rename(self, span: Span, title: str) -> "Outline":
        """An empty title gives the chapter its automatic one again."""
        titles = {**self.titles, span: " ".join(title.split())}
        return replace(self, titles={span: title for span, title in titles.items() if title})

    def split(self, view: Sequence[Span], number: int, at: int | None = None) -> "Outline":
        """Divide a chapter at a sentence, or else where it divides best. The first part keeps the title."""
        count, span = self._locate(view, number)
        if span.stop - span.first < 2:
            raise InputError("That chapter is a single sentence, so it can't be split. Choose a longer one.")
        at = self.shown.divide(span, 2)[1].first if at is None else at
        if not span.first < at < span.stop:
            raise InputError("Choose a place inside the chapter, after its first sentence.")
        divided = [old for old in self.titles if span.first <= old.first < at < old.stop <= span.stop]
        passed = {Span(old.first, at): self.titles[old] for old in sorted(divided, key=lambda old: old == span)}
        return replace(self, shown=self.shown.adding(at, count), titles={**passed, **self.titles})

    def merge(self, view: Sequence[Span], number: int) -> "Outline":
        """Join a chapter with the next one, under the first title that a person gave either."""
        count, span = self._locate(view, number)
        if number == len(view) - 1:
            raise InputError("The last chapter has none after it. Merge the one before it instead.")
        titles = dict(self.titles)
        for coarser in sorted({count, *(c for c in self.counts if self.shown.needs[span.stop] <= c < count)}):
            left, right = (part for part in self.shown.cut(coarser, self._whole) if span.stop in part)
            joined, title = Span(left.first, right.stop), self.title(left) or self.title(right)
            if title and not (joined in self.titles and self._has_depth(joined)):
                titles[joined] = title
        return replace(self, shown=self.shown.removing(span.stop, count), titles=titles)

    def move(self, view: Sequence[Span], number: int, to: int) -> "Outline":
        """Start a chapter at another sentence, at every depth that has this boundary."""
        _, span = self._locate(view, number)
        if number == 0:
            raise InputError("The first chapter's start can't move. Move the start of the second one.")
        if not view[number - 1].first < to < span.stop:
            raise InputError("Choose a place after the start of the chapter before, and before the end of this one.")
        moved = {Span(*(to if end == span.first else end for end in old)): title for old, title in self.titles.items()}
        kept = {new: title for new, title in moved.items() if new.first < new.stop}
        return replace(self, shown=self.shown.swapping(span.first, to), titles=kept)

    def reset(self) -> "Outline":
        return replace(self, shown=self.found, titles={})

    def _locate(self, view: Sequence[Span], number: int) -> tuple[int, Span]:
        """The count of chapters that shows `view`, and its chapter `number`."""
        if not 0 <= number < len(view):
            raise NotFoundError(f"There is no chapter {number + 1}. Choose one from 1 to {len(view)}.")
        count = self.shown.count_of(view)
        if count is None:
            raise InputError("The chapters have changed since they were listed. List them again.")
        return count, view[number]

    def _has_depth(self, span: Span) -> bool:
        return any(span in self.shown.cut(count, self._whole) for count in self.counts)


def _depth_counts(natural: int, finest: int) -> tuple[int, ...]:
    """Even steps from one chapter to the natural count, and on to about `finest`."""
    steps = max(1, round(math.log(natural, _STEP)))
    counts = sorted({natural, *(math.ceil(natural ** (step / steps) - 0.3) for step in range(steps))})
    while counts[-1] * 2 <= finest:
        counts.append(min(round(counts[-1] * _STEP), finest))
    return tuple(counts)
