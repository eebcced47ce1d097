"""Where a recording says the words of a question, and how much each word tells."""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import extractOne

from talktree.language.questions import FRAMING
from talktree.retrieval.flow import after, before, flow_of
from talktree.retrieval.literals import Literal, literals_in
from talktree.transcript.terms import TOKEN, frequencies, stop_words, term_id, terms, token_terms
from talktree.transcript.timeline import Timeline, Vectors

_MOST_WORDS = 24
_COMMON, _UNLISTED = 3e-3, 1e-6
"""The frequencies of a word that tells nothing, and of one where the lists of common words end."""
_FRAMING_WEIGHT = 0.25
_ENDING, _SAME_WORD = 4, 0.6
"""Two forms of one word differ in at most so many last letters, or else begin alike for this share of their length."""
_COMPOUNDING = {"de", "nl", "sv", "da", "no", "fi"}


class Keyword(NamedTuple):
    word: str
    terms: tuple[str, ...]
    """Its stem, or for a Chinese word its pairs of characters."""
    weight: float
    """How much it tells in general, from near 0 to 1 for the rarest words."""
    literal: Literal | None = None
    """Set for a name that must be said just so."""


class Keywords(NamedTuple):
    """One row for each keyword, one column for each sentence."""

    words: tuple[Keyword, ...]
    counts: Vectors
    weights: Vectors
    """How much each tells within this recording. They add up to 1."""

    @property
    def said(self) -> Vectors:
        """1 where a sentence has the word."""
        return np.minimum(self.counts, 1)

    @property
    def near(self) -> Vectors:
        """1 where a sentence or one beside it has the word."""
        said = self.said
        near: Vectors = np.maximum.reduce([said, before(said), after(said)])
        return near


def asked_in(text: str, language: str) -> str:
    """The language of a question on a recording in `language`: that one, or English."""
    tokens = TOKEN.findall(text.lower())
    english, native = (sum(token in stop_words(each) for token in tokens) for each in ("en", language))
    return "en" if english > native and text.isascii() else language


@lru_cache(maxsize=256)
def keywords_of(text: str, language: str) -> tuple[Keyword, ...]:
    """The words of `text` to look for in a recording in `language`, the most telling first."""
    asked = asked_in(text, language)
    found: dict[tuple[str, ...], Keyword] = {}
    for literal in literals_in(text, asked):
        found[literal.text.lower(),] = Keyword(literal.text, literal.terms(language), 1.0, literal)
        text = text.replace(literal.text, literal.label * literal.needs_label)
    for word in _words(text, asked):
        if (own := token_terms(word, asked)) and (stems := token_terms(word, language)):
            frequency = frequencies(asked).get(word.lower(), _UNLISTED)
            rarity = min(max(math.log(_COMMON / frequency) / math.log(_COMMON / _UNLISTED), 0.1), 1.0)
            found.setdefault(stems, Keyword(word, stems, rarity * (_FRAMING_WEIGHT if own in _framing(asked) else 1)))
    return tuple(sorted(found.values(), key=lambda keyword: -keyword.weight)[:_MOST_WORDS])


def match(timeline: Timeline, text: str, *, strict: bool = False) -> Keywords:
    """With `strict`, a stem isn't enough: "access" is no form of "accessibility"."""
    words = keywords_of(text, timeline.language)
    counts = np.zeros((len(words), len(timeline)), np.float32)
    for row, word in zip(counts, words, strict=True):
        places = _places(timeline, word)
        row += np.bincount(_same_word(timeline, word, places) if strict else places, minlength=len(timeline))
    spread = np.log((timeline.offsets[-1] / 20 + 2) / ((counts > 0).sum(axis=1) + 1)).clip(0.1)
    weights = (spread * np.sqrt([word.weight for word in words])).astype(np.float32)
    return Keywords(words, counts, weights / max(weights.sum(), 1e-9))


