"""Names in a question that only their own spelling matches: `C++`, "7.5", "DevNet 3"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from talktree.language.numbers import CARDINALS
from talktree.transcript.terms import SYMBOL, frequencies, terms

_VERSION = re.compile(r"(?<![\w.$€£])v?(\d+(?:\.\d+)+)(?![\w%]|\.\d)")
_NUMBERED = re.compile(r"\b([^\W\d_]{3,})[ -]?(\d{1,5}|[^\W\d_]+)\b(?![%]|[.,:-]\d)")
_COMMON = 1e-4
"""A word that is more frequent doesn't make a name with the number after it, unless it has a capital."""


class Literal(NamedTuple):
    text: str
    label: str = ""
    """The word before the number."""
    number: str = ""
    """In digits. Empty for a symbol."""

    @property
    def needs_label(self) -> bool:
        """A long number, as in "EIP 7702", names the thing by itself."""
        return len(self.number) <= 3

    def terms(self, language: str) -> tuple[str, ...]:
        """What the keyword index may hold of it."""
        if not self.number:
            return (self.text.lower(), *terms(self.text, language))
        joined = self.label + self.number.replace(".", "")
        return tuple(dict.fromkeys(terms(" ".join([*_spellings(self.number, language), joined]), language)))

    def pattern(self, language: str) -> re.Pattern[str]:
        """Finds it in lower-case text, also as speech-to-text writes it."""
        if not self.number:
            return re.compile(r"\b" * self.text[0].isalpha() + re.escape(self.text.lower()))
        parts = [f"(?:{'|'.join(_spellings(part, language))})" for part in self.number.split(".")]
        if len(parts) > 1:  # "7.2", "72", "7/2" or "seven two"
            return re.compile(r"(?<![\w.,])v?" + r"(?:[./ -]| point | dot )?".join(parts) + r"(?![\w%]|,\d)")
        if not self.needs_label:  # "8037", "80 37" or "80.37"
            return re.compile(rf"(?<![\d.]){self.number[:2]}[ .,-]{{0,2}}{self.number[2:]}(?!\d)")
        return re.compile(rf"{re.escape(self.label.lower())}s?[ ,#-]{{0,2}}{parts[0]}\b(?!\.\d)")


def _spellings(number: str, language: str) -> list[str]:
    return [number, *(word for word, value in CARDINALS.get(language, {}).items() if str(value) == number)]


def literals_in(text: str, language: str) -> Iterator[Literal]:
    yield from (Literal(symbol) for symbol in SYMBOL.findall(text))
    yield from (Literal(match[0], number=match[1]) for match in _VERSION.finditer(text))
    for word in re.finditer(r"\b[^\W\d_]", text):
        if (match := _NUMBERED.match(text, word.start())) and _is_label(match, language):
            label, number = match.groups()
            if number.isdigit() and not 1900 <= int(number) <= 2100:
                yield Literal(match[0], label, number)
            elif match.end(1) < match.start(2) and 1 != CARDINALS.get(language, {}).get(number.lower(), 1) < 100:
                yield Literal(match[0], label, str(CARDINALS[language][number.lower()]))


def _is_label(match: re.Match[str], language: str) -> bool:
    capital = match.start() > 0 and match[1][0].isupper()
    return bool(terms(match[1], language)) and (capital or frequencies(language).get(match[1].lower(), 0) < _COMMON)
