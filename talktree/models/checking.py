"""Check a chat model's claims against the lines that they cite.

Code checks numbers, names and who is speaking. An entailment model checks the rest in English.
"""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from talktree.language.numbers import numbers_in, readings, with_digits
from talktree.models.pairs import ENTAILMENT, pair_model
from talktree.transcript.terms import TOKEN, frequencies, stop_words, terms

Line = tuple[str | None, str]
"""A speaker and what they said."""

_SHARED = 0.4
"""A claim that no model vouches for must have this share of its terms in the lines."""
_ENTAILED, _CONTRADICTED = 0.5, 0.9
_RARE = 2e-6
_PREMISE_WORDS = 200
_NAME = re.compile(r"(?<=[a-zà-ÿ,] )[A-ZÀ-Þ][^\W\d_]+")
_MARKUP = re.compile(r"[*_`#]+|^\W+|\[\d+(?:, ?\d+)*\]|\(?\b\d+:\d\d:\d\d\b\)?|\(\d+:\d\d\)")


class Claim(NamedTuple):
    text: str
    lines: Sequence[Line]
    language: str
    """That of the lines. The claim may be in another."""
    speakers: Collection[str] = ()
    """Everyone who speaks in the recording, so that one can't be given another's words."""
    background: str = ""
    """What else the writer was shown. A name may come from there, and a number may not."""


def supported(
    claim: str, lines: Sequence[Line], language: str, speakers: Collection[str] = (), background: str = ""
) -> bool:
    """Whether `lines` bear out `claim`."""
    return check([Claim(claim, lines, language, speakers, background)])[0]


def check(claims: Sequence[Claim]) -> list[bool]:
    """`supported`, for many claims at once."""
    return [bool(claim.lines) and _holds(claim._replace(text=_plain(claim.text))) for claim in claims]


def _plain(text: str) -> str:
    """Without Markdown, citation marks and timestamps. A table row becomes a list."""
    return " ".join(_MARKUP.sub("", text).strip("| ").replace(" |", ",").split()) if "@S" not in text[:3] else text


def _holds(claim: Claim) -> bool:
    language = _language_of(claim)
    source = " ".join(f"{speaker or ''} {text}" for speaker, text in claim.lines)
    if not _has_numbers(claim, language, source) or _misattributed(claim):
        return False
    if language != claim.language:
        return True
    if language != "de" and _invents_name(
        claim.text, f"{source} {' '.join(claim.speakers)} {claim.background}", language
    ):
        return False
    shared = _shared(claim.text, source, language)
    if language != "en":
        return shared >= _SHARED
    entailed, contradicted = _entailment(claim)
    return entailed >= _ENTAILED or (contradicted < _CONTRADICTED and shared >= _SHARED)


def _language_of(claim: Claim) -> str:
    from talktree.transcript.terms import detect_language

    tokens = TOKEN.findall(claim.text.lower())
    other = detect_language([claim.text])
    own, foreign = (
        sum(token in frequencies(each) or token in stop_words(each) for token in tokens)
        for each in (claim.language, other)
    )
    return other if foreign > own or (other in ("zh", "ja") and not claim.text.isascii()) else claim.language


def _has_numbers(claim: Claim, language: str, source: str) -> bool:
    """ "One" and "first" are too often no numbers to count."""
    said = readings(source, claim.language)
    stated = (
        n for n in numbers_in(claim.text, language) if claim.text[n.start].isdigit() or not (n.ordinal or n.value == 1)
    )
    return all(any(math.isclose(number.value, value) for value in said) for number in stated)


def _misattributed(claim: Claim) -> bool:
    """Whether it names a speaker who neither speaks in the lines nor is named there."""
    present = set(re.findall(r"@?\w+", " ".join(f"{speaker or ''} {text}" for speaker, text in claim.lines)))
    words = set(re.findall(r"@?\w+", claim.text))
    named = [parts for speaker in claim.speakers if (parts := set(re.findall(r"@?\w+", speaker))) & words]
    return any(not parts & words & present for parts in named)


def _invents_name(text: str, source: str, language: str) -> bool:
    squeezed = re.sub(r"[\W_]", "", source).casefold()
    names = (name.casefold() for name in _NAME.findall(text))
    return any(name.removesuffix("s") not in squeezed for name in names)


def _shared(text: str, source: str, language: str) -> float:
    claimed = set(terms(with_digits(text, language), language))
    return len(claimed.intersection(terms(with_digits(source, language), language))) / max(len(claimed), 1)


def _entailment(claim: Claim) -> tuple[float, float]:
    model = pair_model(ENTAILMENT)
    premise = " ".join(f"{speaker}: {text}" if speaker else text for speaker, text in claim.lines)
    odds = np.exp(model.classify([(with_digits(premise), with_digits(claim.text))])[0])
    chances = dict(zip(model.labels, (odds / odds.sum()).tolist(), strict=True))
    return chances["entailment"], chances["contradiction"]
