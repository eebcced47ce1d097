"""Find whole words and phrases in text, to replace them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from talktree.transcript.types import Sentence
from talktree.transcript.words import CJK

_UNSPACED = re.compile(f"[{CJK}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_CONTRACTION = re.compile(r"['’](?!s\b)\w", re.IGNORECASE)
_ELISION = re.compile(r"\w['’]")
_SAME_TURN, _NEW_TURN = "\n", "\0"
"""What stands between two lines. Only the first is white space, so a phrase can't run on into another's turn."""


def inside_word(text: str, at: int) -> bool:
    """Whether cutting `text` here would divide a word. Scripts without spaces can be cut anywhere."""
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and all(unicodedata.category(c)[0] in "LNM" and not _UNSPACED.match(c) for c in pair)


def _phrase(words: str) -> str:
    return r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words.split())


@dataclass(frozen=True)
class Replacement:
    """Each whole-word match of any of `olds` becomes `new`."""

    olds: tuple[str, ...]
    new: str
    match_case: bool = False

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self.olds, key=len, reverse=True)
        return re.compile("|".join(map(_phrase, longest_first)), 0 if self.match_case else re.IGNORECASE)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Where "Ana" becomes "Ana Silva", an "Ana Silva" that is there already is no match."""
        done = [found.span() for found in re.finditer(_phrase(self.new), text)] if self.new else []
        finished = {at: stop for start, stop in done if not inside_word(text, stop) for at in range(start, stop)}
        at = 0
        while match := self._pattern.search(text, at):
            if _is_whole(match):
                if finished.get(match.start(), 0) < match.end():
                    yield match
                at = match.end()
            else:
                at = match.start() + 1

    def apply(self, text: str) -> str:
        parts, at = [], 0
        for match in self.matches(text):
            parts += [text[at : match.start()], self._written(match), _SAME_TURN * match[0].count(_SAME_TURN)]
            at = match.end()
        return "".join([*parts, text[at:]])

    def _written(self, match: re.Match[str]) -> str:
        """As it was typed, but with a capital where it opens a sentence that had one."""
        opens = match.start() == 0 or match.string[match.start() - 1] in (_SAME_TURN, _NEW_TURN)
        return (
            self.new[:1].upper() + self.new[1:] if opens and match[0][0].isupper() and self.new.islower() else self.new
        )

    def lines_matched(self, sentences: Sequence[Sentence]) -> Iterator[tuple[int, int, int]]:
        """The line of each match, and where in that line it starts and stops."""
        text, line, at = _joined(sentences), 0, 1
        for match in self.matches(text):
            while match.start() > at + len(spoken := _spoken(sentences[line])):
                line, at = line + 1, at + len(spoken) + 1
            yield line, match.start() - at, min(match.end() - at, len(spoken))

    def lines_changed(self, sentences: Sequence[Sentence]) -> dict[int, str]:
        """The new text of each line that changes."""
        texts = re.split(f"[{_SAME_TURN}{_NEW_TURN}]", self.apply(_joined(sentences)))[1:]
        pairs = enumerate(zip(sentences, texts, strict=True))
        return {line: " ".join(text.split()) for line, (said, text) in pairs if text != _spoken(said)}


def _is_whole(match: re.Match[str]) -> bool:
    """A name is whole in "Dan's" and in "d'Arc", but "don't" holds neither "don" nor "t"."""
    text, (start, stop) = match.string, match.span()
    is_ending = stop - start <= 2 and start >= 2 and _ELISION.match(text, start - 2)
    return not (inside_word(text, start) or inside_word(text, stop) or is_ending or _CONTRACTION.match(text, stop))


def _spoken(said: Sentence) -> str:
    return "" if said.action else said.text.replace(_SAME_TURN, " ").replace(_NEW_TURN, " ")


def _joined(sentences: Sequence[Sentence]) -> str:
    """Every line after the mark that says whether it goes on with the turn before it."""
    befores = [None, *sentences]
    return "".join(
        (_SAME_TURN if before and before.speaker == said.speaker else _NEW_TURN) + _spoken(said)
        for before, said in zip(befores, sentences, strict=False)
    )
