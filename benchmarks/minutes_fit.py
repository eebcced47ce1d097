"""Fit the scorer that picks the moments of the minutes, and write its weights into the package.

python -m benchmarks.minutes_fit DATA
"""

import argparse
import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from wordfreq import top_n_list

from benchmarks.datasets import cached_vectors
from benchmarks.minutes_data import calls, fingerprint, framed, invented, labelled, others, stems
from talktree.models.embedder import ENGLISH, MULTILINGUAL
from talktree.summaries import scorer
from talktree.summaries.features import context, ngram_places, ngrams, profile

_FRAME_WORDS = re.findall(r"(?<![{\w])[a-z']+", " ".join(t.lower() for a, t in invented("frames") if a in scorer.ACTS))
COMMON = frozenset([*top_n_list("en", 900), *_FRAME_WORDS, "?", "gonna"])
_UNLABELLED = 4000
"""Random sentences that stand for "other". Most are, and the rest are weeded out by a first fit."""
_UNSURE = 0.4
_SHORT = 40
_WORDS, _VECTORS = 3.0, 0.8
_TOPIC = 0.25
"""The notes are all on one subject, so what is fitted to them leans little on the vectors, which carry the topic."""


def word_matrix(texts, known):
    rows, columns, values = ngram_places(texts, COMMON, known)
    return sparse.csr_matrix((values, (rows, columns)), (len(texts), len(known)))


def act_examples(recordings):
    """Texts, their acts, and how much each counts."""
    marks, chance = labelled(), random.Random(0)
    said = sorted({sentence.text for recording in recordings for sentence in recording.timeline.sentences})
    real = [(marks[fingerprint(text)], text) for text in said if fingerprint(text) in marks]
    rest = chance.sample([text for text in said if fingerprint(text) not in marks], _UNLABELLED)
    rows = [(act, text, 1.0 if act == "other" else 2.0) for act, text in real + invented()]
    rows += [(act, rambling(text, rest, chance), 0.7) for act, text in invented() * 2 + framed(2)]
    rows += [(act, text, 1.0) for act, text in framed()]
    return rows + [("other", text, _UNSURE) for text in rest]


def rambling(text, others, chance):
    """An invented sentence as people speak: with a run-up, a tail, and the words of some other topic."""
    before, after, topic = (chance.choice(others).rstrip(".?!").split() for _ in range(3))
    rare = [word for word in topic + before + after if word.lower().strip(",") not in COMMON] or ["thing"]
    words = [
        chance.choice(rare) if at > 3 and word.lower() not in COMMON and chance.random() < 0.5 else word
        for at, word in enumerate(text[:-1].split())
    ]
    lead = chance.choice([[], ["So"], ["Yeah,", "and"], ["Okay,", "so"], [*before[:8], "so"], [*before[:12], "and"]])
    return " ".join([*lead, *words, *after[-chance.randrange(1, 12) :]]) + text[-1]


def fit_acts(rows, inputs, strength):
    acts, texts, weights = map(np.array, zip(*rows, strict=True))
    table, acts = inputs(texts.tolist()), [scorer.ACTS.index(act) for act in acts]
    first = LogisticRegression(C=1, max_iter=100, tol=1e-3).fit(table, acts, weights)
    weights *= (weights != _UNSURE) | (first.predict_proba(table)[:, -1] > 0.4)
    return LogisticRegression(C=strength, max_iter=300, tol=2e-4).fit(table, acts, weights)


def found_in_notes(call, chances):
    """For each published decision and task, the sentence at its time that is likeliest to be it, as an example."""
    starts = np.array([sentence.start for sentence in call.timeline.sentences])
    for item in call.published:
        if acts := {"decision": ["decision"], "action": ["promise", "request", "task"]}.get(item.kind):
            near = (starts > item.seconds - 15) & (starts < item.seconds + 45) & (call.timeline.words > 5)
            table = chances[:, [scorer.ACTS.index(act) for act in acts]] * near[:, None]
            at, act = np.unravel_index(table.argmax(), table.shape)
            if table[at, act] > 0.15:
                yield acts[act], call.timeline.sentences[at].text, 0.8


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


