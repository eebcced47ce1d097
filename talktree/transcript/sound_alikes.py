"""Words that sound like a misheard one. They are only ever offered, as many of them are right as they stand."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import jellyfish
from rapidfuzz.distance import Levenshtein

from talktree.transcript.matching import Replacement
from talktree.transcript.terms import TOKEN, frequencies, stop_words
from talktree.transcript.timeline import Timeline

_LEAST_LIKENESS = 0.68
_COMMON, _COMMON_PENALTY = 1e-5, 0.15
"""Everyday words are more often meant than misheard, so they must be closer."""
_MOST = 12


def sound_alikes(timeline: Timeline, replacement: Replacement) -> dict[str, float]:
    """Words and short phrases, in lower case, that sound like the old or the new text, with how much, up to 1."""
    given = [text.lower() for text in (*replacement.olds, replacement.new) if text]
    targets = [_letters(text) for text in given]
    common, stops = frequencies(timeline.language), stop_words(timeline.language)
    sizes = range(min(map(len, targets)) // 2, max(map(len, targets)) * 3 // 2 + 1)
    scores = {}
    for words in set(_phrases(timeline, max(len(text.split()) for text in given) + 1)):
        phrase = " ".join(words)
        if len(letters := _letters(phrase)) in sizes and not stops.issuperset(words):
            is_common = all(common.get(word, 0) > _COMMON for word in words)
            score = max(_likeness(letters, target) for target in targets) - _COMMON_PENALTY * is_common
            if score >= _LEAST_LIKENESS:
                scores[phrase] = score
    # "the Dencon" adds nothing to "Dencon", and "Dencun is" nothing to the right word.
    found: dict[str, float] = {}
    for phrase in sorted(scores, key=lambda phrase: (-scores[phrase], len(phrase), phrase)):
        if not any(f" {other} " in f" {phrase} " or f" {phrase} " in f" {other} " for other in (*given, *found)):
            found[phrase] = scores[phrase]
    return dict(list(found.items())[:_MOST])


def _phrases(timeline: Timeline, longest: int) -> Iterator[tuple[str, ...]]:
    for said in timeline.sentences:
        words = [word.replace("’", "'").removesuffix("'s") for word in TOKEN.findall(said.text.lower())]
        for size in range(1, longest + 1):
            yield from (tuple(words[at : at + size]) for at in range(len(words) - size + 1))


def _letters(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if letter.isalnum())


def _likeness(one: str, other: str) -> float:
    """The mean of how alike they are spelled and sound. Metaphone knows only Latin letters."""
    spelled = float(Levenshtein.normalized_similarity(one, other))
    if spelled < 2 * _LEAST_LIKENESS - 1 or not (_sound(one) and _sound(other)):
        return spelled
    return (spelled + float(Levenshtein.normalized_similarity(_sound(one), _sound(other)))) / 2


@lru_cache(maxsize=4096)
def _sound(letters: str) -> str:
    return jellyfish.metaphone(letters)
