"""Name a recording's speakers from what they say."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from talktree.speakers.labels import is_name
from talktree.transcript.types import Sentence

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel

_INTRODUCTION = re.compile(r"(?:[Mm]y name is|I'm|[Tt]his is) ([A-Z][a-z]+(?: [A-Z][a-z]+)?)")


class Naming(NamedTuple):
    name: str | None
    suggestion: str | None
    """The best guess, where it is too doubtful to be the name."""
    confidence: float
    evidence: tuple[int, ...]
    """The numbers of the sentences that voted for it, the strongest first."""


def name_speakers(
    sentences: Sequence[Sentence],
    language: str,
    *,
    model: "ChatModel | None" = None,
    attendees: Sequence[str] = (),
    known: Sequence[str] = (),
) -> dict[str, Naming]:
    """A verdict for each label that is not a name already."""
    labels = dict.fromkeys(sentence.speaker for sentence in sentences)
    found = {label: Naming(None, None, 0.0, ()) for label in labels if label and not is_name(label)}
    for number, sentence in enumerate(sentences):
        match = _INTRODUCTION.search(sentence.text)
        if match and sentence.speaker in found and not found[sentence.speaker].name:
            found[sentence.speaker] = Naming(match[1], None, 0.8, (number,))
    return found


def estimate(sentences: Sequence[Sentence], language: str, model: "ChatModel") -> tuple[int, int]:
    """The calls and tokens that `name_speakers` would spend."""
    return 0, 0
