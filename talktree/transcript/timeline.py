"""A recording as the methods see it: its sentences in order, each with a vector and its terms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.transcript.terms import indexed_terms, term_id
from talktree.transcript.types import Sentence

Vectors = NDArray[np.float32]
_PLACEHOLDER = re.compile(r"@S(\d+)")


class Span(NamedTuple):
    """The sentences from `first` up to, and not including, `stop`."""

    first: int
    stop: int

    def overlaps(self, other: "Span") -> bool:
        return max(self.first, other.first) < min(self.stop, other.stop)


class Place(NamedTuple):
    """A piece of one recording's transcript."""

    recording: str
    span: Span

    def overlaps(self, other: "Place") -> bool:
        return self.recording == other.recording and self.span.overlaps(other.span)


class Postings(NamedTuple):
    """Every occurrence of a term, in order: its `term_id`, and the sentence that holds it."""

    terms: NDArray[np.uint32]
    sentences: NDArray[np.uint32]

    @classmethod
    def of(cls, sentences: Sequence[Sentence], language: str) -> "Postings":
        found = [indexed_terms(sentence.text, language) for sentence in sentences]
        ids = np.fromiter((term_id(term) for row in found for term in row), np.uint32)
        return cls(ids, np.repeat(np.arange(len(found), dtype=np.uint32), [len(row) for row in found]))


@dataclass(frozen=True, eq=False)
class Timeline:
    sentences: Sequence[Sentence]
    vectors: Vectors
    """One row of unit length for each sentence."""
    postings: Postings
    language: str
    known_labels: tuple[str, ...] = ()
    """The stored speakers, whose numbers stay when lines are given to others. Some may have no sentence left."""

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def whole(self) -> Span:
        return Span(0, len(self))

    @cached_property
    def words(self) -> NDArray[np.int64]:
        """How many words each sentence has."""
        return np.fromiter((sentence.words for sentence in self.sentences), np.int64, len(self))

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        """How many words come before each sentence, and last the total."""
        return np.concatenate([[0], np.cumsum(self.words)])

    @cached_property
    def labels(self) -> list[str]:
        """The source's speaker labels, in order of appearance."""
        return list(dict.fromkeys([*self.known_labels, *(s.speaker for s in self.sentences if s.speaker is not None)]))

    @cached_property
    def speaker_ids(self) -> NDArray[np.int64]:
        """For each sentence the index of its speaker in `labels`, or -1."""
        ids: dict[str | None, int] = {label: number for number, label in enumerate(self.labels)}
        return np.fromiter((ids.get(sentence.speaker, -1) for sentence in self.sentences), np.int64, len(self))

    def size(self, span: Span) -> int:
        return int(self.offsets[span.stop] - self.offsets[span.first])

    def text(self, span: Span) -> str:
        return " ".join(sentence.text for sentence in self.sentences[span.first : span.stop])

    def times(self, span: Span) -> tuple[float | None, float | None]:
        return self.sentences[span.first].start, self.sentences[span.stop - 1].end

    def vector(self, span: Span) -> Vectors:
        """The unit vector of a span, pooled from its sentences by their length."""
        weights = self.words[span.first : span.stop].astype(np.float32)
        return unit(weights @ self.vectors[span.first : span.stop])

    def placeholder(self, sentence: int) -> str | None:
        """What stands for a sentence's speaker in stored text, so that a rename needs no rewriting."""
        number = self.speaker_ids[sentence]
        return f"@S{number + 1}" if number >= 0 else None

    def fill(self, text: str, names: Mapping[str, str]) -> str:
        """`text` with each placeholder replaced by the name of its label, or else by the label."""
        return fill_names(text, [names.get(label, label) for label in self.labels])


def fill_names(text: str, shown: Sequence[str]) -> str:
    """`text` with each placeholder replaced by its entry in `shown`, which is in the order of the labels."""
    filled = _PLACEHOLDER.sub(lambda match: shown[n - 1] if 0 < (n := int(match[1])) <= len(shown) else match[0], text)
    return filled.replace("@\u2060S", "@S")


def escape_placeholders(text: str) -> str:
    """Spoken words made fit for stored text: an invisible mark keeps a spoken "@S2" from being read as a speaker."""
    return _PLACEHOLDER.sub("@\u2060S\\1", text)


def unit(vectors: Vectors) -> Vectors:
    """Scale a vector, or each row, to length one. Zero stays zero."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
