"""Fit the prior of chapter boundaries, and write chapters/prior.json.

python -m benchmarks.chapters_fit DATA
"""

import json
import sys
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.chapters_data import Labelled, meetings, podcasts, tinyrec
from benchmarks.datasets import cached_timeline
from talktree.chapters.events import cohesion_of
from talktree.chapters.metrics import Reference
from talktree.chapters.prior import Prior, count_signals, usual_count
from talktree.chapters.signals import speaker_signals, text_signals
from talktree.transcript.timeline import Timeline

_RIDGE = 0.1


class Table(NamedTuple):
    names: list[str]
    values: np.ndarray
    """A row for each sentence, less the recording's mean."""

    @classmethod
    def of(cls, signals):
        values = np.stack(list(signals.values()), axis=1)
        return cls(list(signals), (values - values.mean(axis=0)).astype(np.float32))


class Example(NamedTuple):
    labelled: Labelled
    timeline: Timeline
    target: np.ndarray
    """Each sentence's share of the labelled boundaries."""
    conversation: Table
    one_voice: Table


def examples(data: Path) -> list[Example]:
    return [_example(labelled) for labelled in (*meetings(data, "train"), *tinyrec(data), *podcasts(data))]


def _example(labelled: Labelled) -> Example:
    timeline = cached_timeline(labelled.transcript)
    unlabelled = replace(timeline, sentences=[said._replace(speaker=None) for said in timeline.sentences])
    starts = [Reference(labelled.transcript.utterances, timeline, level).sentences for level in labelled.levels]
    target = np.bincount(np.concatenate(starts), minlength=len(timeline))
    conversation = text_signals(timeline, cohesion_of(timeline)) | speaker_signals(timeline)
    one_voice = text_signals(unlabelled, cohesion_of(unlabelled))
    return Example(labelled, timeline, target / target.sum(), Table.of(conversation), Table.of(one_voice))


def fit(examples: list[Example]) -> Prior:
    """Each set counts the same, however many recordings it has."""
    sizes = Counter(example.labelled.set for example in examples)
    shares = np.array([1 / sizes[example.labelled.set] / len(sizes) for example in examples])
    targets = [example.target for example in examples]
    conversation = _boundary_weights([example.conversation for example in examples], targets, shares)
    one_voice = _boundary_weights([example.one_voice for example in examples], targets, shares)
    prior = Prior(conversation, one_voice, {})
    return replace(prior, count=_count_weights(prior, examples, shares))


def _boundary_weights(tables: list[Table], targets: list[np.ndarray], shares: np.ndarray) -> dict[str, float]:
    """A softmax over each recording's sentences, so that how many chapters it was given doesn't matter."""
    values = np.vstack([table.values for table in tables])
    spread = values.std(axis=0)
    values /= spread
    sizes = [len(target) for target in targets]
    firsts, weights = np.cumsum([0, *sizes[:-1]]), np.repeat(shares, sizes)
    wanted = np.concatenate(targets) * weights

    def loss(coefficients):
        odds = (values @ coefficients.astype(np.float32)).astype(float)
        totals = np.add.reduceat(np.exp(odds), firsts)
        errors = np.exp(odds) / np.repeat(totals, sizes) * weights - wanted
        value = shares @ np.log(totals) - wanted @ odds + _RIDGE * coefficients @ coefficients / 2
        return value, errors.astype(np.float32) @ values + _RIDGE * coefficients

    found = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
    return _named(tables[0].names, found / spread)


def _count_weights(prior: Prior, examples: list[Example], shares: np.ndarray) -> dict[str, float]:
    rows, targets = [], []
    for labelled, timeline, *_ in examples:
        signals = count_signals(timeline, prior.odds(timeline, cohesion_of(timeline)))
        rows.append(list(signals.values()))
        targets.append(
            np.mean([np.log((len(level) + 1) / usual_count(timeline.offsets[-1])) for level in labelled.levels])
        )
    return _named(signals, np.linalg.lstsq(rows * shares[:, None] ** 0.5, targets * shares**0.5)[0])


def _named(names, weights) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


if __name__ == "__main__":
    weights = asdict(fit(examples(Path(sys.argv[1]))))
    (Path(__file__).parents[1] / "talktree/chapters" / "prior.json").write_text(json.dumps(weights, indent=1) + "\n")
