"""Fit the four scorers in retrieval/ on QMSum `train` and questions/fit.txt.

python -m benchmarks.retrieval_fit DATA
"""

import argparse
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets import cached_timeline
from benchmarks.retrieval_data import Question, Source, listed, meetings, strangers
from benchmarks.retrieval_training import Example, save, softmax, train
from talktree.chapters.segment import build_outline
from talktree.library.indexing import SECTION_WORDS, index_rows
from talktree.library.search import summaries_in, understand
from talktree.models.embedder import embedder_name, load_embedder
from talktree.retrieval.answers import answer_features
from talktree.retrieval.meaning import Meaning
from talktree.retrieval.network import layers_of
from talktree.retrieval.signals import Signals, Summaries
from talktree.retrieval.topics import INSIDE_SCALE, stretch_chances, topic_chances, topic_features
from talktree.retrieval.verdict import verdict_features
from talktree.settings import load_settings
from talktree.summaries.extractive import ExtractiveWriter
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Timeline

FOLDER = Path(__file__).parents[1] / "talktree/retrieval"
# A wrong refusal costs more than a poor answer. A similar meeting often does answer, so that label counts for little.
CASE_WEIGHTS = {"meeting": 4, "unrelated": 1.1, "similar": 0.05, "listed": 7, "nearby": 6, "stray": 1}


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
    digest = ExtractiveWriter().digest(timeline, outline.sections(SECTION_WORDS))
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


def answer_example(signals: Signals, question: Question, weight: float = 1) -> Example | None:
    """Any sentence of the evidence is right, and one that shares more terms with the written answer is more so."""
    timeline = signals.timeline
    sentences, features = answer_features(signals, topic_chances(signals))
    right = question.evidence(timeline.sentences)[sentences]
    if not right.any():
        return None
    answer = set(terms(question.answer, timeline.language))
    shared = np.array(
        [len(answer.intersection(terms(timeline.sentences[n].text, timeline.language))) for n in sentences]
    )
    best = right * shared**2.0

    def slope(scores: np.ndarray) -> np.ndarray:
        wanted = softmax(np.where(right, scores[0], -np.inf))
        if best.any():
            wanted = 0.7 * wanted + 0.3 * best / best.sum()
        return weight * (softmax(scores) - wanted)

    return Example(features, slope)


def verdict_cases(qmsum: Sequence[Prepared], lists: Sequence[Prepared]) -> Iterator[tuple[Signals, bool, str]]:
    """Questions on their own recordings and on others, each with whether it is answered and its kind of case."""
    chance = random.Random(0)
    by_name = {each.source.name: each for each in qmsum}
    sources = [each.source for each in qmsum]
    for each in qmsum:
        unrelated, similar = (strangers(sources, each.source, similar=similar) for similar in (False, True))
        for question in each.source.questions:
            yield each.signals(question), True, "meeting"
            yield by_name[chance.choice(unrelated).name].signals(question), False, "unrelated"
            yield by_name[chance.choice(similar).name].signals(question), False, "similar"
    for each in lists:
        others = [other for other in lists if Path(other.source.name).parent != Path(each.source.name).parent]
        others = [other for other in others if other.timeline.language == "en"]
        for question in each.source.questions:
            yield each.signals(question), question.answerable, "listed" if question.answerable else "nearby"
            if each.timeline.language == "en":
                yield chance.choice(others).signals(question), False, "stray"


def verdict_examples(cases: Iterable[tuple[Signals, bool, str]]) -> list[Example]:
    rows = [(verdict_features(signals), answered, CASE_WEIGHTS[kind]) for signals, answered, kind in cases]
    random.Random(0).shuffle(rows)

    def example(features: Sequence[np.ndarray], answered: Sequence[bool], weights: Sequence[float]) -> Example:
        return Example(np.array(features).T, lambda odds: (1 / (1 + np.exp(-odds)) - answered) * weights)

    return [example(*zip(*rows[at : at + 8], strict=True)) for at in range(0, len(rows), 8)]


def fit(qmsum: Sequence[Prepared], lists: Sequence[Prepared]) -> None:
    def write(name: str, examples: Sequence[Example], *settings) -> None:
        save(train(examples, *settings), FOLDER / f"{name}.json")
        layers_of.cache_clear()
        print(f"Wrote retrieval/{name}.json")

    write("topics", [topic_example(*case) for case in answerable(qmsum)], [24, 4], 16, 4e-3, 0.3)
    cases = [(*case, 1) for case in answerable(qmsum)] + [(*case, 2) for case in answerable(lists)]
    for name, broad in (("facts", False), ("points", True)):
        examples = [answer_example(*case) for case in cases if case[0].query.broad == broad]
        write(name, list(filter(None, examples)), [1], 12, 0.02, 0.02)
    write("verdict", verdict_examples(verdict_cases(qmsum, lists)), [12, 1], 30, 0.01, 0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    fit(list(map(prepare, meetings(data, "train"))), list(map(prepare, listed(data, "fit"))))


if __name__ == "__main__":
    main()
