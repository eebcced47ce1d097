"""Check what a model writes against the lines that it was shown."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from talktree.summaries.types import Point
from talktree.transcript.terms import terms
from talktree.transcript.words import count_words

_NEARBY = 2
"""A claim may draw on this many lines on either side of those that it cites."""
_LEAST_SHARE = 0.4
_SPEAKER = re.compile(r"@S\d+")
_LOOSE_SPEAKER = re.compile(r"(?<![@\w])(?:[Ss]peaker @?S?|S)(\d+)\b")
_NAME = re.compile(r"(?<=[a-zà-ÿ,] )[A-ZÀ-Þ][a-zà-ÿ]+")
_MOST_WORDS = 90
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SPELLED = re.compile(rf"\b({'|'.join(_VALUES)})\b(?:(?<=ty)[ -]({'|'.join(_UNITS.split()[1:10])})\b)?")


class Cited(BaseModel):
    lines: list[int]


def numbered(lines: Sequence[Point]) -> list[str]:
    return [f"[{line.sentence}] {line.text}" for line in lines]


def cited(numbers: Sequence[int], lines: Sequence[Point]) -> tuple[list[int], str]:
    """Those of `numbers` that are among `lines`, and the text at and around them."""
    shown = {line.sentence for line in lines}
    places = [at for at, line in enumerate(lines) if line.sentence in numbers]
    near = sorted({at + step for at in places for step in range(-_NEARBY, _NEARBY + 1)} & set(range(len(lines))))
    return [number for number in numbers if number in shown], " ".join(lines[at].text for at in near)


def checked(text: str, numbers: Sequence[int], lines: Sequence[Point], language: str) -> Point | None:
    """`text` as a point, if the lines that it cites bear it out."""
    valid, source = cited(numbers, lines)
    text = " ".join(re.sub(r" ?\[\d+(?:, ?\d+)*\]", "", text).split())
    return Point(text, valid[0]) if valid and supported(text, source, language) else None


def borne_out(text: str, numbers: Sequence[int], lines: Sequence[Point], language: str) -> Point | None:
    """`checked`, for text that is stored: it is also short, invents no name, and is put in the right mouth."""
    source = " ".join(line.text for line in lines)
    text = with_placeholders(text, source)
    speaker = _SPEAKER.match(text.lstrip())
    theirs = [line.text for line in lines if line.sentence in numbers]
    if speaker and speaker[0] not in _SPEAKER.findall(" ".join(theirs)):
        return None
    sound = count_words(text) <= _MOST_WORDS and not invents_names(text, source, language)
    return checked(text, numbers, lines, language) if sound else None


def with_placeholders(text: str, source: str) -> str:
    """Models also write @S1 as "S1" or "Speaker 1". Those stay as they are where the source has them as words."""
    spoken = set(_LOOSE_SPEAKER.findall(source))
    return _LOOSE_SPEAKER.sub(lambda match: match[0] if match[1] in spoken else f"@S{match[1]}", text)


def invents_names(text: str, source: str, language: str) -> bool:
    """Whether a capitalised word within a sentence is missing from `source`. German's capitals don't tell."""
    names = " ".join(_NAME.findall(text))
    return language != "de" and not _stems(names, language) <= _stems(source, language)


def _stems(text: str, language: str) -> set[str]:
    return set(terms(text, language))


def supported(text: str, source: str, language: str, share: float = _LEAST_SHARE) -> bool:
    """Whether `source` has all of the numbers and speakers of `text`, and `share` of its terms."""
    if not set(_SPEAKER.findall(text)) <= set(_SPEAKER.findall(source)):
        return False
    text, source = _SPEAKER.sub(" ", text), _SPEAKER.sub(" ", source)
    claimed = _stems(text, language)
    found = claimed & _stems(source, language)
    return bool(found) and len(found) >= share * len(claimed) and _numbers(text) <= _numbers(source) | {"1"}


def _numbers(text: str) -> set[str]:
    """Numbers in digits or in English words, in one spelling. "One" is too often a pronoun to count."""
    written = {re.sub(r"[.,](?=\d{3}\b)|[.,]0+$", "", number).replace(",", ".") for number in _DIGITS.findall(text)}
    return written | {str(_VALUES[first] + _VALUES.get(second, 0)) for first, second in _SPELLED.findall(text.lower())}
