"""Fit the scorer of stretches, retrieval/topics.json, on QMSum `train`.

python -m benchmarks.retrieval_fit DATA
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets import cached_timeline
from benchmarks.retrieval_data import Question, Source, meetings
from benchmarks.retrieval_training import Example, save, softmax, train
from talktree.chapters.segment import build_outline
from talktree.library.indexing import SECTION_WORDS, index_rows
from talktree.library.search import summaries_in, understand
from talktree.models.embedder import embedder_name, load_embedder
from talktree.retrieval.meaning import Meaning
from talktree.retrieval.signals import Signals, Summaries
from talktree.retrieval.topics import INSIDE_SCALE, stretch_chances, topic_features
from talktree.settings import load_settings
from talktree.summaries import extractive
from talktree.transcript.timeline import Timeline

FOLDER = Path(__file__).parents[1] / "talktree/retrieval"


class Prepared(NamedTuple):
    source: Source
    timeline: Timeline
    summaries: Summaries

    def signals(self, question: Question) -> Signals:
        query, people = understand(question.text, self.timeline, {})
        allowed = np.ones(len(self.timeline), bool)
        return Signals(self.timeline, self.summaries, query, meaning_for(self.timeline.language), people, allowed)


@cache
def meaning_for(language: str) -> Meaning:
    settings = load_settings()
    return Meaning(embedder_name(settings, language), load_embedder(settings, language))


def prepare(source: Source) -> Prepared:
    timeline = cached_timeline(source.transcript)
    outline = build_outline(timeline, embedder=load_embedder(load_settings(), timeline.language))
    digest = extractive.digest(timeline, outline.sections(SECTION_WORDS))
    return Prepared(source, timeline, summaries_in(index_rows(timeline, outline, digest)))


def answerable(recordings: Iterable[Prepared]) -> Iterator[tuple[Signals, Question]]:
    for each in recordings:
        yield from ((each.signals(question), question) for question in each.source.questions if question.answerable)


def topic_example(signals: Signals, question: Question) -> Example:
    cells, evidence = signals.flow.cells, question.evidence(signals.timeline.sentences)
    inside = np.interp(np.arange(cells.count), cells.of, evidence) >= 0.5
    inside[cells.of[evidence]] = True
    wanted = np.zeros((3, cells.count))
    for first, stop in np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2):
        wanted[0, first] = wanted[1, stop - 1] = wanted[2, first:stop] = (stop - first) / inside.sum()

    def slope(ratings: np.ndarray) -> np.ndarray:
        stretch = (stretch_chances(ratings) - wanted) * [[1], [1], [INSIDE_SCALE]]
        return np.vstack([stretch, 3 * (softmax(ratings[3]) - inside / inside.sum())])

    return Example(topic_features(signals), slope)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    examples = [topic_example(*case) for case in answerable(map(prepare, meetings(data, "train")))]
    save(train(examples, [24, 4], 16, 4e-3, 0.3), FOLDER / "topics.json")
    print("Wrote retrieval/topics.json")


if __name__ == "__main__":
    main()
