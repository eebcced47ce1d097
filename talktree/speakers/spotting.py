"""Find what could be people's names in one sentence, whether or not it has capitals."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from talktree.speakers.labels import fold
from talktree.speakers.spelling import TITLES
from talktree.speakers.tagger import Tag, Tagger
from talktree.speakers.unspaced import unspaced_names
from talktree.speakers.vocabulary import LETTER, TOKEN, Look, is_capitalised, is_cased, is_noun, look_of, may_open_name

_CAPITAL = re.compile(rf"(?<!{LETTER})(?<!\w['’])(?![a-z\d]){TOKEN.pattern}")
_PARTICLE = r"(?:(?:van|von|de|del|della|der|den|da|di|dos|du|la|le|al|el|bin|ibn|ben|ter|[A-Z]\.) ){0,2}"
_NEXT_WORD = re.compile(rf" ({_PARTICLE}(?:[ae]l-|de(?=[A-Z]))?)({TOKEN.pattern})")
_TITLE = re.compile(r"(?<!\w)(\w+)\.? $")
_MOST_WORDS = 4
# In the tagger's log-odds. A doubtful word can still open a name, since its votes are weighed by the doubt.
_OPENS, _GOES_ON = -2.5, 0.0


class Spot(NamedTuple):
    """A possible name. `start` and `end` take in its title."""

    name: str
    title: str
    start: int
    end: int
    look: Look
    cased: bool
    tag: Tag | None = None


@dataclass(frozen=True)
class Spotter:
    language: str
    expected: frozenset[str] = frozenset()
    """The folded words of names that are likely to come up."""
    tagger: Tagger | None = None

    def spots(self, text: str) -> list[Spot]:
        found = list(self._spaced(text))
        if self.language in ("zh", "ja"):
            names = unspaced_names(text, self.language, self.expected)
            found += [Spot(name, title, start, end, look, True) for name, title, start, end, look in names]
        return sorted(found, key=lambda spot: spot.start)

    def _look(self, word: str, tag: Tag | None) -> Look:
        look = look_of(word, self.language)
        if self.expected and look != "never" and fold(word) in self.expected:
            return "either" if look in ("word", "either") else "given"
        if self.tagger is None:
            return look
        if tag is None or tag.person < _OPENS:
            return "never"
        return "either" if look == "word" and tag.person > _GOES_ON else look

    def _spaced(self, text: str) -> Iterator[Spot]:
        cased, done = is_cased(text), 0
        tags = self.tagger.tags(text) if self.tagger else {}
        for token in (_CAPITAL if cased else TOKEN).finditer(text):
            start, tag = token.start(), tags.get(token.start())
            if start < done or not may_open_name(token, look := self._look(token[0], tag), cased):
                continue
            title = self._title(text, start, tag if look in ("rare", "proper") else None)
            words, end = self._rest(text, token, cased, tags)
            doubtful = look == "word" or (tag is not None and tag.person < _GOES_ON)
            if doubtful and not title and any(look_of(other, self.language) == "given" for other in words[1:2]):
                continue  # "Analyst Maria Lopez": the name starts later.
            done, name = end, " ".join(words)
            start -= len(title) + bool(title)
            yield Spot(name if cased else name.title(), title.capitalize(), start, end, look, cased, tag)

    def _title(self, text: str, start: int, surname: Tag | None) -> str:
        """A known title, or before what may be a surname any noun with a capital: "Superintendent Okafor"."""
        if not (before := _TITLE.search(text, max(0, start - 20), start)):
            return ""
        office = surname and before.start() and before[0][:-1].istitle()
        return before[0].strip() if fold(before[1]) in TITLES or (office and is_noun(before[0][:-1])) else ""

    def _rest(self, text: str, first: re.Match[str], cased: bool, tags: Mapping[int, Tag]) -> tuple[list[str], int]:
        """The words of the name that starts with `first`, and where it ends."""
        words, end = [first[0]], first.end()
        while len(words) < (_MOST_WORDS if cased else 2) and (following := _NEXT_WORD.match(text, end)):
            word, tag = following[2], tags.get(following.start(2))
            look = self._look(word, tag)
            if look == "never" or (cased and not is_capitalised(word)):
                break
            if tag is not None:
                fits = tag.person > _GOES_ON or fold(word) in self.expected
            else:  # An everyday word is a surname only after a given name.
                fits = look != "word" or (cased and all(self._look(each, None) == "given" for each in words))
            if not fits:
                break
            if word != words[-1]:
                words.append(following[1] + word)
            end = following.end()
        return words, end
