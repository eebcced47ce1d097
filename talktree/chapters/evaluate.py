"""Score the chapter methods on a folder of transcripts, each with Podcasting 2.0 chapters beside it."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from talktree.chapters.labelled import Labelled, labelled_in
from talktree.chapters.metrics import Reference, Scores
from talktree.chapters.plot import plot
from talktree.chapters.segment import METHODS, build_outline, defaults_of
from talktree.errors import InputError
from talktree.models.embedder import embedder_name, load_embedder
from talktree.models.timelines import build_timeline
from talktree.settings import Settings

Row = dict[str, str | int | float | None]
_OVERALL = "overall"
_SETTING = ("model", "method", "window", "gap", "count")
_FIGURES = ("chapters", "true_chapters", *Scores._fields)


class _Trial(NamedTuple):
    method: str
    window: int | None
    gap: int | None


def evaluate(
    folder: Path,
    out: Path,
    settings: Settings,
    methods: Sequence[str] = (),
    models: Sequence[str] = (),
    windows: Sequence[int] = (),
    gaps: Sequence[int] = (),
) -> list[Row]:
    """Write a table and a plot for each transcript to `out`, and the table of means, which is also returned."""
    if min([1, *windows, *gaps]) < 1:
        raise InputError("Give windows and gaps of 1 or more.")
    trials, recordings = list(_trials(methods or list(METHODS), windows, gaps)), labelled_in(folder)
    choices = [settings.changed(embedding_model=model) for model in models] or [settings]
    groups: dict[tuple[object, ...], list[Row]] = {}
    try:
        out.mkdir(parents=True, exist_ok=True)
        for labelled in recordings:
            stem = out / (labelled.name + " (file)" * (labelled.name.casefold() == _OVERALL))
            rows = [
                row
                for at, chosen in enumerate(choices)
                for row in _rows(labelled, chosen, trials, None if at else stem)
            ]
            _write(Path(f"{stem}.csv"), rows)
            for row in rows:
                groups.setdefault(tuple(row[name] for name in _SETTING), []).append(row)
        overall = list(map(_mean, groups.values()))
        _write(out / f"{_OVERALL}.csv", overall)
    except OSError as error:
        raise InputError(f"Can't write to {out} ({error.strerror}). Choose another folder with --out.") from error
    return overall


def _trials(methods: Sequence[str], windows: Sequence[int], gaps: Sequence[int]) -> Iterator[_Trial]:
    for method in dict.fromkeys(methods):
        if defaults := defaults_of(method):
            yield from (_Trial(method, *pair) for pair in product(windows or defaults[:1], gaps or defaults[1:]))
        else:
            yield _Trial(method, None, None)


def _rows(labelled: Labelled, settings: Settings, trials: Sequence[_Trial], plot_at: Path | None) -> Iterator[Row]:
    """Each trial twice: with the method's own count of chapters, and asked for the true one."""
    timeline = build_timeline(labelled.transcript, settings)
    reference = Reference(labelled.transcript.utterances, timeline, labelled.starts)
    embedder, true = load_embedder(settings, timeline.language), len(labelled.starts) + 1
    drawn: dict[str, list[int]] = {}
    for trial in trials:
        outline = build_outline(timeline, trial.method, embedder=embedder, window=trial.window, gap=trial.gap)
        for count, spans in (("own", outline.cut()), ("true", outline.cut(count=true))):
            found = [span.first for span in spans[1:]]
            drawn.setdefault(trial.method, found)
            setting = (embedder_name(settings, timeline.language), *trial, count)
            yield dict(zip(_SETTING + _FIGURES, (*setting, len(spans), true, *reference.score(found)), strict=True))
    if plot_at:
        plot(Path(f"{plot_at}.png"), timeline, reference.sentences, drawn)


def _mean(rows: Sequence[Row]) -> Row:
    means: Row = {name: fmean(float(row[name] or 0) for row in rows) for name in _FIGURES}
    return {name: rows[0][name] for name in _SETTING} | {"files": len(rows)} | means


def _write(path: Path, rows: Sequence[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([list(rows[0]), *map(_cells, rows)])


def _cells(row: Mapping[str, object]) -> Iterator[object]:
    for value in row.values():
        formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@"))
        yield round(value, 4) if isinstance(value, float) else f"'{value}" if formula else value
