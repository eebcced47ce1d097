"""Gather the forms of a name under one person: "Bob", "Robert Lee", "Mr. Lee" and "Robbert"."""

from collections import Counter
from collections.abc import Iterable, Sequence

from talktree.speakers.cues import OWN, Use
from talktree.speakers.spelling import is_nickname, is_typo, name_words, sound
from talktree.speakers.spotting import Spot
from talktree.speakers.vocabulary import look_of

_MOST_COMPARED = 300
"""Only the commonest names take in variants, which keeps the work linear in a very long recording."""


def same_word(one: str, other: str) -> bool:
    """Whether two folded words can be one name, misheard. Two known names such as Maria and Mario can't."""
    if sound(one) == sound(other):
        return True
    if not is_typo(sound(one), sound(other)) or min(len(one), len(other)) < 4:
        return False
    return not {look_of(one, "en"), look_of(other, "en")} <= {"given", "either"}


def same_given_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    clipped = 4 <= len(short) <= len(long) - 3 and long.startswith(short) and look_of(short, "en") == "rare"
    return clipped or same_word(one, other) or is_nickname(one, other)


def can_be(spoken: str, name: str) -> bool:
    """Whether a spoken name can stand for the whole `name`."""
    said, words = name_words(spoken), name_words(name)
    if not said or not words:
        return False
    if len(said) == 1:
        return same_given_name(said[0], words[0]) or any(same_word(said[0], word) for word in words[1:])
    surname = len(words) == 1 or is_typo(sound(said[-1]), sound(words[-1])) or said[-1] == words[-1]
    return set(said) <= set(words) or (same_given_name(said[0], words[0]) and surname)


class People:
    """The names of a recording, each under a key. People who share a first name share a key."""

    def __init__(self, uses: Iterable[Use]) -> None:
        self._uses = [use for use in uses if name_words(use.spot.name)]
        self._heads: dict[str, str] = {}
        self._surnames: dict[str, Counter[str]] = {}
        heads: list[str] = []
        for word, _ in Counter(name_words(use.spot.name)[0] for use in self._uses).most_common():
            kin = (head for head in heads if same_given_name(word, head))
            self._heads[word] = next(kin, word) if len(self._heads) < _MOST_COMPARED else word
            if self._heads[word] == word:
                heads.append(word)
        for use in self._uses:
            first, *rest = name_words(use.spot.name)
            if not rest and not first.isascii() and use.spot.look == "given" and len(first) in (2, 3):
                rest = [first[0]] if first[0] >= "\u4e00" else []  # A Chinese name starts with its surname.
            if rest and use.spot.look != "word":
                self._surnames.setdefault(rest[-1], Counter())[self._heads[first]] += 1
        self.uses: dict[str, list[Use]] = {}
        for use in self._uses:
            self.uses.setdefault(self.key(use.spot), []).append(use)

    def key(self, spot: Spot) -> str:
        first, *rest = name_words(spot.name)
        bearers = self._surnames.get(first, ())
        if not rest and len(bearers) == 1 and (spot.title or spot.look in ("rare", "proper")):
            return next(iter(bearers))
        return self._heads.get(first, first)

    def fullest(self, key: str, voted: Sequence[tuple[Spot, float]]) -> str:
        """The fullest form of a name, given the forms that voted for a speaker and the weight of each."""
        weights: dict[str, float] = {}
        for spot, weight in voted:
            weights[spot.name] = weights.get(spot.name, 0.0) + weight
        best = max(weights, key=weights.__getitem__)
        full = [name for name in weights if " " in name and weights[name] > min(0.3, weights[best] / 2)]
        if not full:
            # A surname from elsewhere must belong to someone who is there, and have no rival.
            present = [
                use for use in self.uses.get(key, ()) if use.cue in OWN or use.cue in ("introduction", "handover")
            ]
            names = [use.spot.name for use in present if len(use.spot.name) > len(best) and _extends(best, use.spot)]
            if names and all(can_be(name, names[0]) for name in names):
                return names[0]
        name = max(full, key=weights.__getitem__, default=best)
        spot = next(spot for spot, _ in voted if spot.name == name)
        if not spot.title or " " in name:
            return name
        return name + spot.title if name[0] >= "\u3040" else f"{spot.title} {name}" if spot.look != "given" else name


def _extends(short: str, spot: Spot) -> bool:
    if short[0] >= "\u3040":
        return spot.name.startswith(short)
    return " " in spot.name and spot.look != "word" and can_be(short, spot.name)


def respell(name: str, attendees: Sequence[str], known: Sequence[str]) -> str:
    """The attendee who is meant; or else the words that were spoken, as the library spells them."""
    if len(meant := _closest(name, attendees)) == 1:
        return meant[0]
    if meant or not (alike := _closest(name, known)):
        return name
    if " " in name:
        return alike[0] if len(alike) == 1 and " " in alike[0] else name
    # A first name alone doesn't show that this is the person who is known, so it gains no surname.
    spellings = {
        word
        for other in alike
        for word in other.split()
        if same_word(*(name_words(name)[:1] + (name_words(word) or ("",))[:1]))
    }
    return spellings.pop() if len(spellings) == 1 else name


def _closest(name: str, among: Sequence[str]) -> list[str]:
    fitting = [other for other in dict.fromkeys(among) if can_be(name, other)]
    return [other for other in fitting if set(name_words(name)) <= set(name_words(other))] or fitting
