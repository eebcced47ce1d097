"""Score search and answers through the Python API, beside plain embedding search.

uv run --group bench python -m benchmarks.answers DATA [--model NAME --base-url URL] [--limit N] [--keep FOLDER]

It uses QMSum `val`, and the model-labelled questions of questions/held-out.txt. No scorer is fitted on either.
"""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.datasets import cached_vectors
from benchmarks.retrieval_data import Source, listed, meetings, strangers
from benchmarks.speed_baselines import CHUNK_WORDS
from talktree.api import Talktree
from talktree.models.embedder import local_embedder
from talktree.transcript.readers.native import write_native
from talktree.transcript.sentences import split_sentences
from talktree.transcript.words import count_words

WORDS = 1000
ROUGE = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)


class Added:
    """A source in the library, and in chunks for the baseline."""

    def __init__(self, app: Talktree, source: Source, folder: Path) -> None:
        path = folder / f"{Path(source.name).stem}.json"
        path.write_text(write_native(source.transcript), encoding="utf-8")
        self.source, self.recording = source, app.add(path, upgrade=False)
        self.sentences = split_sentences(source.transcript)
        self.sizes = np.array([sentence.words for sentence in self.sentences])
        self.spoken = re.sub(r"\s", "", "".join(utterance.text for utterance in source.transcript.utterances))
        words = [(word, n) for n, s in enumerate(self.sentences) for word in s.text.split() if count_words(word)]
        chunks = [words[at : at + CHUNK_WORDS] for at in range(0, len(words), CHUNK_WORDS)]
        self.chunks = [[n for _, n in chunk] for chunk in chunks]
        self.vectors = cached_vectors([" ".join(word for word, _ in chunk) for chunk in chunks])

    def covered(self, evidence, passages) -> float:
        own = [slice(*passage.lines) for passage in passages if passage.recording == self.recording.id]
        return sum((self.sizes * evidence)[lines].sum() for lines in own) / min(WORDS, self.sizes @ evidence)

    def quoted(self, evidence, quotes) -> bool:
        return any(q.recording == self.recording.id and evidence[slice(*q.lines)].any() for q in quotes)

    def baseline(self, evidence, question: str, scope: list["Added"]) -> tuple[float, bool]:
        vector = local_embedder().embed([question])[0]
        rated = [
            (-score, each is self, chunk)
            for each in scope
            for score, chunk in zip(each.vectors @ vector, each.chunks, strict=True)
        ]
        best = [evidence[chunk] if own else np.zeros(len(chunk)) for _, own, chunk in sorted(rated)[:20]]
        return np.concatenate(best)[:WORDS].sum() / min(WORDS, self.sizes @ evidence), best[0].any()


def on_meetings(app: Talktree, added: list[Added], limit: int | None):
    chance, by_name = random.Random(0), {each.source.name: each for each in added}
    sources = [each.source for each in added]
    cases = [(each, question) for each in added for question in each.source.questions]
    for each, question in chance.sample(cases, min(limit or len(cases), len(cases))):
        id, evidence = each.recording.id, question.evidence(each.sentences)
        answer = app.ask(question.text, id)
        for scope, ids, among in (("", id, [each]), (", whole library", None, added)):
            covered, first = each.baseline(evidence, question.text, among)
            yield f"Evidence in 1,000 words{scope}: baseline", covered
            yield f"Evidence in 1,000 words{scope}", each.covered(evidence, app.search(question.text, ids, WORDS))
            yield f"First chunk touches the evidence{scope}: baseline", first
        yield "First quote on the evidence", each.quoted(evidence, answer.quotes[:1])
        yield "First quote on the evidence, whole library", each.quoted(evidence, app.ask(question.text).quotes[:1])
        yield "Answered", answer.found
        for quote in answer.quotes:
            yield "Quotes word for word", re.sub(r"\s", "", quote.text) in each.spoken
            yield "Quotes of 80 words or fewer", count_words(quote.text) <= 80
        for kind, similar in (("an unrelated", False), ("a similar", True)):
            other = by_name[chance.choice(strangers(sources, each.source, similar=similar)).name]
            yield f"Refused by {kind} meeting", not app.ask(question.text, other.recording.id).found
        for name, score in ROUGE.score(question.answer, re.sub(r"\[[^\]]*\]", "", answer.text)).items():
            yield f"Answer's {name}", score.fmeasure


def on_lists(app: Talktree, added: list[Added], limit: int | None):
    for each in added:
        language = each.recording.language
        for question in each.source.questions[:limit]:
            id, evidence = each.recording.id, question.evidence(each.sentences)
            answer = app.ask(question.text, id)
            if question.answerable:
                passages = app.search(question.text, id, 200)
                yield f"{language}: a sentence that answers is in 200 words", each.quoted(evidence, passages)
                yield f"{language}: first quote answers", each.quoted(evidence, answer.quotes[:1])
                yield f"{language}: answered", answer.found
            else:
                yield f"{language}: refused, on a nearby topic", not answer.found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--limit", type=int, help="ask only so many questions")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the libraries")
    args = parser.parse_args()
    parts = {on_meetings: meetings(args.data, "val"), on_lists: listed(args.data, "held-out")}
    with tempfile.TemporaryDirectory() as work:
        for score, sources in parts.items():
            figures = defaultdict(list)
            with Talktree((args.keep or Path(work)) / score.__name__, model=args.model, base_url=args.base_url) as app:
                for name, value in score(app, [Added(app, source, Path(work)) for source in sources], args.limit):
                    figures[name].append(value)
            for name, values in sorted(figures.items()):
                print(f"{name}: {np.mean(values):.3f} of {len(values)}")


if __name__ == "__main__":
    main()
