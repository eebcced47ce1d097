"""A person's edits of an outline. None loses a title that a person gave: it moves along, or the edit is refused.

Each takes the chapters in view, and the index of the one to edit.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from talktree.chapters.outline import Outline
from talktree.chapters.ranking import Ranking, completed
from talktree.errors import InputError, NotFoundError
from talktree.transcript.timeline import Span

_AND = " / "
Titles = dict[Span, str]


def rename(outline: Outline, view: Sequence[Span], number: int, title: str) -> Outline:
    """An empty title gives the chapter its automatic one again."""
    titles = {**outline.titles, view[number]: " ".join(title.split())}
    return replace(outline, titles={span: title for span, title in titles.items() if title})


def split(outline: Outline, view: Sequence[Span], number: int, at: int | None = None) -> Outline:
    """Divide a chapter at a sentence, or else where it divides best. The first part keeps the title."""
    count, span = _locate(outline, view, number)
    if span.stop - span.first < 2:
        raise InputError("That chapter is a single sentence, so it can't be split. Choose a longer one.")
    at = outline.shown.divide(span, 2)[1].first if at is None else at
    if not span.first < at < span.stop:
        raise InputError("Choose a place inside the chapter, after its first sentence.")
    shown = outline.shown.adding(at, count)
    divided = _named(outline).keys() - shown.chapters
    return _retitled(outline, shown, {old: _parts(old, at) for old in divided})


def merge(outline: Outline, view: Sequence[Span], number: int) -> Outline:
    """Join a chapter with the next one, under the titles that a person gave either."""
    count, left = _locate(outline, view, number)
    if number == len(view) - 1:
        raise InputError("The last chapter has none after it. Merge the one before it instead.")
    right, boundary, named = view[number + 1], left.stop, _named(outline)
    joined, shown = Span(left.first, right.stop), outline.shown.removing(boundary, count)
    changed = replace(outline, shown=shown)
    if wider := [span for span in named if boundary in span and (span[0] < joined.first or joined.stop < span[1])]:
        # Named chapters of a coarser depth meet here. They stay, and the joined chapter goes to the one that has room.
        needs = outline.shown.needs
        to = max(right.stop, left.first, key=lambda edge: sum(needs[edge] > size for size in outline.counts))
        levels = zip(outline.counts, outline.shown.levels(), strict=True)
        moved = [(level - {boundary}) | {to} if c <= count and boundary in level else level for c, level in levels]
        shown = outline.shown.with_levels(moved)
        changed = _retitled(outline, shown, {span: [_moved(span, boundary, to)] for span in wider})
    parts = [joined, *(span for span in (left, right) if joined not in named or span not in shown.chapters)]
    title = _AND.join(dict.fromkeys(named[span] for span in parts if span in named))
    return rename(changed, [joined], 0, title) if title else changed


def move(outline: Outline, view: Sequence[Span], number: int, to: int) -> Outline:
    """Start a chapter at another sentence, at every depth that has this boundary."""
    count, span = _locate(outline, view, number)
    if number == 0:
        raise InputError("The first chapter's start can't move. Move the start of the second one.")
    if not view[number - 1].first < to < span.stop:
        raise InputError("Choose a place after the start of the chapter before, and before the end of this one.")
    if (old := span.first) == to:
        return outline
    named, passed = _named(outline), range(old + 1, to + 1) if old < to else range(to, old)
    levels, following, stays = [], set[Span](), False
    for size, level in zip(outline.counts, outline.shown.levels(), strict=True):
        ending_here = {each for each in outline.cut(count=size) if old in each and each in named} - following
        if size > count and not stays:
            # A finer depth keeps the old start too if it had the new one, or if a named chapter would be passed over.
            stays = to in level or (bool(ending_here) and not level.isdisjoint(passed))
        if not stays:
            following |= ending_here
        levels.append((level if stays else level - {old}) | {to} if old in level else level)
    shown = outline.shown.swapping(old, to).with_levels(levels)
    divided = {
        each: sorted(_parts(each, to), key=lambda part: part.first - part.stop)
        for each in named.keys() - following - shown.chapters
    }
    return _mended(
        _retitled(outline, shown, {each: [_moved(each, old, to)] for each in following} | divided), old, count
    )


def carried(outline: Outline, offsets: Sequence[int], boundary: Callable[[int], int]) -> Outline:
    """The outline of a transcript that has changed. `boundary` says where each of its old places is now."""

    def ranking(old: Ranking) -> Ranking:
        order = completed(map(boundary, old.order), offsets)
        return replace(old, order=order).with_levels(set(map(boundary, level)) for level in old.levels())

    def placed(titles: Iterable[tuple[Span, str]]) -> Titles:
        spans = ((Span(*map(boundary, span)), title) for span, title in titles)
        return {span: title for span, title in spans if span.first < span.stop}

    titles = placed([*outline.titles.items(), *_named(outline).items()])
    pinned = placed(outline.pinned.items())
    return Outline(tuple(offsets), ranking(outline.found), ranking(outline.shown), titles, pinned, outline.pinned_by)


def joined(first: Outline, second: Outline) -> Outline:
    """One outline for two transcripts in a row. The natural chapters of both are its natural ones."""
    seam = len(first.offsets) - 1
    offsets = (*first.offsets, *(first.offsets[-1] + offset for offset in second.offsets[1:]))

    def ranking(one: Ranking, other: Ranking) -> Ranking:
        natural = max(one.natural_depth, other.natural_depth)
        finer = max(len(each.counts) - each.natural_depth for each in (one, other))
        mine, theirs = one.levels(), other.levels()
        levels: list[set[int]] = [set(), {seam}]
        for step in range(-natural, finer):
            a = mine[min(max(one.natural_depth + step, 0), len(mine) - 1)]
            b = theirs[min(max(other.natural_depth + step, 0), len(theirs) - 1)]
            if (level := {*a, seam, *(seam + at for at in b)}) != levels[-1]:
                levels.append(level)
            if step == 0:
                depth = len(levels) - 1
        shares = {at: n / len(one.order) for n, at in enumerate(one.order)}
        shares |= {seam + at: n / len(other.order) for n, at in enumerate(other.order)}
        return Ranking((seam, *sorted(shares, key=shares.__getitem__)), (), depth).with_levels(levels)

    titles = {**first.titles, **{Span(seam + a, seam + b): title for (a, b), title in second.titles.items()}}
    return Outline(offsets, ranking(first.found, second.found), ranking(first.shown, second.shown), titles)


def _locate(outline: Outline, view: Sequence[Span], number: int) -> tuple[int, Span]:
    """The count of chapters that shows `view`, and its chapter `number`."""
    if not 0 <= number < len(view):
        raise NotFoundError(f"There is no chapter {number + 1}. Choose one from 1 to {len(view)}.")
    count = outline.shown.count_of(view)
    if count is None:
        raise InputError("The chapters have changed since they were listed. List them again.")
    return count, view[number]


def _named(outline: Outline) -> Titles:
    """The titles that some depth shows. The others wait for their stretch to be a chapter again."""
    return {span: title for span, title in outline.titles.items() if span in outline.shown.chapters}


def _parts(span: Span, at: int) -> list[Span]:
    return [Span(span.first, at), Span(at, span.stop)]


def _moved(span: Span, old: int, new: int) -> Span:
    return Span(*(new if edge == old else edge for edge in span))


def _retitled(outline: Outline, shown: Ranking, choices: Mapping[Span, Sequence[Span]]) -> Outline:
    """With the tree `shown`, in which each of these named chapters leaves its title to its first choice that is free.

    The title of a divided chapter also stays with its old stretch, which may be joined again.
    """
    named = _named(outline)
    taken = {span: title for span, title in named.items() if span not in choices}
    titles = {span: title for span, title in outline.titles.items() if len(choices.get(span, ())) != 1}
    for old in sorted(choices, key=lambda span: (len(choices[span]), span.stop - span.first)):
        title, spans = named[old], [span for span in choices[old] if span in shown.chapters]
        held = [taken[span] for span in spans if span in taken]
        if set(title.split(_AND)) <= {part for other in held for part in other.split(_AND)}:
            continue
        if not (free := next((span for span in spans if span not in taken), None)):
            raise InputError(f"“{title}” would be lost under “{_AND.join(held)}”. Clear one of these titles first.")
        titles[free] = taken[free] = title
    return replace(outline, shown=shown, titles=titles)


def _mended(outline: Outline, at: int, count: int) -> Outline:
    """Without the boundary `at` where it only cuts a named chapter short, as after moving a start there and back."""
    levels, named, titles = outline.shown.levels(), _named(outline), dict(outline.titles)
    for depth, size in enumerate(outline.counts):
        parts = [span for span in outline.cut(depth) if at in span]
        if size > count and len(parts) == 2:
            whole, own = Span(parts[0].first, parts[1].stop), [part for part in parts if part in named]
            if whole in named or len(own) != 1 or named[own[0]] != titles.get(whole):
                break
            levels[depth].remove(at)
            shown = outline.shown.with_levels(levels)
            if named.keys() - shown.chapters <= {own[0]}:
                del titles[own[0]]
                return replace(outline, shown=shown, titles=titles)
            break
    return outline
