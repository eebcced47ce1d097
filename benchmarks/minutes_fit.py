"""Fit the scorer that picks the moments of the minutes, and write its weights into the package.

python -m benchmarks.minutes_fit DATA
"""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from wordfreq import top_n_list

from benchmarks.datasets import cached_vectors
from benchmarks.minutes_data import calls, fingerprint, invented, labelled, others, stems
from talktree.models.embedder import ENGLISH, MULTILINGUAL
from talktree.summaries import scorer
from talktree.summaries.features import context, ngram_places, ngrams

COMMON = frozenset([*top_n_list("en", 900), "?", "gonna", "okay", "we'll", "let's", "agree", "agreed", "decided"])
_UNLABELLED = 4000
"""Random sentences that stand for "other". Most are, and the rest are weeded out by a first fit."""
_WORDS, _VECTORS = 1.5, 0.8
_TOPIC = 0.25
"""The notes are all on one subject, so what is fitted to them leans little on the vectors, which carry the topic."""


def word_matrix(texts, known):
    rows, columns, values = ngram_places(texts, COMMON, known)
    return sparse.csr_matrix((values, (rows, columns)), (len(texts), len(known)))


def act_examples(recordings):
    """Texts with their acts, and for each whether someone gave it that label."""
    marks = labelled()
    said = sorted({sentence.text for recording in recordings for sentence in recording.timeline.sentences})
    known = [(marks[fingerprint(text)], text) for text in said if fingerprint(text) in marks] + invented()
    rest = random.Random(0).sample([text for text in said if fingerprint(text) not in marks], _UNLABELLED)
    acts = np.array([scorer.ACTS.index(act) for act, _ in known] + [scorer.ACTS.index("other")] * len(rest))
    return [text for _, text in known] + rest, acts, np.arange(len(acts)) < len(known)


def fit_acts(inputs, acts, sure, strength):
    weights = np.where(acts == scorer.ACTS.index("other"), np.where(sure, 1.0, 0.35), 2.0)
    first = LogisticRegression(C=1, max_iter=300).fit(inputs, acts, weights)
    weights *= sure | (first.predict_proba(inputs)[:, -1] > 0.45)
    return LogisticRegression(C=strength, max_iter=300).fit(inputs, acts, weights)


def noted(call):
    """For each sentence, whether it is the best match of a published outcome, and of anything published."""
    timeline, labels = call.timeline, np.zeros((len(call.timeline), 2))
    own = [stems(sentence.text) for sentence in timeline.sentences]
    uses = Counter(stem for each in own for stem in each)
    starts = np.array([sentence.start for sentence in timeline.sentences])
    for item, vector in zip(call.published, cached_vectors([item.text for item in call.published]), strict=True):
        wanted, apart = stems(item.text), np.abs(starts - item.seconds - 10)
        shared = np.array([sum(np.log(len(own) / uses[stem]) for stem in each & wanted) for each in own])
        match = (shared / 12 + timeline.vectors @ vector - apart / 200) * (apart < 130)
        for at in np.argsort(-match)[:3]:
            if match[at] > 0.8 * match.max() and len(own[at] & wanted) >= 2:
                labels[at] = np.maximum(labels[at], [item.kind in ("action", "decision"), 1])
    return labels


def fit_variant(variant, fitted, examples, known):
    embedder, reads_words = scorer.VARIANTS[variant]

    def inputs(texts, vectors, scale):
        blocks = [word_matrix(texts, known) * _WORDS * reads_words, vectors * scale * bool(embedder)]
        return sparse.hstack(list(map(sparse.csr_matrix, blocks))).tocsr()

    texts, *labels = examples
    scale = _VECTORS if reads_words else 1.6
    acts = fit_acts(inputs(texts, cached_vectors(texts, embedder or ENGLISH), scale), *labels, strength=5)
    fitted = fitted[::3] if embedder == MULTILINGUAL else fitted  # That embedder is slower.
    rows, contexts = [], []
    for call in fitted:
        texts = [sentence.text for sentence in call.timeline.sentences]
        timeline = replace(call.timeline, vectors=cached_vectors(texts, embedder or ENGLISH))
        contexts.append(context(timeline, acts.predict_proba(inputs(texts, timeline.vectors, scale))))
        rows.append(inputs(texts, timeline.vectors, scale * _TOPIC))
    dense, targets = np.vstack(contexts), np.vstack(list(map(noted, fitted)))
    mean, spread = dense.mean(axis=0), 3 * dense.std(axis=0) + 1e-3
    table = sparse.hstack([sparse.vstack(rows), sparse.csr_matrix((dense - mean) / spread)]).tocsr()
    kept = (targets[:, 1] > 0) | (np.random.default_rng(0).random(len(targets)) < 0.4)
    heads = [LogisticRegression(C=0.2, max_iter=200).fit(table[kept], column) for column in targets[kept].T]
    second = np.vstack([head.coef_ for head in heads]).T
    words, vectors, around = np.split(second, [len(known), -dense.shape[1]])
    around = around / spread[:, None]
    weights = {
        "bias": np.concatenate([acts.intercept_, [head.intercept_[0] for head in heads] - mean @ around]),
        "context": around,
    }
    if reads_words:
        weights["ngrams"] = (np.hstack([acts.coef_.T[: len(known)], words]) * _WORDS).astype(np.float16)
    if embedder:
        weights["vectors"] = (np.hstack([acts.coef_.T[len(known) :], vectors * _TOPIC]) * scale).astype(np.float32)
    return {f"{variant} {name}": value for name, value in weights.items()}


def fit(fitted, rest, variants=scorer.VARIANTS):
    examples = act_examples([*fitted, *rest])
    spoken = Counter(gram for call in fitted for said in call.timeline.sentences for gram in ngrams(said.text, COMMON))
    shown = Counter(gram for text in examples[0][:-_UNLABELLED] for gram in ngrams(text, COMMON))
    grams = sorted({gram for gram, count in spoken.items() if count >= 40} | {g for g, n in shown.items() if n >= 2})
    known = {gram: number for number, gram in enumerate(grams)}
    weights = {
        name: np.frombuffer("\n".join(words).encode(), np.uint8)
        for name, words in {"common": sorted(COMMON), "ngrams": grams}.items()
    }
    for variant in variants:
        weights |= fit_variant(variant, fitted, examples, known)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    np.savez_compressed(scorer.WEIGHTS, **fit(list(calls(data, fitted=True)), list(others(data))))


if __name__ == "__main__":
    main()
