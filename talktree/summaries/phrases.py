"""The noun phrases of a recording, and where each is said."""

import math
import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from talktree.language.wording_by_language import wording_of
from talktree.summaries.parsed import Parsed
from talktree.summaries.people import people
from talktree.summaries.tables import (
    ACTIVITY,
    DESCRIBED,
    JOINED,
    LINKED,
    MENTION,
    PAIRED,
    PHRASE,
    PLAIN,
    Flags,
    Numbers,
    Table,
    occurrences,
)
from talktree.transcript.terms import frequencies, term_id, terms

_MOST_WORDS = 6
_NOUN_PHRASE = re.compile(r"(?=[JEGNP])(?:J|(?<=[DJA])[EG])*([NP]+(?:(?<=P)#(?![NP#]))?)")
_NAME = re.compile(r"P(?:(?<=NP)P*+(?!N)|(?<!PP)P*(?=N))")
_ABSTRACT = re.compile(r"(?:ion|ment|ing|ity|ance|ence|acy|ness|ship|ics|ure|ogy|ung|keit|heit|dad)s?$")
_RAREST = 3e-7


class Phrases(NamedTuple):
    texts: list[str]
    table: Table
    """A `PHRASE` for each text."""
    mentions: Table
    """A `MENTION` for each time that one is said, in order."""


class _Word(NamedTuple):
    key: int
    """The same for the forms of one word."""
    term: int
    rarity: float
    vague: bool
    plural: bool
    abstract: bool
    article: int


def find_phrases(parsed: Parsed) -> Phrases:
    columns = np.array([_word(word, parsed.language) for word in parsed.vocabulary], np.float64).T
    words = dict(zip(_Word._fields, columns[:, parsed.ids], strict=True))
    firsts, stops, forms, whole = _mentions(parsed, words["vague"] > 0)
    places = firsts[:, None] + np.arange(_MOST_WORDS)
    inside = places < stops[:, None]
    places = np.where(inside, places, firsts[:, None])
    content = np.sort(words["term"][places] * inside)
    kept = ~((np.diff(content) == 0) & (content[:, 1:] > 0)).any(axis=1)  # A word said twice is a restart.
    firsts, stops, forms, whole, places, inside = (x[kept] for x in (firsts, stops, forms, whole, places, inside))
    _, ids = np.unique(_hashed(words["key"][places] * inside), return_inverse=True)
    # A plural makes the better title, if it is said at all often.
    usual = _commonest(ids, _hashed((parsed.ids[places] + 1) * inside), 1 + 2 * words["plural"][stops - 1])
    table = _table(parsed, words, places[usual], inside[usual])
    table["form"], table["count"] = forms[usual], np.bincount(ids)
    articles = words["article"][firsts - 1]
    # "The PowerShell team" and "those stations" don't show that the name or the plural alone takes an article.
    definite = np.where((table["proper"] | table["plural"])[ids], articles == 1, parsed.are("DJY")[firsts - 1])
    table["article"] = np.bincount(ids, definite & whole) > np.bincount(ids, whole) * (
        0.4 + 0.25 * (table["proper"] | table["plural"])
    )
    table["article"] &= parsed.language == "en"

    mentions = np.zeros(len(ids), MENTION)
    mentions["phrase"], mentions["sentence"], mentions["whole"] = ids, parsed.sentence_of(firsts), whole
    announced = parsed.find(parsed.wording.announcement)[1]
    mentions["announced"] = np.isin(firsts - parsed.are("D")[firsts - 1], announced) | np.isin(firsts, announced)
    mentions["subject"] = whole & parsed.are(".,CRX")[firsts - 1 - parsed.are("D")[firsts - 1]]
    subjects = np.flatnonzero(mentions["subject"] & (articles != 1) & parsed.are("BVX")[stops])
    mentions["defined"][subjects] = parsed.follows(parsed.wording.definition, stops[subjects])
    spans = zip(firsts[usual].tolist(), stops[usual].tolist(), strict=True)
    return Phrases([_joined(parsed.words[first:stop], parsed.language) for first, stop in spans], table, mentions)


