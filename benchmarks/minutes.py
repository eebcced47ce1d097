"""Score minutes against the notes that were published for calls of series that the scorer was not fitted on.

python -m benchmarks.minutes DATA [--model NAME [--base-url URL]] [--skip N] [--every N] [--limit N] [--show]

An item matches a published one if it lies within 120 s, and its text and quote (80 words of each) share two stems
with it. At most 12 decisions and action items, and 12 points of the overview, count for a call.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.minutes_data import call_paths, published, stems
from talktree.api import Talktree

MOST = 12


def matches(item, note):
    start, text, quote = item
    said = stems(" ".join(text.split()[:80] + quote.split()[:80]))
    return abs(start - note.seconds) <= 120 and len(said & stems(note.text)) >= 2


def score(results, outcomes, overview, notes):
    outcomes, overview = outcomes[:MOST], overview[:MOST]
    for note in notes:
        if note.kind in ("decision", "action"):
            results["recall"].append(any(matches(item, note) for item in outcomes))
        elif note.kind == "highlight":
            results["highlights"].append(any(matches(item, note) for item in overview))
    results["precision"] += [any(matches(item, note) for note in notes) for item in outcomes]
    results["words"] += [len(text.split()) for _, text, _ in outcomes]
    results["items"].append(len(outcomes))


def baselines(lines):
    said = [(line.start, line.text, line.text) for line in lines]
    yield "Random sentences", random.Random(0).sample(said, MOST)
    yield "Most content words", sorted(said, key=lambda line: -len(stems(line[1])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first calls")
    parser.add_argument("--every", type=int, default=1, help="take one call in so many")
    parser.add_argument("--limit", type=int, help="score only the first calls")
    parser.add_argument("--home", type=Path, help="keep the library, and so the model's replies, here")
    parser.add_argument("--show", action="store_true", help="print the minutes")
    given, results = parser.parse_args(), defaultdict(lambda: defaultdict(list))
    with (
        tempfile.TemporaryDirectory() as home,
        Talktree(given.home or home, model=given.model, base_url=given.base_url, timeout=3600) as app,
    ):
        for path in call_paths(given.data, fitted=False)[given.skip :: given.every][: given.limit]:
            recording, notes, started = app.add(path, upgrade=False), published(path), time.monotonic()
            minutes = app.minutes(recording.id, "minutes")
            print(f"{path.stem}: {recording.duration / 60:.0f} min, in {time.monotonic() - started:.1f} s", flush=True)
            if given.show:
                print(app.export_minutes(minutes, "text").decode(), flush=True)
            lists = (*minutes.decisions, *minutes.actions), minutes.overview
            for name, items in baselines(app.lines(recording.id)):
                score(results[name], items, items, notes)
            score(results["Talktree"], *([(i.start, i.text, i.quote) for i in each] for each in lists), notes)
    columns = ("recall", "precision", "highlights", "items", "words")
    print(f"{'':20}", *(f"{column:>10}" for column in columns))
    for name, scores in results.items():
        print(f"{name:20}", *(f"{np.mean(scores[column]):10.2f}" for column in columns))


if __name__ == "__main__":
    main()