def genre_examples(recording):
    """A recording whole and by its start. Lectures are few, so a podcast's long turns stand in for one."""
    timeline = recording.timeline
    yield recording.kind, np.arange(len(timeline))
    yield recording.kind, np.arange(_SHORT)
    turns = np.cumsum(np.diff(timeline.speaker_ids, prepend=-2) != 0)
    long = np.flatnonzero(np.bincount(turns, timeline.words)[turns] > 200)
    if recording.kind == "podcast" and len(long) > 2 * _SHORT:
        yield "lecture", long[_SHORT // 2 : -_SHORT // 2]


def fit_genres(recordings, acts_of):
    """Each example also counts without its speakers, as many transcripts have none."""
    rows, genres = [], []
    for recording in recordings:
        timeline, acts = recording.timeline, acts_of(recording.timeline)
        for genre, numbers in genre_examples(recording):
            said = [timeline.sentences[number] for number in numbers]
            labelled = [each._replace(speaker="One") for each in said] if genre == "lecture" else said
            for sentences in (labelled, [each._replace(speaker=None) for each in said]):
                rows.append(profile(replace(timeline, sentences=sentences), acts[numbers]))
                genres.append(genre)
    fitted = LogisticRegression(C=1, max_iter=2000, class_weight={"lecture": 2}).fit(rows, genres)
    assert tuple(fitted.classes_) == scorer.GENRES
    return np.vstack([fitted.coef_.T[:-1], fitted.coef_.T[-1] + fitted.intercept_])


def fit_variant(variant, fitted, rest, examples, known):
    embedder, reads_words = scorer.VARIANTS[variant]

    def inputs(texts, vectors, scale):
        blocks = [word_matrix(texts, known) * _WORDS * reads_words, vectors * scale * bool(embedder)]
        return sparse.hstack(list(map(sparse.csr_matrix, blocks))).tocsr()

    def embedded(texts):
        new = [text for text in texts if text not in vectors_of]
        vectors_of.update(zip(new, cached_vectors(new, embedder or ENGLISH), strict=True) if new else ())
        return inputs(texts, np.array([vectors_of[text] for text in texts]), scale)

    scale, vectors_of = _VECTORS if reads_words else 2.0, {}
    acts = fit_acts(examples, embedded, strength=3)
    if embedder == MULTILINGUAL:  # That embedder is slower.
        fitted, rest = fitted[::3], [each for at, each in enumerate(rest) if at % 3 == 0 or each.kind == "lecture"]

    def acts_of(timeline):
        texts = [sentence.text for sentence in timeline.sentences]
        return acts.predict_proba(inputs(texts, cached_vectors(texts, embedder or ENGLISH), scale))

    examples = examples + [row for call in fitted for row in found_in_notes(call, acts_of(call.timeline))]
    acts = fit_acts(examples, embedded, strength=3)
    rows, contexts = [], []
    for call in fitted:
        texts = [sentence.text for sentence in call.timeline.sentences]
        timeline = replace(call.timeline, vectors=cached_vectors(texts, embedder or ENGLISH))
        contexts.append(context(timeline, acts_of(timeline)))
        rows.append(inputs(texts, timeline.vectors, scale * _TOPIC))
    dense, targets = np.vstack(contexts), np.vstack(list(map(noted, fitted)))
    mean, spread = dense.mean(axis=0), 2 * dense.std(axis=0) + 1e-3
    table = sparse.hstack([sparse.vstack(rows), sparse.csr_matrix((dense - mean) / spread)]).tocsr()
    kept = (targets[:, 1] > 0) | (np.random.default_rng(0).random(len(targets)) < 0.4)
    heads = [LogisticRegression(C=0.1, max_iter=200).fit(table[kept], column) for column in targets[kept].T]
    second = np.vstack([head.coef_ for head in heads]).T
    words, vectors, around = np.split(second, [len(known), -dense.shape[1]])
    around = around / spread[:, None]
    weights = {
        "bias": np.concatenate([acts.intercept_, [head.intercept_[0] for head in heads] - mean @ around]),
        "context": around,
        "genre": fit_genres([*fitted[::4], *rest], acts_of),
    }
    if reads_words:
        weights["ngrams"] = (np.hstack([acts.coef_.T[: len(known)], words]) * _WORDS).astype(np.float16)
    if embedder:
        weights["vectors"] = (np.hstack([acts.coef_.T[len(known) :], vectors * _TOPIC]) * scale).astype(np.float32)
    return {f"{variant} {name}": value for name, value in weights.items()}


def fit(fitted, rest, variants=scorer.VARIANTS):
    examples = act_examples([*fitted, *rest])
    spoken = Counter(gram for call in fitted for said in call.timeline.sentences for gram in ngrams(said.text, COMMON))
    shown = Counter(gram for _, text, weight in examples if weight >= 1 for gram in ngrams(text, COMMON))
    grams = sorted({gram for gram, count in spoken.items() if count >= 40} | {g for g, n in shown.items() if n >= 2})
    known = {gram: number for number, gram in enumerate(grams)}
    weights = {
        name: np.frombuffer("\n".join(words).encode(), np.uint8)
        for name, words in {"common": sorted(COMMON), "ngrams": grams}.items()
    }
    for variant in variants:
        weights |= fit_variant(variant, fitted, rest, examples, known)
    return weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    np.savez_compressed(scorer.WEIGHTS, **fit(list(calls(data, fitted=True)), list(others(data))))


if __name__ == "__main__":
    main()
