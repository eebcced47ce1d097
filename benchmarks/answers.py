"""Score search and answers through the Python API.

python -m benchmarks.answers DATA [PART ...] [--half tune] [--model NAME --base-url URL]

The parts are `facts`, `languages` and `topics`, on the model-labelled questions in questions/, and `evidence` and
`meetings`, on QMSum `val`. Nothing is fitted or tuned on that, or on the `report` half of the questions.
"""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.datasets import cached_vectors
from benchmarks.retrieval_data import Source, listed, meetings, strangers
from benchmarks.speed_baselines import CHUNK_WORDS
from talktree.api import Talktree
from talktree.models.embedder import local_embedder
from talktree.transcript.readers.native import write_native
from talktree.transcript.sentences import split_sentences
from talktree.transcript.words import count_words

WORDS = 1000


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
        self._texts = [" ".join(word for word, _ in chunk) for chunk in chunks]

    @cached_property
    def vectors(self) -> np.ndarray:
        return cached_vectors(self._texts)

    def covered(self, evidence, passages) -> float:
        own = [slice(*passage.lines) for passage in passages if passage.recording == self.recording.id]
        return sum((self.sizes * evidence)[lines].sum() for lines in own) / min(WORDS, self.sizes @ evidence)

    def quoted(self, evidence, quotes) -> bool:
        return any(q.recording == self.recording.id and evidence[slice(*q.lines)].any() for q in quotes)

    def baseline(self, evidence, question: str, scope: list["Added"]) -> float:
        vector = local_embedder().embed([question])[0]
        rated = [
            (-score, each is self, chunk)
            for each in scope
            for score, chunk in zip(each.vectors @ vector, each.chunks, strict=True)
        ]
        best = [evidence[chunk] if own else np.zeros(len(chunk)) for _, own, chunk in sorted(rated)[:20]]
        return np.concatenate(best)[:WORDS].sum() / min(WORDS, self.sizes @ evidence)


def qmsum_cases(added: list[Added], limit: int | None):
    cases = [(each, question) for each in added for question in each.source.questions]
    for each, question in random.Random(0).sample(cases, min(limit or len(cases), len(cases))):
        yield each, question, question.evidence(each.sentences)


def on_evidence(app: Talktree, added: list[Added], limit: int | None):
    for each, question, marked in qmsum_cases(added, limit):
        for scope, ids, among in (("", each.recording.id, [each]), (", whole library", None, added)):
            yield f"Evidence in 1,000 words{scope}: baseline", each.baseline(marked, question.text, among)
            yield f"Evidence in 1,000 words{scope}", each.covered(marked, app.search(question.text, ids, WORDS))


def on_meetings(app: Talktree, added: list[Added], limit: int | None):
    chance, by_name = random.Random(0), {each.source.name: each for each in added}
    sources = [each.source for each in added]
    for each, question, marked in qmsum_cases(added, limit):
        answer = app.ask(question.text, each.recording.id)
        yield "First quote on the evidence", answer.found and each.quoted(marked, answer.quotes[:1])
        yield "Answered", answer.found
        other = by_name[chance.choice(strangers(sources, each.source)).name]
        yield "Refused by an unrelated meeting", not app.ask(question.text, other.recording.id).found


def on_lists(app: Talktree, added: list[Added], limit: int | None):
    """A quote is right if it holds the words that answer. The closest passages of a refusal count as wrong."""
    for each in added:
        for question in each.source.questions[:limit]:
            answer = app.ask(question.text, each.recording.id)
            figures = {"Unanswerable ones refused": not answer.found}
            if question.answerable:
                figures = {"Answerable ones answered": answer.found}
            if question.answerable and question.phrases != ["+"]:
                right = [question.answered_by(quote.text) for quote in answer.quotes[:3]]
                figures["First quote holds the answer"] = answer.found and any(right[:1])
                figures["Among the first three"] = answer.found and any(right)
                figures["Among the first three, closest passages included"] = any(right)
            for name, value in figures.items():
                yield name, value
                yield f"{name}, {each.source.genre}", value
            if answer.short:
                yield "Short answers whose quote holds the answer", question.answered_by(answer.quotes[0].text)
            for quote in answer.quotes:
                yield "Quotes word for word", re.sub(r"\s", "", quote.text) in each.spoken
                yield "Words in a quote", count_words(quote.text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["facts", "languages", "evidence", "meetings"])
    parser.add_argument("--half", choices=["tune", "report"], default="report")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--limit", type=int, help="ask only so many questions")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the libraries")
    args = parser.parse_args()
    parts = {
        "facts": (on_lists, "lists", listed(args.data, args.half)),
        "languages": (on_lists, "lists", listed(args.data, "languages")),
        "topics": (on_lists, "lists", listed(args.data, "topics")),
        "evidence": (on_evidence, "qmsum", meetings(args.data, "val")),
        "meetings": (on_meetings, "qmsum", meetings(args.data, "val")),
    }
    with tempfile.TemporaryDirectory() as work:
        for score, library, sources in (parts[part] for part in args.parts):
            figures = defaultdict(list)
            with Talktree((args.keep or Path(work)) / library, model=args.model, base_url=args.base_url) as app:
                for name, value in score(app, [Added(app, source, Path(work)) for source in sources], args.limit):
                    figures[name].append(value)
            for name, values in sorted(figures.items()):
                print(f"{name}: {np.mean(values):.3f} of {len(values)}", flush=True)


if __name__ == "__main__":
    main()
