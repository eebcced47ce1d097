"""Decisions and action items, in the speakers' own words. A doubtful one is left out."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from talktree.summaries.commitments import COMMITMENTS, Commitments
from talktree.summaries.tidy import tidy, without_fillers
from talktree.summaries.types import Item, Kind
from talktree.summaries.wording import Cue, plain
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline

_REPLY_SENTENCES = 3
_RECENT_SENTENCES = 7
_EXCHANGE_WORDS = 40
_NEW_CLAUSE = re.compile(r", (?:but|so|and)(?= |$)| but(?= |$)")
_QUESTION_MARKS = ("?", "？")
_NOBODY = re.compile(r"(?:It|That|This|They|He|She|We|You|There|Who|Which|What|[A-Z]\w*(?:one|body|thing))")


def find_items(timeline: Timeline, kind: Kind, span: Span, names: Mapping[str, str]) -> list[Item]:
    if timeline.language not in COMMITMENTS:
        return []
    talk = _Talk(timeline, span, names)
    found = map(talk.decision if kind == "decisions" else talk.action, range(*span))
    return without_repeats(filter(None, found), kind, timeline.language)


def without_repeats(items: Iterable[Item], kind: Kind, language: str) -> list[Item]:
    """Leave out those that earlier ones say between them, as a closing summary does. Two people may share a task."""
    kept: dict[Item, set[str]] = {}
    for item in items:
        words = set(terms(item.text, language))
        alike = (kept[k] for k in kept if kind == "decisions" or k.owner == item.owner or None in (k.owner, item.owner))
        repeated = set().union(*(shared for other in alike if len(shared := words & other) >= min(2, len(words))))
        if len(repeated) < 0.7 * len(words):
            kept[item] = words
    return list(kept)


def speaker_called(name: str, timeline: Timeline, names: Mapping[str, str]) -> int | None:
    """The one speaker whose name, or else label, has all the words of `name`."""
    wanted = set(name.casefold().split())
    shown = (set(re.findall(r"[\w'’-]+", names.get(label, label).casefold())) for label in timeline.labels)
    found = [number for number, words in enumerate(shown) if wanted and wanted <= words]
    return found[0] if found and len({names.get(timeline.labels[n], n) for n in found}) == 1 else None


class _Talk:
    def __init__(self, timeline: Timeline, span: Span, names: Mapping[str, str]) -> None:
        self.timeline, self.span, self.names = timeline, span, names
        self.cues: Commitments = COMMITMENTS[timeline.language]
        self.said = cache(lambda number: plain(without_fillers(timeline.sentences[number].text, timeline.language)))

    def decision(self, at: int) -> Item | None:
        cues = self.cues
        if self._rest(self._meant(cues.decision, at)) >= 1:
            return self._item(at)
        if self._meant(cues.verdict, at):
            return self._settled(at)
        concluded = cues.conclusion.pattern.match(self.said(at)) and self._rest(self._meant(cues.conclusion, at)) >= 2
        if concluded and self._takes_up(at):
            return self._item(at)
        if self._rest(self._meant(cues.proposal, at, asks=True)) >= 2 and self._reply(at, cues.agreement):
            return self._item(at)
        return None

    def action(self, at: int) -> Item | None:
        cues = self.cues
        if self._meant(cues.volunteer, at) and (item := self._volunteered(at)):
            return item
        if self._meant(cues.request, at, asks=True) and len(self._terms(at)) >= 2:
            return self._accepted(at)
        if self._meant(cues.promise, at) and len(self._terms(at)) >= 2:
            return self._item(at)
        if self._meant(cues.offer, at) and len(self._terms(at)) >= 2 and self._in_exchange(at):
            return self._item(at)
        if (match := self._meant(cues.assignment, at)) and len(self._terms(at)) >= 3:
            return self._assigned(at, match.string[: match.start()])
        return None

    def _meant(self, cue: Cue, at: int, *, asks: bool = False) -> re.Match[str] | None:
        """The cue's match, unless it is a question, a condition, a quotation or about the running of the meeting."""
        text = self.said(at)
        match = cue.pattern.search(text)
        if not match or (text.endswith(_QUESTION_MARKS) and not asks):
            return None
        before = text[: match.start()]
        quoted = '"' in before or "“" in before or text.count('"') % 2
        unreal = self.cues.unreal.pattern.search(_NEW_CLAUSE.split(before)[-1])
        return None if quoted or unreal or self.cues.on_the_spot.pattern.search(text) else match

    def _rest(self, match: re.Match[str] | None) -> int:
        """How many content words follow a match."""
        rest = terms(match.string[match.end() :], self.timeline.language) if match else []
        return sum(len(term) > 2 or not term.isascii() for term in rest)

    def _in_exchange(self, at: int) -> bool:
        """Whether another speaker has the word shortly before or after."""
        offsets = self.timeline.offsets
        first, stop = np.searchsorted(offsets, [offsets[at] - _EXCHANGE_WORDS, offsets[at + 1] + _EXCHANGE_WORDS])
        speakers = self.timeline.speaker_ids[max(0, min(first, at - 1)) : stop]
        return bool((speakers != self.timeline.speaker_ids[at]).any()) or not self.timeline.labels

    def _settled(self, at: int) -> Item | None:
        """With "Then it's decided", the matter is in that sentence, the speaker's next one, or the last proposal."""
        if len(self._terms(at)) >= 3:
            return self._item(at)
        after = at + 1
        goes_on = after < self.span.stop and self._speaker(after) == self._speaker(at)
        if goes_on and self._takes_up(after) and not self.said(after).endswith(_QUESTION_MARKS):
            return self._item(after)._replace(span=Span(at, after + 1))
        return next((self._item(n) for n in self._before(at) if self.cues.proposal.pattern.search(self.said(n))), None)

    def _volunteered(self, at: int) -> Item | None:
        """ "I'll do that", after the sentence that says what is needed."""
        for number in self._before(at)[:3]:
            if self.cues.need.pattern.search(self.said(number)) and len(self._terms(number)) >= 3:
                return self._after(number, at)
        return None

    def _before(self, at: int) -> range:
        return range(at - 1, max(at - _RECENT_SENTENCES, 0) - 1, -1)

    def _after(self, matter: int, at: int) -> Item:
        item = self._item(at)
        return item._replace(text=f"{self._item(matter).text} {item.text}")

    def _takes_up(self, at: int) -> bool:
        """Whether a sentence repeats words that another speaker has just said."""
        before = (n for n in self._before(at) if self._speaker(n) != self._speaker(at))
        return len(self._terms(at) & set().union(*map(self._terms, before))) >= 2

    def _accepted(self, at: int) -> Item | None:
        """A request is a task once someone agrees to it. It is quoted by that promise, if there is one."""
        reply = self._reply(at, self.cues.assent)
        if reply is None:
            return None
        if any(
            cue.pattern.search(self.said(reply)) for cue in (self.cues.promise, self.cues.offer, self.cues.volunteer)
        ):
            return self._after(at, reply)
        return self._item(at)._replace(owner=self._speaker(reply))

    def _assigned(self, at: int, before: str) -> Item | None:
        """A task that follows the name of someone present."""
        item, words = self._item(at), re.findall(r"[\w'’-]+", before)
        called = (" ".join(words[-count:]) for count in (2, 1) if words and words[-1].title() in item.text)
        owners = (speaker_called(name, self.timeline, self.names) for name in called)
        owner = next((owner for owner in owners if owner is not None), None)
        name = re.match(r"[A-Z][a-z]+(?=(?: [A-Z][a-z]+)? will )", item.text)
        return item._replace(owner=owner) if owner is not None or (name and self._is_addressed(name[0])) else None

    def _is_addressed(self, name: str) -> bool:
        pattern = re.compile(rf"^{name},|, {name}[.?!]|(?:I'm|name is) {name}\b")
        return not _NOBODY.fullmatch(name) and any(
            pattern.search(sentence.text) for sentence in self.timeline.sentences
        )

    def _reply(self, at: int, cue: Cue) -> int | None:
        """The next thing that another speaker says, if it comes soon and opens with the cue."""
        following = range(at + 1, min(at + 1 + _REPLY_SENTENCES, len(self.timeline)))
        reply = next((n for n in following if self._speaker(n) != self._speaker(at)), None)
        if reply is None or re.search(r"\b(?:but|not|no(?! problem| objection)|can't|don't)\b", self.said(reply)):
            return None
        opening = re.sub(r"^ (?:yeah|yes|okay|ok)[,.]?(?= \w)", "", self.said(reply))
        return reply if cue.pattern.match(self.said(reply)) or cue.pattern.match(opening) else None

    def _item(self, at: int) -> Item:
        return Item(tidy(self.timeline.sentences[at].text, self.timeline.language), self._speaker(at), Span(at, at + 1))

    def _terms(self, at: int) -> set[str]:
        return set(terms(self.said(at), self.timeline.language))

    def _speaker(self, at: int) -> int | None:
        number = int(self.timeline.speaker_ids[at])
        return number if number >= 0 else None
