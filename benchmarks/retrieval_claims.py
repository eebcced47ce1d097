"""Score the checker of claims on true claims and on altered ones.

python -m benchmarks.retrieval_claims DATA [--half tune]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.retrieval_data import listed
from talktree.models.checking import Claim, check
from talktree.transcript.sentences import split_sentences

KINDS = ("true", "negation", "number")


def cases(data: Path, half: str) -> Iterator[tuple[str, Claim]]:
    """Each claim cites its sentences and those beside them. A wrong speaker is anyone else in the recording."""
    chance = random.Random(0)
    for source in listed(data, f"claims-{half}"):
        sentences = split_sentences(source.transcript)
        speakers = sorted({sentence.speaker for sentence in sentences if sentence.speaker})
        background = " ".join(sentence.text for sentence in sentences)
        for anchors, _, claims in source.questions:
            cited = [next(n for n, s in enumerate(sentences) if words in s.text) for words in anchors.split(" + ")]
            near = sorted({n + step for n in cited for step in (-1, 0, 1)} & set(range(len(sentences))))
            lines, speaker = [(sentences[n].speaker, sentences[n].text) for n in near], sentences[cited[0]].speaker
            texts = [(kind, text.format(speaker)) for kind, text in zip(KINDS, claims, strict=True) if text != "-"]
            if "{}" in claims[0]:
                texts.append(("speaker", claims[0].format(chance.choice([s for s in speakers if s != speaker]))))
            for kind, text in texts:
                yield kind, Claim(text.replace("¦", "|"), lines, "en", speakers, background)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    args = parser.parse_args()
    kinds, claims = zip(*cases(args.data, args.half), strict=True)
    marked = defaultdict(list)
    for kind, holds in zip(kinds, check(claims), strict=True):
        marked[kind].append(not holds)
        if kind != "true":
            marked["altered in any way"].append(not holds)
    for kind, values in marked.items():
        print(f"Marked, {kind}: {np.mean(values):.3f} of {len(values)}")


if __name__ == "__main__":
    main()
