"""Minutes in the speakers' own words: the scorer's moments, each with enough context to name its subject."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from talktree.language.deadlines import deadline_in
from talktree.summaries.features import nearby
from talktree.summaries.reading import Reading
from talktree.summaries.scorer import TASKS, Scores
from talktree.summaries.tables import Table
from talktree.summaries.tidy import stored_words
from talktree.summaries.types import Draft, Item
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline

MAIN_POINTS = 12
_LEAST_ACT = 0.15
"""With a lower chance than this, a sentence does nothing that its neighbour could be repeating."""
_STATED, _BEHIND = 0.45, 0.45
"""A sentence is listed for its wording alone if it has this chance of settling or assigning something, and is no
further than this behind the clearest ones."""
_IMPLIED, _IMPLIED_SHARE = 0.005, 0.12
"""Any other is listed if that chance, times the chance that minutes would record it, reaches this, and this share of
what the best ones reach."""
_PLAIN = 0.65
"""A sentence with this chance of being an item is never only the context of another."""
_CERTAIN = 0.85
_LEAST_QUESTION = 0.45
_REACH = 6
_CLOSE_WORDS = 150
_ALONE = 0.05
"""What each content word adds to a sentence's claim to need no context."""
_MOST_WORDS, _QUOTED_WORDS = 60, 110
_ALIKE = 0.8
_ACT_WEIGHT, _MERIT_WEIGHT, _CONTENT_WEIGHT = 0.7, 0.15, 1.5
_SUBJECT_QUANTILE = 0.8
"""A doubtful decision or task is listed only if it, or its context, is worth as much as this share of sentences."""


