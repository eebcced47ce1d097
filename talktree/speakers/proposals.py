"""Votes for the names that a chat model proposed when it read the whole recording."""

from collections.abc import Collection, Iterator, Sequence

from talktree.speakers.cues import Use
from talktree.speakers.labels import fold, is_name
from talktree.speakers.spelling import name_words
from talktree.speakers.spotting import Spot
from talktree.speakers.vocabulary import TOKEN
from talktree.speakers.voting import Vote
from talktree.transcript.types import Sentence

_ODDS = 2.0
"""In log-odds: with one spoken vote, enough for a name."""

Proposal = tuple[str, str, int]
"""A label, a name for it, and the number of a sentence that shows it."""


def proposed_votes(
    sentences: Sequence[Sentence], labels: Collection[str], proposed: Sequence[Proposal]
) -> Iterator[Vote]:
    for label, name, line in proposed:
        if label in labels and 0 <= line < len(sentences) and is_name(spoken := _spoken(name, sentences[line].text)):
            use = Use(Spot(spoken, "", 0, 0, "given", True), "introduction", ())
            yield Vote("together", label, use, (line,), (), _ODDS)


def _spoken(name: str, text: str) -> str:
    """The words of `name` that are in `text`, so that a model can't add a surname of its own."""
    said = {word for token in TOKEN.findall(text) for word in name_words(token)}
    words = (word for word in name.split() if name_words(word))
    return " ".join(w for w in words if said.issuperset(name_words(w)) or (w[0] >= "\u3040" and fold(w) in fold(text)))
