"""What a question asks about, apart from the words that frame it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from talktree.language.questions import ASKING, FRAMES, PLACE, POLITE, SETTINGS, STAND_INS
from talktree.transcript.terms import SYMBOL

_MARKS = ' ?？¿!！.。,:;"“”'
_LONGEST = 600
"""In characters. The embedder reads little more, and a pasted page must not stall the patterns."""


class Query(NamedTuple):
    """From "What did Ann say about the price when discussing the launch?": "the price", in "the launch"."""

    topic: str
    setting: str
    broad: bool
    """Whether it asks for what was said on a topic, rather than for one fact."""
    frame: str = ""
    """The words before the topic."""

    @property
    def asked(self) -> str:
        return self.frame + self.topic

    @property
    def discussed(self) -> str:
        """What must be talked about for a broad question to have an answer: "why did they agree?" is no topic."""
        return self.topic if self.frame or not self.setting else self.setting

    @property
    def as_question(self) -> str:
        """With the capital and the mark that the reranker and the reader were trained on."""
        return f"{self.asked[:1].upper()}{self.asked[1:]}?"

    @property
    def wants_question(self) -> bool:
        return bool(ASKING.search(self.asked))

    @property
    def text(self) -> str:
        return f"{self.topic}, {self.setting}" if self.setting else self.topic


def topic_of(question: str) -> str:
    """The question without its framing words."""
    return parse(question).text


def without_names(question: str, names: Sequence[tuple[int, int]], language: str) -> str:
    """`names` are the places in `question` that name a speaker, who is searched for by voice and not as a word."""
    plain, possessive = STAND_INS.get(language, ("", ""))
    for start, end in sorted(names, reverse=True):
        owns = question[start:end].endswith(("'s", "’s", "'", "’"))
        before = re.sub(r"(?i)\bthe $", "", question[:start])
        question = before + (possessive if owns else plain) + question[end:]
    return question


def parse(question: str) -> Query:
    text = " ".join(question.replace("’", "'").split())[:_LONGEST]
    asked, setting = PLACE.sub("", POLITE.sub("", unmarked(text))), ""
    if parts := _first_match(SETTINGS, asked):
        asked, setting = parts["asked"], parts["setting"]
    if framed := _first_match(FRAMES, asked):
        return Query(unmarked(framed["topic"]), setting, True, asked[: framed.start("topic")])
    return Query(asked, setting, bool(setting))


def unmarked(text: str) -> str:
    """Without the punctuation around it. The mark in "$?" is part of a name."""
    kept = max((symbol.end() for symbol in SYMBOL.finditer(text)), default=0)
    return (text[:kept] + text[kept:].rstrip(_MARKS)).lstrip(_MARKS)


def _first_match(patterns: Sequence[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)
