"""Tie what a model writes to the lines that it was shown."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from talktree.language.numbers import numbers_in, readings
from talktree.models.checking import supported
from talktree.summaries.tidy import with_placeholders
from talktree.summaries.types import Point
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span, Timeline, fill_names
from talktree.transcript.words import count_words

_REACHES = (2, 6)
"""A claim is checked against this many lines on either side of those that it cites: the few first, then the more."""
_QUOTED_REACH = 3
_LOOSE_SPEAKER = re.compile(r"(?<![@\w\u2060])(?:[Ss]peaker @?S?|S)(\d+)\b")
_SAID = re.compile(r"(?:(@S\d+): )?(.*)", re.DOTALL)
_MOST_WORDS = 90


class Cited(BaseModel):
    lines: list[int]


class Claimed(Cited):
    text: str


def numbered(lines: Sequence[Point]) -> list[str]:
    return [f"[{line.sentence}] {line.text}" for line in lines]


def heading(text: str, source: str, language: str) -> str | None:
    """A model's title or keyword, if it is short, has a word of `source`, and has no speaker or number of its own."""
    text = " ".join(text.split()).strip('"“”*#. ')
    short = count_words(text) <= (24 if language in ("zh", "ja") else 12)
    own = "@S" in text or any(number not in source for number in re.findall(r"\d+", text))
    return text if short and not own and set(terms(text, language)) & set(terms(source, language)) else None


class Source:
    """The lines that a model was shown: of the transcript, or of notes on it."""

    def __init__(self, timeline: Timeline, lines: Sequence[Point], shown: Sequence[str] = ()) -> None:
        """`shown` has the speakers' names, in the order of the labels."""
        self.timeline, self.lines = timeline, lines
        self._shown = list(shown or timeline.labels)
        self._places = {line.sentence: at for at, line in enumerate(lines)}
        self.text = "\n".join(line.text for line in lines)
        # A long number that keeps coming up, such as that of a bill or a ticket, names a subject and is no amount.
        numbers = Counter(re.findall(r"(?<![\d.,])\d{3}[1-9]\d?(?![.,]?\d)", self.text))
        self._subjects = ", ".join(number for number, times in numbers.items() if times > 2)

    def cleaned(self, text: str) -> str:
        """On one line, without citation marks, and with a placeholder for each speaker."""
        text = with_placeholders(" ".join(re.sub(r" ?\[\d+(?:, ?\d+)*\]", "", text).split()), self._shown)
        for spoken_mark in set(re.findall(r"@\u2060S\d+", self.text)):
            text = re.sub(spoken_mark.replace("\u2060", "") + r"\b", spoken_mark, text)
        # Models also write @S1 as "S1" or "Speaker 1". Those stay as they are where the source has them as words.
        spoken = set(_LOOSE_SPEAKER.findall(self.text))
        return _LOOSE_SPEAKER.sub(lambda match: match[0] if match[1] in spoken else f"@S{match[1]}", text)

    def known(self, numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if number in self._places]

    def span(self, numbers: Sequence[int]) -> Span:
        """What to quote: the first of the cited lines, with those that are close to it."""
        near = [number for number in numbers if abs(number - numbers[0]) <= _QUOTED_REACH]
        return Span(min(near), max(near) + 1)

    def nearest(self, text: str) -> int:
        """The line that shares the most words with `text`, for a claim that cites none."""
        wanted = set(terms(text, self.timeline.language))
        return max(self.lines, key=lambda line: len(wanted & set(terms(line.text, self.timeline.language)))).sentence

    def around(self, numbers: Sequence[int], reach: int) -> list[Point]:
        places = {self._places[number] + step for number in numbers for step in range(-reach, reach + 1)}
        return [self.lines[at] for at in sorted(places) if 0 <= at < len(self.lines)]

    def bears_out(self, text: str, numbers: Sequence[int]) -> bool:
        """For a model that was told to name speakers by placeholders, so that no other word is taken for one."""
        speakers = [self.named(mark) for mark in re.findall(r"@S\d+", text)]
        return any(self.follows(text, self.around(numbers, reach), speakers) for reach in _REACHES)

    def follows(
        self, text: str, lines: Sequence[Point], speakers: Sequence[str] | None = None, *, strict: bool = False
    ) -> bool:
        """Whether `text`, which has been `cleaned`, follows from `lines`."""
        numbers = map(int, re.findall(r"@S(\d+)", text))
        if not 0 < count_words(text) <= _MOST_WORDS or any(not 0 < n <= len(self._shown) for n in numbers):
            return False
        matches = filter(None, (_SAID.match(line.text) for line in lines))
        said = [(match[1] and self.named(match[1]), self.named(match[2])) for match in matches]
        return supported(
            self.named(text),
            said,
            self.timeline.language,
            speakers=self._shown if speakers is None else speakers,
            background=f"{' '.join(self._shown)} {self.text}",
            heading=self._subjects,
            partly=text.endswith("?"),  # A question claims no more than its names and numbers.
            strict=strict,
        )

    def sums_up(self, text: str) -> bool:
        """A looser check, for a synopsis: its speakers and numbers are in the lines, and so are half of its words."""
        language, speakers = self.timeline.language, map(int, re.findall(r"@S(\d+)", text))
        plain = re.sub(r"@S\d+", "", text)
        said, used = set(terms(self.text, language)), terms(plain, language)
        stated = {number.value for number in numbers_in(plain, language) if plain[number.start].isdigit()}
        known = all(0 < n <= len(self._shown) for n in speakers) and stated <= set(readings(self.text, language))
        return known and 0 < len(used) <= 2 * sum(term in said for term in used) and count_words(text) <= 150

    def point(self, claim: Claimed) -> Point | None:
        """The claim as a point, if its lines bear it out."""
        text, numbers = self.cleaned(claim.text), self.known(claim.lines)
        return Point(text, numbers[0]) if numbers and self.bears_out(text, numbers) else None

    def named(self, text: str) -> str:
        return fill_names(text, self._shown)