def literal_sentences(timeline: Timeline, text: str) -> list[int]:
    """The sentences that hold a symbol, version or numbered name of `text`."""
    literals = (word for word in keywords_of(text, timeline.language) if word.literal)
    return [sentence for word in literals for sentence in _places(timeline, word).tolist()]


def is_framing(word: str, language: str) -> bool:
    """Whether a word is a stop word, or one that usually frames a question."""
    stems = token_terms(word, language)
    return not stems or stems in _framing(language)


@cache
def _framing(language: str) -> set[tuple[str, ...]]:
    return {tuple(terms(word, language)) for word in FRAMING.get(language, "").split()}


def _words(text: str, language: str) -> Iterator[str]:
    for token in TOKEN.findall(text):
        if language == "zh" and not token.isascii():
            import rjieba

            yield from (word for word in rjieba.cut(token) if len(word) > 1 or len(token) == 1)
        else:
            found = token_terms(token, language)
            yield from [token] if len(found) == 1 else found


def _places(timeline: Timeline, keyword: Keyword) -> NDArray[np.intp]:
    """The sentences that hold a word, as it is stemmed or else as a transcriber or a typist might have spelled it."""
    word, flow = keyword.word.lower(), flow_of(timeline)
    if keyword.literal:
        return flow.find(keyword.literal.pattern(timeline.language))
    if timeline.language == "zh" and not word.isascii():
        return flow.find(re.compile(re.escape(word)))
    if timeline.language in _COMPOUNDING and len(word) >= 5 and len(inside := flow.find(re.compile(re.escape(word)))):
        return np.union1d(inside, _posted(timeline, keyword.terms[0]))
    if len(places := _posted(timeline, keyword.terms[0])):
        return places
    if (len(word) >= 5 or keyword.word.isupper()) and len(places := flow.find(_spaced(word))):
        return places
    if keyword.word.isupper() and 3 <= len(word) <= 5:
        return flow.find(_spelled_out(word))
    if len(word) < 5 or not word.isalpha() or word in frequencies(timeline.language):
        return places
    near = extractOne(word, flow.vocabulary, scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2)
    stems = token_terms(near[0], timeline.language) if near and near[0][0] == word[0] else ()
    return _posted(timeline, stems[0]) if stems else places


def _same_word(timeline: Timeline, keyword: Keyword, places: NDArray[np.intp]) -> NDArray[np.intp]:
    """Less the sentences that share only the word's stem, where most of one of the two words is its ending."""
    word, language = keyword.word.lower(), timeline.language

    def differs(sentence: int) -> bool:
        tokens = TOKEN.findall(timeline.sentences[sentence].text.lower())
        forms = [token for token in tokens if token_terms(token, language) == keyword.terms]
        lengths = [(Prefix.similarity(word, form), max(len(word), len(form))) for form in forms]
        return bool(forms) and all(shared < min(longer - _ENDING, _SAME_WORD * longer) for shared, longer in lengths)

    return places if keyword.literal else places[[not differs(sentence) for sentence in places.tolist()]]


def _posted(timeline: Timeline, term: str) -> NDArray[np.intp]:
    places: NDArray[np.intp] = timeline.postings.sentences[timeline.postings.terms == term_id(term)].astype(np.intp)
    return places


def _spaced(word: str) -> re.Pattern[str]:
    """Finds "web site" for "website" and "U.S." for "US". It starts with a letter, which is the fastest to scan for."""
    first, *rest = map(re.escape, word)
    return re.compile("[-_. ]?".join([rf"{first}(?<![^\W_].)", *rest]) + r"s?(?![^\W_])")


def _spelled_out(word: str) -> re.Pattern[str]:
    """Finds "chief financial officer" for "CFO"."""
    first, *rest = map(re.escape, word)
    return re.compile(r"\w{3,} ".join([rf"{first}(?<![^\W_].)", *rest]) + r"\w{3,}")
