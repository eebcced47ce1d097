"""What passes between the steps of transcribing."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from talktree.transcript.types import Utterance

if TYPE_CHECKING:
    from talktree.transcript.speech.chunks import Chunk

Progress = Callable[[str, float], None]


class Hints(NamedTuple):
    """What the user says about a recording."""

    language: str | None = None
    terms: tuple[str, ...] = ()
    """Names and terms to expect, the most important first."""
    speakers: int | None = None


class Heard(NamedTuple):
    utterances: list[Utterance]
    language: str | None
    """That of most of its text."""

    @staticmethod
    def joined(parts: Sequence["Heard"]) -> "Heard":
        lengths: Counter[str | None] = Counter()
        for part in parts:
            lengths[part.language] += sum(len(said.text) for said in part.utterances)
        utterances = sorted((said for part in parts for said in part.utterances), key=lambda said: said.start or 0)
        return Heard(utterances, max(lengths, key=lengths.__getitem__, default=None))


class Transcriber(Protocol):
    chunk_seconds: int
    batch: int
    """How many chunks it should be given at once."""
    side_by_side: int
    """How many threads should call it."""

    def hear(self, chunks: Sequence["Chunk"]) -> list[Heard]:
        """What is said in each chunk, with the recording's times."""


class Checkpoint(Protocol):
    """Keeps what was heard in each chunk of a recording."""

    def get(self, key: str) -> Heard | None: ...

    def put(self, key: str, heard: Heard, reached: float, duration: float, seconds_left: float) -> None: ...
