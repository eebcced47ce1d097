"""Questions with the places that answer them: QMSum's, and the lists in `questions/`."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets import qmsum
from talktree.transcript.readers.files import read_transcript
from talktree.transcript.types import Sentence, Transcript, Utterance

LISTS = Path(__file__).parent / "questions"


class Question(NamedTuple):
    text: str
    utterances: frozenset[int] = frozenset()
    """The evidence, where it is given as turns."""
    phrases: Sequence[str] = ()
    """The evidence, where it is given as words of each sentence that answers."""

    @property
    def answerable(self) -> bool:
        return bool(self.utterances or self.phrases)

    def evidence(self, sentences: Sequence[Sentence]) -> np.ndarray:
        return np.array([sentence.utterance in self.utterances for sentence in sentences])

    def answered_by(self, quote: str) -> bool:
        """Whether it holds one of the phrases, whatever its case, spacing and punctuation."""
        bare, *phrases = (re.sub(r"\W", "", text.casefold()) for text in [quote, *self.phrases])
        return any(phrase in bare for phrase in phrases if phrase)


class Source(NamedTuple):
    genre: str
    name: str
    transcript: Transcript
    questions: list[Question]


def meetings(data: Path, split: str) -> Iterator[Source]:
    for genre, name, meeting, transcript, turns in qmsum(data, split):
        questions = []
        for entry in meeting["specific_query_list"]:
            spans = [(int(first), int(last)) for first, last in entry["relevant_text_span"]]
            evidence = frozenset(n for n, turn in enumerate(turns) if any(a <= turn <= b for a, b in spans))
            if evidence:
                questions.append(Question(entry["query"], evidence))
        yield Source(genre, name, transcript, questions)


def listed(data: Path, name: str) -> Iterator[Source]:
    for block in (LISTS / f"{name}.txt").read_text(encoding="utf-8").split("\n@ ")[1:]:
        heading, *lines = filter(None, block.splitlines())
        file, _, genre = heading.removesuffix(")").partition(" (")
        pairs = (line.split(" = ") for line in lines)
        questions = [Question(text, phrases=[] if said == "-" else said.split(" | ")) for text, said in pairs]
        yield Source(genre, file, _transcript(data / file if "/" in file else LISTS / file), questions)


def strangers(sources: Sequence[Source], source: Source) -> list[Source]:
    """The meetings of other kinds."""
    return [other for other in sources if other.genre != source.genre]


def _transcript(path: Path) -> Transcript:
    if "qmsum" in path.parts:
        return next(
            transcript for _, name, _, transcript, _ in qmsum(path.parents[3], path.parent.name) if name == path.stem
        )
    if path.parent.name != "chapters" and path.parent.parent.name != "speakers":
        return read_transcript(path)
    stored = json.loads(path.read_bytes())
    rows = stored.get("turns") or stored["utterances"]
    return Transcript(
        tuple(Utterance(row.get("speaker"), row["text"], row.get("start"), row.get("end")) for row in rows)
    )