def _mentions(parsed: Parsed, vague: Flags) -> tuple[Numbers, Numbers, Numbers, Flags]:
    """Each mention's first word, stop and form, and whether it is all of a noun phrase rather than a part."""
    codes = parsed.codes.copy()
    codes[vague & parsed.are("JEG")] = ord("A")
    codes[people(parsed) | (np.roll(parsed.ids, -1) == parsed.ids) & parsed.are("NPJ")] = ord("X")
    codes[parsed.are("#") & parsed.where(str.isalpha)] = ord("X")  # "Windows 11" is a name, and "Anna two" isn't.
    shape = codes.tobytes().decode()
    first, noun, stop = _columns([(*match.span(), match.start(1)) for match in _NOUN_PHRASE.finditer(shape)], 3)[
        [0, 2, 1]
    ]
    telling = np.concatenate([[0], np.cumsum(~vague)])
    valid = (telling[stop] > telling[first]) & (stop - first <= 4)
    first, noun, stop = first[valid], noun[valid], stop[valid]
    lead = first - 1 - parsed.where(parsed.wording.articles.__contains__)[first - 1]
    before, touching = np.roll(first, 1), np.roll(stop, 1) == lead
    joint = parsed.where(parsed.wording.joints.__contains__)[lead] & touching
    closed = ~parsed.are("O")[stop]  # "Bikes for a third" is half of a phrase.
    names = _columns([match.span() for match in _NAME.finditer(shape)], 2)
    kinds: list[tuple[Any, ...]] = [
        (first, stop, np.ones(len(first), bool), np.where(noun > first, DESCRIBED, PLAIN), True),
        (noun, stop, (noun > first) & (telling[stop] > telling[noun]), PLAIN, False),
        (*names, ~vague[names[0]], PLAIN, False),
        (first - 1, stop, parsed.where(parsed.wording.novel.__contains__)[first - 1], DESCRIBED, True),
        (before, stop, touching & parsed.are("O")[lead] & closed, LINKED, True),
        (before, stop, joint & closed, np.where(parsed.are("C")[lead], PAIRED, JOINED), True),
        (lead, stop, (codes[lead] == ord("G")) & parsed.are(".,IO")[lead - 1] & closed, ACTIVITY, True),
    ]
    rows = np.hstack([np.stack(np.broadcast_arrays(a, b, form, whole))[:, kept] for a, b, kept, form, whole in kinds])
    rows = rows[:, (rows[1] - rows[0] <= _MOST_WORDS)]
    firsts, stops, forms, whole = rows[:, np.argsort(rows[0], kind="stable")]
    return firsts, stops, forms, whole > 0


def _table(parsed: Parsed, words: dict[str, Table], places: Numbers, inside: Flags) -> Table:
    """What can be told of each phrase from the words at its `places`."""
    table = np.zeros(len(places), PHRASE)
    content = inside & (words["term"][places] > 0)
    order = np.argsort(~content, axis=1, kind="stable")[:, :4]
    used, kept = np.take_along_axis(places, order, 1), np.take_along_axis(content, order, 1)
    table["terms"], table["rarity"] = words["term"][used] * kept, words["rarity"][used] * kept
    table["term_counts"] = np.minimum(occurrences(table["terms"], parsed.timeline.postings.terms), 2**16 - 1)
    table["proper"] = parsed.are("P")[places].any(axis=1)
    table["vague"] = words["vague"][places].any(axis=1)
    heads = places.max(axis=1, initial=0)
    table["plural"], table["abstract"] = words["plural"][heads], words["abstract"][heads]
    return table


def _columns(rows: list[tuple[int, ...]], width: int) -> Numbers:
    return np.array(rows, np.int64).reshape(-1, width).T


def _hashed(rows: Table) -> Table:
    powers = np.uint64(0x9E3779B97F4A7C15) ** np.arange(1, _MOST_WORDS + 1, dtype=np.uint64)
    hashes: Table = rows.astype(np.uint64) @ powers
    return hashes


def _commonest(groups: Numbers, values: Table, weights: Table) -> Numbers:
    """For each group, the first of its rows that has its commonest value."""
    _, kinds = np.unique(values, return_inverse=True)
    _, pairs = np.unique(groups * (len(groups) + 1) + kinds, return_inverse=True)
    order = np.lexsort((-np.bincount(pairs, weights)[pairs], groups))
    return order[np.unique(groups[order], return_index=True)[1]]


@lru_cache(maxsize=100_000)
def _word(word: str, language: str) -> _Word:
    wording, lower, found = wording_of(language), word.lower(), terms(word, language)
    frequency = frequencies(language).get(lower, _RAREST)
    return _Word(
        key=term_id(" ".join(found) or lower),
        term=term_id(max(found, key=len)) if found else 0,
        rarity=min(1.0, max(0.0, math.log(3e-4 / frequency) / math.log(3e-4 / _RAREST))),
        vague=word[0].isdigit() or lower in wording.vague or lower.removesuffix("s") in wording.vague,
        plural=word.endswith("s") and not word.endswith(("ss", "us", "is", "ics")),
        abstract=bool(_ABSTRACT.search(lower)),
        article={"the": 1, "a": 2, "an": 2}.get(lower, 0) if language == "en" else 0,
    )


def _joined(words: list[str], language: str) -> str:
    text = " ".join(words)
    if language in ("zh", "ja"):
        return re.sub(r"(?<![!-~]) (?![!-~])", "", text)
    return re.sub(r"(?<=[A-Z])_(?![a-z]{2})", "", text) if "_" in text else text
