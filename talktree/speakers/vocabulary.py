"""How much a single word looks like part of a person's name."""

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

Look = Literal["given", "either", "rare", "proper", "word", "never"]
"""A given name; one that is an everyday word too; a word in no list; a known surname, place or brand; an everyday
word; and a word that can't be part of a name."""

_NEVER = ROLE_WORDS | frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february march july september october november
    december god lord jesus christ gosh dude bro buddy mate guys folks everybody y'all ladies gentlemen ma'am mom mum
    mommy mummy dad daddy honey darling sweetie babe boss chief officer director vice senior deputy prime honor honour
    your majesty excellency siri alexa copilot chatgpt ok okay alright yeah yep yup nope ohh ooh ahh uhh umm hmm mmm
    mhm mm-hmm uh-huh aha wow whoa oops hey hi hello bye thanks thank sorry please welcome english covid""".split()
)
_NOT_GIVEN = frozenset(
    """ab app dell del ado kill bat charm chat day deliverance duty dunk win life left em experience fall flick tick
    sis governor green gory gum ham nanny hop hub bell gee fate von link little cage moss nap than obedience one ode
    pleasant pokey providence relief squat see silence sly vest crate salmon van vet temperance tiff bias wash west
    field wood king junior berry corny court cleat chick char serene falcon hob melody natty pink""".split()
)
_NOT_WORDS = frozenset("john ken justin peter maria louis chris william hugh donna tony eva len les lil di al".split())
_PLAIN = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_ENGLISH_ENDING = re.compile(r"(?:ing|tions?|ments?|ness|able|ized?|ally|ities|ity|'(?:s|m|d|t|re|ve|ll))$")


@lru_cache(maxsize=50_000)
def look_of(word: str, language: str) -> Look:
    lower = word.lower().replace("’", "'")
    folded = fold(lower)
    if folded in _NEVER or folded in TITLES or len(word) < 2 or not _PLAIN.fullmatch(word):
        return "never"
    given = folded in _given_names()
    if lower in stop_words(language):
        return "either" if given else "never"
    if given:
        return "either" if language == "en" and lower not in _NOT_WORDS and _in_dictionary(lower) else "given"
    if "-" in lower:
        looks = [look_of(part, language) for part in lower.split("-")]
        return "given" if looks[0] == "given" else "word" if {"word", "never"} >= set(looks) else "rare"
    if language != "en":
        return "word" if lower in frequencies(language) else "rare"
    if (
        _in_dictionary(lower)
        or _in_dictionary(lower.title(), "JJ")
        or (len(word) > 6 and _ENGLISH_ENDING.search(lower))
    ):
        return "word"
    return "proper" if lower in frequencies(language) else "rare"


@cache
def _given_names() -> frozenset[str]:
    worldwide = files("talktree.speakers").joinpath("given_names.txt").read_text("utf-8").split()
    return frozenset([*worldwide, *nicknames()]) - _NOT_GIVEN


@cache
def _dictionary() -> list[str]:
    """Sorted lines of an English word, in its usual case, and its part of speech. Importing textblob takes seconds."""
    text = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt"))).read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith(";;;")]


def _in_dictionary(word: str, tag: str = "") -> bool:
    lines, start = _dictionary(), f"{word} {tag}"
    at = bisect_left(lines, start)
    return at < len(lines) and lines[at].startswith(start)
