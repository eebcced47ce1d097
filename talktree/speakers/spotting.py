"""Find what could be people's names in one sentence, whether or not it has capitals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from talktree.speakers.labels import fold
from talktree.speakers.spelling import TITLES
from talktree.speakers.unspaced import unspaced_names
from talktree.speakers.vocabulary import Look, look_of
from talktree.transcript.words import CJK

_LETTER = rf"[^\W_{CJK}]"
_TOKEN = re.compile(rf"{_LETTER}+(?:(?:-|['’](?![sS]\b)){_LETTER}+)*")
_CAPITAL = re.compile(rf"(?<!{_LETTER})(?<!\w['’])(?![a-z\d]){_TOKEN.pattern}")
_INNER_CAPITAL = re.compile(r"(?<=.)(?!I\b)[A-ZÀ-ÞА-Я][a-zß-ÿа-я]")
_NAME_CASE = re.compile(r"(?:Ma?c|D[aeiu]|L[aeo]|[OD]['’])?.[^A-Z]+(?:(?<=['’-])[A-Z][^A-Z]+)*|[A-Z]J")
_PARTICLE = r"(?:(?:van|von|de|del|della|der|den|da|di|dos|du|la|le|al|el|bin|ibn|ben|ter|[A-Z]\.) ){0,2}"
_NEXT_WORD = re.compile(rf" ({_PARTICLE}(?:[ae]l-|de(?=[A-Z]))?)({_TOKEN.pattern})")
_TITLE = re.compile(r"(?<!\w)(\w+)\.? $")
_ORGANISATIONS = frozenset(
    """inc corp corporation company co ltd llc gmbh group capital bank securities partners markets research university
    college institute school hospital foundation street road avenue county city center centre labs systems""".split()
)
_MOST_WORDS = 4


class Spot(NamedTuple):
    """A possible name. `start` and `end` take in its title."""

    name: str
    title: str
    start: int
    end: int
    look: Look
    cased: bool


@dataclass(frozen=True)
class Spotter:
    language: str
    expected: frozenset[str] = frozenset()
    """The folded words of names that are likely to come up."""

    def spots(self, text: str) -> list[Spot]:
        found = list(self._spaced(text))
        if self.language in ("zh", "ja"):
            names = unspaced_names(text, self.language, self.expected)
            found += [Spot(name, title, start, end, look, True) for name, title, start, end, look in names]
        return sorted(found, key=lambda spot: spot.start)

    def look(self, word: str) -> Look:
        look = look_of(word, self.language)
        if self.expected and look != "never" and fold(word) in self.expected:
            return "either" if look in ("word", "either") else "given"
        return look

    def _spaced(self, text: str) -> Iterator[Spot]:
        cased, done = _is_cased(text), 0
        for token in (_CAPITAL if cased else _TOKEN).finditer(text):
            word, start = token[0], token.start()
            if start < done or (look := self.look(word)) == "never" or (cased and not _is_capitalised(word)):
                continue
            if look == "word" and not (cased and start):
                continue
            before = _TITLE.search(text, max(0, start - 16), start)
            title = before[0].strip() if before and fold(before[1]) in TITLES else ""
            words, end = self._rest(text, token, cased)
            if look == "word" and not title and any(self.look(other) == "given" for other in words[1:]):
                continue  # "Analyst Maria Lopez": the name starts later.
            done = end
            if not any(other.lower() in _ORGANISATIONS for other in words):
                name = " ".join(words)
                start -= len(title) + bool(title)
                yield Spot(name if cased else name.title(), title.capitalize(), start, end, look, cased)

    def _rest(self, text: str, first: re.Match[str], cased: bool) -> tuple[list[str], int]:
        """The words of the name that starts with `first`, and where it ends."""
        words, end = [first[0]], first.end()
        while len(words) < (_MOST_WORDS if cased else 2) and (following := _NEXT_WORD.match(text, end)):
            word, look = following[2], self.look(following[2])
            if cased and word[0].isupper() and word.lower() in _ORGANISATIONS:
                return [*words, word], following.end()
            if cased:
                everyday = look == "word" and (len(words) > 1 or self.language == "de") and not following[1]
                fits = _is_capitalised(word) and look != "never" and (not everyday or self._is_surname(words))
            else:
                fits = look in ("given", "rare", "proper") or (look == "either" and fold(word) in self.expected)
            if not fits:
                break
            if word != words[-1]:
                words.append(following[1] + word)
            end = following.end()
        return words, end

    def _is_surname(self, words: list[str]) -> bool:
        """Whether an everyday word after `words` can still belong to the name."""
        return all(self.look(word) == "given" for word in words)


def _is_cased(text: str) -> bool:
    """Whether capitals mean anything here. Captions have none, or nothing else, or one for "I" and the first word."""
    if text.isupper():
        return False
    return bool(_INNER_CAPITAL.search(text)) or (not text[:1].islower() and not text[-1:].isalnum())


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() and bool(_NAME_CASE.fullmatch(word))
