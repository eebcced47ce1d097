"""Votes that don't come from a change of speaker: a chat model's reading of the whole talk, and known voices."""

from collections.abc import Collection, Iterator, Sequence

from talktree.speakers.cues import Cue, Use
from talktree.speakers.labels import fold, is_name
from talktree.speakers.spelling import name_words
from talktree.speakers.spotting import Spot
from talktree.speakers.voting import Vote
from talktree.transcript.types import Sentence

_ODDS = 2.0
"""In log-odds: with one spoken vote, enough for a name."""

Hint = tuple[str, str, int]
"""A label, a name for it, and the number of a sentence that shows it."""


def outside_votes(
    sentences: Sequence[Sentence], labels: Collection[str], proposed: Sequence[Hint], voices: Sequence[Hint]
) -> Iterator[Vote]:
    def usable(hints: Sequence[Hint]) -> list[Hint]:
        return [hint for hint in hints if hint[0] in labels and is_name(hint[1]) and 0 <= hint[2] < len(sentences)]

    for label, name, line in usable(proposed):
        if spoken := _spoken_part(name, sentences[line].text):
            yield _vote(label, spoken, line, "introduction")
    for label, name, line in usable(voices):
        yield _vote(label, name, line, "voice")


def _spoken_part(name: str, text: str) -> str:
    """The words of `name` that are in `text`, so that a model can't add a surname of its own."""
    said = set(name_words(text.replace("(", " ").replace("[", " ").replace("’", "'").replace("'s", "")))
    unspaced = fold(text) if name[0] >= "\u3040" else ""
    words = [word for word in name.split() if said.issuperset(name_words(word)) or fold(word) in unspaced]
    return " ".join(words) if words and is_name(" ".join(words)) else ""


def _vote(label: str, name: str, line: int, cue: Cue) -> Vote:
    return Vote("together", label, Use(Spot(name, "", 0, 0, "given", True), cue, ()), (line,), (), _ODDS)
