"""The pieces that the parsers of counts, times and dates are made of."""

import re
from collections.abc import Mapping
from functools import cache

from talktree.language.numbers import CARDINALS, ORDINALS, value_of
from talktree.transcript.terms import stop_words

RECORDING = (
    r"(?:meeting|recording|call|episode|video|lecture|podcast|talk|transcript|conversation|interview|discussion"
    r"|session|file|audio|webinar|stand-?up|class|show)"
)


def _any_of(tables: Mapping[str, Mapping[str, int]], least: int) -> str:
    """The words of every language, but for those that are English words too, such as the Spanish "once"."""
    english = {word for word, value in tables["en"].items() if value < 100}
    other = {word for table in tables.values() for word, value in table.items() if least <= value < 100}
    words = english | (other - stop_words("en"))
    return "|".join(sorted(words, key=len, reverse=True))


NUMBER = rf"(?:\d{{1,6}}|(?:{_any_of(CARDINALS, 2)})(?![a-zà-ÿ]))"
ORDINAL = rf"(?:\d{{1,4}}(?:st|nd|rd|th)|{_any_of(ORDINALS, 1)})\b"


def number(word: str) -> int:
    """The value of a `NUMBER` or an `ORDINAL`."""
    return value_of(word) or 0


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


def replaced(text: str, match: re.Match[str], by: str = "") -> str:
    return " ".join(f"{text[: match.start()]} {by} {text[match.end() :]}".split()).strip(" ,")
