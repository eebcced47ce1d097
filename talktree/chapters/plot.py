"""A picture of how alike the talk is around each sentence, with the true boundaries and the found ones."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from talktree.chapters.published import similarities
from talktree.transcript.timeline import Timeline


def plot(path: Path, timeline: Timeline, true: Sequence[int], found: Mapping[str, Sequence[int]]) -> None:
    window = min(max(3, len(timeline) // 60), 20)
    figure = Figure(figsize=(12, 3.2 + 0.3 * len(found)), layout="constrained")
    curve, lanes = figure.subplots(2, sharex=True, height_ratios=[8, len(found) + 1])
    curve.plot(similarities(timeline.vectors, window), color="0.25", linewidth=1)
    curve.set_ylabel(f"Similarity of the {window}\nsentences on each side")
    for axes in (curve, lanes):
        axes.vlines(true, 0, 1, "tab:green", transform=axes.get_xaxis_transform(), alpha=0.4, linewidth=1)
    rows = {**dict(reversed(list(found.items()))), "true": true}
    lanes.eventplot(list(rows.values()), linelengths=0.7, colors=["tab:blue"] * len(found) + ["tab:green"])
    lanes.set_yticks(range(len(rows)), list(rows))
    lanes.set(xlabel="Sentence", xlim=(0, len(timeline)))
    figure.savefig(path, dpi=110)
