"""Where a recording says the words of a question, and how much each word tells."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.retrieval.flow import flow_of
from talktree.transcript.terms import TOKEN, frequencies, term_id, terms, token_terms
from talktree.transcript.timeline import Timeline, Vectors

_MOST_WORDS = 32
_UNLISTED = 1e-6
"""The frequency at which the lists of common words end."""
_FRAMING_WEIGHT = 0.25
# Words that usually frame a question, but can be its subject: "When is the next meeting?"
_FRAMING = {
    "en": """discuss discussion talk mention summarize summarise summary explain describe tell told thought opinion view
    idea suggest suggestion propose proposal recommend decide decision agree agreement disagree conclude conclusion
    comment respond response answer ask question team teammate group member meeting people speaker participant guest
    host episode podcast recording video lecture call presentation present topic issue according regarding towards
    concerning main key specific possible potential different various related happen happened make made use used need
    want give take reason way many long exactly currently new plan point detail final finally""",
    "de": """sagen sagt gesagt besprochen sprechen gesprochen erzählt erwähnt diskutiert meinung thema folge welche
    welcher welches welchen warum wieso weshalb wann wer wo wofür womit woher viele viel lange heißt gibt""",
    "es": """dijo dice dijeron habla hablaron menciona opina tema reunión cuál cuáles cuándo cuánto cuánta cuántos
    cuántas dónde quién quiénes cómo qué""",
    "zh": "什么 怎么 怎样 如何 为什么 哪些 哪个 哪里 多少 是否 视频 讨论 提到 时候",
}


class Keyword(NamedTuple):
    word: str
    term: str
    weight: float
    """How much it tells in general, from near 0 to 1 for the rarest words."""


class Keywords(NamedTuple):
    """One row for each keyword, one column for each sentence."""

    words: list[Keyword]
    counts: Vectors
    weights: Vectors
    """How much each tells within this recording. They add up to 1."""

    @property
    def missing(self) -> list[Keyword]:
        return [word for word, row in zip(self.words, self.counts, strict=True) if row.max() < 1]


def keywords_of(text: str, language: str) -> list[Keyword]:
    framing = set(terms(_FRAMING.get(language, ""), language))
    found: dict[str, Keyword] = {}
    for word, term in _words(text, language):
        frequency = frequencies(language).get(word.lower(), _UNLISTED)
        rarity = min(max(math.log(3e-3 / frequency) / math.log(3e-3 / _UNLISTED), 0.1), 1.0)
        found.setdefault(term, Keyword(word, term, rarity * (_FRAMING_WEIGHT if term in framing else 1)))
    return sorted(found.values(), key=lambda keyword: -keyword.weight)[:_MOST_WORDS]


def _words(text: str, language: str) -> Iterator[tuple[str, str]]:
    for token in TOKEN.findall(text):
        found = token_terms(token, language)
        yield from ((token if len(found) == 1 else term, term) for term in found)


def match(timeline: Timeline, text: str) -> Keywords:
    words = keywords_of(text, timeline.language)
    counts = np.zeros((len(words), len(timeline)), np.float32)
    for row, word in zip(counts, words, strict=True):
        np.add.at(row, _places(timeline, word), 1)
    said = (counts > 0).sum(axis=1)
    spread = np.log((timeline.offsets[-1] / 20 + 2) / (said + 1)).clip(0.1)
    weights = (spread * np.sqrt([word.weight for word in words])).astype(np.float32)
    return Keywords(words, counts, weights / max(weights.sum(), 1e-9))


def _places(timeline: Timeline, keyword: Keyword) -> NDArray[np.intp]:
    places = timeline.postings.sentences[timeline.postings.terms == term_id(keyword.term)].astype(np.intp)
    if len(places):
        return places
    word = keyword.word.lower()
    if len(word) >= 5 or (keyword.word.isupper() and len(word) > 1):
        # Transcribers differ on "web site" and "U.S.", and German joins words that a question leaves apart.
        edge = r"(?![^\W_s])" if len(word) < 5 else ""
        return flow_of(timeline).find(re.compile("[-_. ]?".join(map(re.escape, word)) + edge))
    return places