class Moments:
    def __init__(self, timeline: Timeline, reading: Reading, scores: Scores) -> None:
        self.timeline, self.reading, self.scores = timeline, reading, scores
        self.terms = np.bincount(timeline.postings.sentences, minlength=len(timeline))
        self.aside = np.maximum(scores.aside, [sentence.action for sentence in timeline.sentences])
        self.aside = np.maximum(self.aside, reading.sentences["agenda"])
        self.worth = (
            worth(reading, scores) + _CONTENT_WEIGHT * np.log1p(np.minimum(self.terms, 16)) - 9 * (self.aside > 0.6)
        )
        self._tasks = np.sum([scores.acts[act] for act in TASKS], axis=0)
        self._chances = np.column_stack([scores.acts["decision"], self._tasks, scores.acts["question"]])

    def draft(self, chapters: Sequence[Span], names: Sequence[str]) -> Draft:
        outcomes = self.outcomes(names)
        listed = outcomes if self.scores.genre == "meeting" else []  # Other notes have no such lists.
        items = [*self.points(chapters, [item.span for item in listed]), *outcomes]
        offered = [item for item in items if item.kind == "points" or (item in listed and item.kind != "questions")]
        main = self._main(offered)
        marked = (item._replace(main=item in main) for item in items)
        return Draft(self.scores.genre, sorted(marked, key=lambda item: item.span))

    def _main(self, items: Sequence[Item]) -> list[Item]:
        """The overview: the best items, each of which counts against those that are said close to it."""
        offsets = self.timeline.offsets
        places = offsets[[item.span.first for item in items]].astype(np.float64)
        values = np.array([np.logaddexp.reduce(self.worth[list({i.span.first, i.span.stop - 1})]) for i in items])
        main = []
        for _ in range(min(len(items), MAIN_POINTS, 3 + int(offsets[-1]) // 300)):
            best = int(values.argmax())
            main.append(items[best])
            values -= np.exp(-np.abs(places - places[best]) / _CLOSE_WORDS)
            values[best] = -np.inf
        return main

    def outcomes(self, names: Sequence[str]) -> list[Item]:
        acts, words = self.scores.acts, int(self.timeline.offsets[-1])
        tasks, settles = self._tasks, acts["decision"] + self._tasks
        most = max(12, words // 900)
        noted = np.log(self.scores.outcome + 0.7 * nearby(self.scores.highlight, 3, 3))
        # What is certain is all listed, and in its order, so that a closing summary doesn't take an item's place.
        certain = (settles > _CERTAIN) & (self.terms > 2)
        rank = np.where(certain, 2 - np.arange(len(noted)) / len(noted), noted + _ACT_WEIGHT * np.log(settles))
        fit = self._may_be_outcome(settles, min(most // 2, 1 + words // 150))
        most = max(most, min(int(certain.sum()), 3 * most))
        items = [
            self._action(at, span, names) if tasks[at] > acts["decision"][at] else self._item("decisions", at, span)
            for at, span in self._best(rank, fit, most, [], gap=0, doubtful=settles < _PLAIN)
        ]
        unsettled = (acts["question"] > _LEAST_QUESTION) & (self.scores.genre == "meeting") & (self.terms > 1)
        found = self._best(self.worth + np.log(acts["question"]), unsettled, most // 4, [i.span for i in items], gap=0)
        return [item._replace(likely=True) for item in [*items, *(self._item("questions", *each) for each in found)]]

    def _may_be_outcome(self, settles: Table, few: int) -> Table:
        """Which sentences may be listed as a decision or a task. They are measured against the best `few`."""
        joint = settles * self.scores.outcome
        # Where people say plainly what they settle, the doubtful sentences aren't needed to find it.
        clearest, best = (np.sort(each * (self.terms > 2))[-few:].mean() for each in (settles, joint))
        if self.scores.genre == "meeting":
            # Where hardly anything is settled, they are mostly noise.
            least = max(_IMPLIED * (1 if clearest > 0.5 else 5), _IMPLIED_SHARE * best)
            fit = (settles > max(_STATED, clearest - _BEHIND)) | (joint > least)
        else:
            fit = settles > _PLAIN
        allowed: Table = fit & (self.aside < np.clip(settles, _LEAST_ACT, 0.5))
        return allowed

    def points(self, chapters: Sequence[Span], taken: list[Span]) -> list[Item]:
        """The best of each chapter that has anything to note, and then the best of the rest."""
        words, places = int(self.timeline.offsets[-1]), np.arange(len(self.timeline))
        count = min(40, max(math.ceil(words / 420), min(7, math.ceil(words / 90))))
        fit = (self.aside < 0.4) & (self.terms > 1)
        found: dict[int, Span] = {}
        good = fit & (self.worth >= np.quantile(self.worth, 0.88))
        for chapter in chapters:
            within = good & (places >= chapter.first) & (places < chapter.stop)
            found |= self._best(self.worth, within, 1, [*taken, *found.values()], gap=0)
        gap = min(100, words // (8 * count))
        found |= self._best(self.worth, fit, count - len(found), [*taken, *found.values()], gap)
        return [self._item("points", at, span) for at, span in found.items()]

    def _best(
        self, rank: Table, fit: Table, count: int, taken: list[Span], gap: int, doubtful: Table | None = None
    ) -> Iterator[tuple[int, Span]]:
        """Up to `count` sentences with their context. They repeat nothing, and lie `gap` words from what is taken."""
        taken, offsets = list(taken), self.timeline.offsets
        free, stop = np.ones(len(fit), bool), len(taken) + count
        least = np.quantile(self.worth, _SUBJECT_QUANTILE)
        for span in taken:
            free[slice(*span)] = False
        for at in np.flatnonzero(fit)[np.argsort(-rank[fit], kind="stable")].tolist():
            if len(taken) >= stop:
                return
            reach = max(gap, 1 if self.terms[at] < 3 else 0)  # "Then it's decided" belongs to the item beside it.
            close = (offsets[a] - reach < offsets[at + 1] and offsets[at] < offsets[b] + reach for a, b in taken)
            if any(close) or any(self._repeats(at, span) for span in taken):
                continue
            span = self._with_context(at, free)
            ends = [span.first, span.stop - 1]
            slight = doubtful is not None and doubtful[at] and self.worth[ends].max() < least
            if self.terms[list(set(ends))].sum() >= 3 and not slight:
                free[slice(*span)] = False
                taken.append(span)
                yield at, span

    def _repeats(self, at: int, span: Span) -> bool:
        """Whether a sentence says again what an item does, as a closing summary would."""
        timeline, ends = self.timeline, [span.first, span.stop - 1]
        similarity = float((timeline.vectors[ends] @ timeline.vectors[at]).max())
        if not 0.5 < similarity <= _ALIKE:
            return similarity > _ALIKE
        own, *others = (set(terms(timeline.sentences[n].text, timeline.language)) for n in (at, *ends))
        return len(own & set.union(*others)) >= 0.55 * len(own)

    def _is_own_item(self, near: int, at: int) -> bool:
        """Whether a neighbour is a decision, task or question in its own right, and not the same one."""
        same = self._chances[near].argmax() == self._chances[at].argmax() and self._chances[at].sum() > _LEAST_ACT
        one_matter = self.timeline.vectors[near] @ self.timeline.vectors[at] > 0.45 or self.terms[at] < 3
        return bool(self._chances[near].max() > _PLAIN and not (same and one_matter))

    def _with_context(self, at: int, free: Table) -> Span:
        """From the sentence to the one near it that best says what it is about, unless it says so itself."""
        timeline, merit = self.timeline, self.reading.sentences["merit"]
        plain = self._chances[at].max() > _PLAIN and merit[at] > 0.3 and self.terms[at] >= 4
        plain = plain and self.scores.highlight[at] > 0.5  # One that minutes wouldn't note seldom names its subject.
        alone = self.worth[at] + _ALONE * (min(self.terms[at], 10) - 5 + merit[at]) + 4 * plain
        choices = [(alone, Span(at, at + 1))]
        for near in range(max(0, at - _REACH), min(len(timeline), at + _REACH)):
            span = Span(min(near, at), max(near, at) + 1)
            short = timeline.words[[near, at]].sum() <= _MOST_WORDS and timeline.size(span) <= _QUOTED_WORDS
            if near == at or any(self._is_own_item(n, at) for n in range(*span) if n != at):
                continue
            if short and self.terms[near] > 1 and self.aside[near] < 0.5 and free[slice(*span)].all():
                related = float(timeline.vectors[near] @ timeline.vectors[at])
                same = timeline.speaker_ids[near] == timeline.speaker_ids[at]
                gain = 3 * related + 0.4 * (near < at) + 0.4 * same - 0.25 * abs(near - at)
                choices.append((self.worth[near] + gain, span))
        return max(choices)[1]

    def _item(self, kind: str, at: int, span: Span) -> Item:
        return quoted(self.timeline, kind, span)._replace(key=at)

    def _action(self, at: int, span: Span, names: Sequence[str]) -> Item:
        due = deadline_in(self.timeline.sentences[at].text, self.timeline.language)
        return self._item("actions", at, span)._replace(owner=self._owner(at, names), due=due)

    def _owner(self, at: int, names: Sequence[str]) -> str:
        """Who promises, or is named in a request, or takes it up. Unnamed is better than misnamed."""
        timeline, acts = self.timeline, self.scores.acts
        speakers, act = timeline.speaker_ids, max(TASKS, key=lambda act: acts[act][at])
        if act == "promise":
            return timeline.placeholder(at) or "" if acts[act][at] > 0.3 else ""
        words = re.findall(r"\w+", timeline.sentences[at].text)
        ends = {*words[:3], *words[-1:]} if act == "request" else set(words[:2])
        firsts = (name.partition(" ")[0] for name in names)
        named = [number for number, first in enumerate(firsts) if first in ends and number != speakers[at]]
        if len(named) == 1:
            return f"@S{named[0] + 1}"
        replies = (n for n in range(at + 1, min(at + 3, len(timeline))) if speakers[n] != speakers[at])
        return next((timeline.placeholder(n) or "" for n in replies if acts["promise"][n] > 0.5), "")


def worth(reading: Reading, scores: Scores) -> Table:
    """How good a point each sentence makes, as log odds: it is worth noting, and reads well alone."""
    aside = scores.aside
    noted = np.log(scores.highlight) + _MERIT_WEIGHT * reading.sentences["merit"].astype(np.float64)
    value: Table = noted + 2 * np.log(1.01 - np.minimum(aside, 1)) - nearby(aside, 2, 2)
    return value


def quoted(timeline: Timeline, kind: str, span: Span) -> Item:
    """An item made of the first and the last sentence of `span`."""
    first, last = span.first, span.stop - 1
    text = stored_words(timeline, first)
    speakers = [timeline.placeholder(at) or "" if len(timeline.labels) > 1 else "" for at in (first, last)]
    if last > first:
        joint = f" — {speakers[1]}: " if speakers[1] not in ("", speakers[0]) else " […] " if last > first + 1 else " "
        text += joint + stored_words(timeline, last)
    return Item(kind, text, span, speaker=speakers[0])
