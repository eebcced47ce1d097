"""What dictionaries say of a word. This picks what the tagger reads, and stands in for it outside English."""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Literal

from talktree.speakers.labels import ROLE_WORDS, fold
from talktree.speakers.spelling import TITLES, nicknames
from talktree.transcript.terms import frequencies, stop_words
from talktree.transcript.words import CJK

Look = Literal["given", "either", "rare", "proper", "word", "never"]
"""A given name; one that is an everyday word too; a word in no list; a known surname, place or brand; an everyday
word; and a word that can't be part of a name."""

LETTER = rf"[^\W_{CJK}]"
TOKEN = re.compile(rf"{LETTER}+(?:(?:-|['’](?![sS]\b)){LETTER}+)*")
_PLAIN = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_CONTRACTION = re.compile(r"'(?:s|m|d|t|re|ve|ll)$")
_INNER_CAPITAL = re.compile(r"(?<=.)(?!I\b)[A-ZÀ-ÞА-Я][a-zß-ÿа-я]")
_NAME_CASE = re.compile(r"(?:Ma?c|D[aeiu]|L[aeo]|[OD]['’])?.[^A-Z]+(?:(?<=['’-])[A-Z][^A-Z]+)*|[A-Z]J")


@lru_cache(maxsize=50_000)
def look_of(word: str, language: str) -> Look:
    lower = word.lower().replace("’", "'")
    folded = fold(lower)
    if folded in ROLE_WORDS or folded in TITLES or len(word) < 2 or not _PLAIN.fullmatch(word):
        return "never"
    everyday = _in_dictionary(lower)
    # Many of the nicknames are everyday words, which only the tagger can tell from names.
    given = folded in given_names() or (folded in nicknames() and (language == "en" or not everyday))
    if lower in stop_words(language) or _CONTRACTION.search(lower):
        return "either" if given and language == "en" else "never"
    if given:
        return "either" if language == "en" and everyday else "given"
    if "-" in lower:
        looks = [look_of(part, language) for part in lower.split("-")]
        return "given" if looks[0] == "given" else "word" if {"word", "never"} >= set(looks) else "rare"
    if language != "en":
        return "word" if lower in frequencies(language) else "rare"
    return "word" if everyday else "proper" if lower in frequencies(language) else "rare"


def is_cased(text: str) -> bool:
    """Whether capitals mean anything here. Captions have none, or nothing else, or one for "I" and the first word."""
    if text.isupper():
        return False
    return bool(_INNER_CAPITAL.search(text)) or (not text[:1].islower() and not text[-1:].isalnum())


def is_capitalised(word: str) -> bool:
    return word[0].isupper() and bool(_NAME_CASE.fullmatch(word))


def is_noun(word: str) -> bool:
    """Whether `word` is most often an English noun in the singular."""
    return _in_dictionary(word.lower(), "NN ")


def may_open_name(token: re.Match[str], look: Look, cased: bool) -> bool:
    """An everyday word needs a capital that isn't the sentence's own."""
    if look == "never" or (cased and not is_capitalised(token[0])):
        return False
    return look != "word" or (cased and token.start() > 0)


@cache
def given_names() -> frozenset[str]:
    worldwide = files("talktree.language").joinpath("given_names.txt").read_text("utf-8").split()
    return frozenset([*worldwide, *(name for formal in nicknames().values() for name in formal)])


@cache
def _dictionary() -> list[str]:
    """Sorted lines of an English word, in its usual case, and its part of speech. Importing textblob takes seconds."""
    text = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt"))).read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith(";;;")]


def _in_dictionary(word: str, part: str = "") -> bool:
    lines, start = _dictionary(), f"{word} {part}"
    at = bisect_left(lines, start.removesuffix(" ") if part else start)
    return at < len(lines) and f"{lines[at]} ".startswith(start)
