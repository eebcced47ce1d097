"""Time answers, beside the same two models run plainly in float32, and time a sweep of a large library.

python -m benchmarks.retrieval_speed DATA [--questions N] [--library FOLDER --topic WORDS]
"""

import argparse
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.answers import Added
from benchmarks.retrieval_data import listed
from talktree.api import Talktree
from talktree.models.reader import Reader
from talktree.models.reranker import ENGLISH_RERANKER, Reranker
from talktree.results import Quotes

WINDOW, STEP, READ = 80, 20, 4


def timed(app: Talktree, question: str, recording: str | None) -> tuple[float, float, float]:
    """The seconds to the first quotes and to the answer, and the processor's seconds."""
    start, used = time.perf_counter(), time.process_time()
    moments = [time.perf_counter() - start for event in app.stream(question, recording) if isinstance(event, Quotes)]
    whole = time.perf_counter() - start
    return min(moments, default=whole), whole, time.process_time() - used


def plainly(app: Talktree, cases: list[tuple[str, str]]) -> Iterator[tuple[float, float]]:
    """The usual recipe: rerank every window of the search's best 1,000 words, and read the best four."""
    reranker, reader = Reranker(ENGLISH_RERANKER, "float32"), Reader("float32")
    for question, recording in cases:
        start, used = time.perf_counter(), time.process_time()
        passages = [passage.text.split() for passage in app.search(question, recording)]
        windows = [
            " ".join(words[at : at + WINDOW])
            for words in passages
            for at in range(0, max(len(words) - WINDOW, 0) + STEP, STEP)
        ]
        ranked = sorted(zip(reranker.scores(question, windows), windows, strict=True), reverse=True)
        reader.read(question, [window for _, window in ranked[:READ]])
        yield time.perf_counter() - start, time.process_time() - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--questions", type=int, default=40)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the library of questions")
    parser.add_argument("--library", type=Path, help="time questions to this whole library instead")
    parser.add_argument("--topic", default="the budget")
    args = parser.parse_args()
    if args.library:
        with Talktree(args.library) as app:
            app.warm_up()
            for question in (f"Which meetings discuss {args.topic}?", f"Who brought up {args.topic} first?"):
                print(
                    "{} First quotes: {:.2f} s. Answer: {:.2f} s, {:.2f} s of processor time.".format(
                        question, *timed(app, question, None)
                    )
                )
        return
    with tempfile.TemporaryDirectory() as work, Talktree((args.keep or Path(work)) / "lists") as app:
        added = [Added(app, source, Path(work)) for source in listed(args.data, "report")]
        cases = [(question.text, each.recording.id) for each in added for question in each.source.questions]
        cases = random.Random(0).sample(cases, args.questions)
        app.warm_up()
        firsts, wholes, used = zip(*(timed(app, *case) for case in cases), strict=True)
        print(f"First passages: {statistics.median(firsts):.3f} s. Answer: {statistics.median(wholes):.3f} s.")
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"Slowest answer: {max(wholes):.3f} s. Most memory: {memory} MB.")
        print(f"Processor time for an answer: {statistics.median(used):.3f} s.", flush=True)
        medians = map(statistics.median, zip(*plainly(app, cases), strict=True))
        print("Plainly in float32: {:.3f} s, and {:.3f} s of processor time.".format(*medians))


if __name__ == "__main__":
    main()
