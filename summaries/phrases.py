"""The noun phrases of a recording, and where each is said."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from talktree.summaries.languages import wording_of
from talktree.summaries.tagging import Tagged
from talktree.transcript.terms import frequencies, token_terms
from talktree.transcript.timeline import Span, Timeline

_NOUN_PHRASE = re.compile(r"(?:J|(?<=[DJ])[EG]|(?<=[OC])G(?=N))*[NP]+(?:(?<=P)#(?![NP#]))?")
_MOST_WORDS = 4
_RAREST = 3e-7


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    stems: frozenset[str]
    words: int
    rarity: float
    """From 0 for everyday words to 1 for words that general use hardly knows."""
    proper: bool
    article: str
    """The article that it is mostly said with, if any."""


class Phrases:
    """`all` has each distinct phrase. The arrays have a row for each time that one is said, in order."""

    def __init__(self, timeline: Timeline, tagged: Tagged, ends: NDArray[np.int64]) -> None:
        self._tagged, self._language = tagged, timeline.language
        self._wording = wording_of(timeline.language)
        self._people = _people(timeline, tagged)
        said: defaultdict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)
        stems = {word: _stem(word, self._language) for word in set(tagged.words)}
        self._stems = [stems[word] for word in tagged.words]
        for first, stop in self._mentions():
            said[tuple(self._stems[first:stop])].append((first, stop))
        self.all = [self._phrase(key, places) for key, places in said.items()]
        rows = sorted((first, number) for number, places in enumerate(said.values()) for first, _ in places)
        self.places, self.ids = np.array(rows, np.int64).reshape(-1, 2).T
        self.sentences = np.searchsorted(ends, self.places)
        self.counts = np.bincount(self.ids, minlength=len(self.all))

    def rows(self, span: Span) -> slice:
        return slice(*np.searchsorted(self.sentences, span))

    def _mentions(self) -> Iterator[tuple[int, int]]:
        words, tags = self._tagged
        before = None
        for match in _NOUN_PHRASE.finditer(tags):
            first, stop = match.span()
            while first < stop and self._is_vague(first) and (tags[first] not in "NP" or first + 1 == stop):
                first += 1
            stems = self._stems[first:stop]
            if not 0 < len(stems) == len(set(stems)) <= _MOST_WORDS or not self._people.isdisjoint(words[first:stop]):
                continue
            if all(map(self._is_vague, range(first, stop))):
                continue
            yield first, stop
            if tags[first] in "JEG" and tags[stop - 2] in "NP":
                yield first + 1, stop
            if before and tags[before[1] : first] == "O" and stop - before[0] <= _MOST_WORDS:
                yield before[0], stop
            before = first, stop

    def _is_vague(self, at: int) -> bool:
        word = self._tagged.words[at].lower()
        return word in self._wording.vague or word.removesuffix("s") in self._wording.vague

    def _phrase(self, stems: tuple[str, ...], places: list[tuple[int, int]]) -> Phrase:
        words, tags = self._tagged
        forms = [tuple(words[first:stop]) for first, stop in places]
        form = forms[0] if len(forms) == 1 else Counter(forms).most_common(1)[0][0]
        leads = [words[first - 1] for (first, _), said in zip(places, forms, strict=True) if said == form]
        articles = [lead for lead in leads if lead in self._wording.articles]
        article = articles[0] if 2 * len(articles) > len(leads) else ""
        first, stop = places[forms.index(form)]
        rarity = max(_rarity(word, self._language) for word in form)
        return Phrase(
            _joined(form, self._language), frozenset(stems), len(form), rarity, "P" in tags[first:stop], article
        )


def _joined(words: tuple[str, ...], language: str) -> str:
    if language in ("zh", "ja"):
        return re.sub(r"(?<![!-~]) (?![!-~])", "", " ".join(words))
    return " ".join(words).replace("_", "") if words[0].endswith("_") or words[-1].endswith("_") else " ".join(words)


@lru_cache(maxsize=100_000)
def _stem(word: str, language: str) -> str:
    return "".join(token_terms(word, language)) or word.lower()


def _rarity(word: str, language: str) -> float:
    frequency = frequencies(language).get(word.lower(), _RAREST)
    return min(1.0, max(0.0, math.log(3e-4 / frequency) / math.log(3e-4 / _RAREST)))


def _people(timeline: Timeline, tagged: Tagged) -> set[str]:
    """Words that are people's names: those in the speakers' labels, and those greeted, introduced or addressed."""
    words, tags = tagged
    introduction = wording_of(timeline.language).introduction.pattern
    names = {word for label in timeline.labels for word in re.findall(r"\w+", label) for word in (word, word.title())}
    seen: Counter[str] = Counter()
    addressed: Counter[str] = Counter()
    for match in re.finditer("N+" if timeline.language == "de" else "P+", tags):
        first, stop = match.span()
        name = words[first:stop]
        seen.update(name)
        lead = " ".join(words[max(0, first - 3) : first]).lower().rstrip(" ,.").replace(" '", "'")
        if len(name) < 4 and all(map(str.istitle, name)):
            introduced = any(cue.end() == len(lead) for cue in introduction.finditer(lead))
            asked = tags[first - 1] in ".," and tags[stop] == "," and "S" in tags[stop + 1 : stop + 4]
            if introduced or asked or not names.isdisjoint(name):
                addressed.update(name)
    return {word for word in names if not word.islower()} | {
        w for w, count in addressed.items() if 8 * count >= seen[w]
    }
