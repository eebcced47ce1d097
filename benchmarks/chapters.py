"""Score the chapter methods beside each other.

uv run --group bench python -m benchmarks.chapters DATA

The meetings are QMSum `val`, with a prior fitted on `train`. TinyRec and the podcasts are scored in five folds, each
with a prior that wasn't fitted on it. "Genre unseen" uses a prior that was fitted on none of that set.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from chonkie import SemanticChunker
from chonkie.embeddings import BaseEmbeddings

from benchmarks.chapters_data import FOUR_SETS, meetings
from benchmarks.chapters_fit import examples, fit
from benchmarks.datasets import cached_timeline
from talktree.chapters.metrics import Reference, nearest
from talktree.chapters.segment import build_outline
from talktree.models.embedder import load_embedder
from talktree.settings import load_settings

FOLDS = 5


class ChonkieEmbeddings(BaseEmbeddings):
    dimension = 384

    def __init__(self, embedder):
        super().__init__()
        self._embedder = embedder

    def embed(self, text):
        return self._embedder.embed([text])[0]

    def embed_batch(self, texts):
        return list(self._embedder.embed(texts))

    def get_tokenizer(self):
        return "word"


def chonkie(timeline, embedder):
    """Its own count only, since it can't be asked for one. The limit on a chunk's size is lifted."""
    texts = [sentence.text + "\n" for sentence in timeline.sentences]
    chunks = SemanticChunker(ChonkieEmbeddings(embedder), chunk_size=10**6, delim=["\n"]).chunk("".join(texts))
    places = np.cumsum([len(chunk.text) for chunk in chunks[:-1]])
    return sorted(set(nearest(np.cumsum([0, *map(len, texts[:-1])]), places).tolist()) - {0})


def cases(data):
    """Each labelled recording with its timeline and the two priors that haven't seen it."""
    known = examples(data)
    held = [each for each in known if each.labelled.set in ("TinyRec", "Podcasts")]
    unseen = {genre: fit([e for e in known if e.labelled.set != genre]) for genre in (*FOUR_SETS, "Podcasts")}
    whole = fit(known)
    for labelled in meetings(data, "val"):
        yield labelled, cached_timeline(labelled.transcript), whole, unseen[labelled.set]
    for fold in range(FOLDS):
        names = {each.labelled.name for each in held[fold::FOLDS]}
        prior = fit([each for each in known if each.labelled.name not in names])
        yield from ((each.labelled, each.timeline, prior, unseen[each.labelled.set]) for each in held[fold::FOLDS])


def main(data):
    scores = defaultdict(lambda: defaultdict(list))
    for labelled, timeline, prior, unseen in cases(data):
        embedder = load_embedder(load_settings(), timeline.language)
        outlines = {
            "Talktree": build_outline(timeline, prior=prior),
            "Talktree, genre unseen": build_outline(timeline, prior=unseen),
            "TreeSeg": build_outline(
                timeline, "treeseg", embedder=embedder, window=2 if labelled.set == "TinyRec" else 4
            ),
            "Sliding window": build_outline(timeline, "sliding-window"),
        }
        split = chonkie(timeline, embedder)
        for level in labelled.levels:
            reference, true = Reference(labelled.transcript.utterances, timeline, level), len(level) + 1
            cuts = {name: outline.cut(count=true) for name, outline in outlines.items()}
            cuts |= {f"{name}, own count": outline.cut() for name, outline in outlines.items() if name != "TreeSeg"}
            found = {name: [span.first for span in spans[1:]] for name, spans in cuts.items()}
            for name, starts in (found | {"Chonkie, own count": split}).items():
                score = reference.score(starts)
                scores[name][labelled.set].append((score.pk, score.f1, 0.5 <= (len(starts) + 1) / true <= 2))
    for column, figure in enumerate(("Pk", "Boundary F1", "Count within a factor of two")):
        print(f"\n{figure}", *FOUR_SETS, "mean", "podcasts", "all recordings", sep=" | ")
        for name, sets in scores.items():
            means = {genre: np.mean(rows, axis=0)[column] for genre, rows in sets.items()}
            four, every = [means[genre] for genre in FOUR_SETS], [row[column] for rows in sets.values() for row in rows]
            print(name, *(f"{x:.3f}" for x in (*four, np.mean(four), means["Podcasts"], np.mean(every))), sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
