"""Recordings whose parts people have given headings or summaries."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets import cached_timeline, qmsum
from talktree.transcript.timeline import Span, Timeline
from talktree.transcript.types import Transcript, Utterance


class Labelled(NamedTuple):
    genre: str
    name: str
    timeline: Timeline
    headings: list[tuple[Span, str]]
    overview: str | None = None
    parts: tuple[tuple[Span, str], ...] = ()
    """Stretches that people summarised."""


def meetings(data: Path, split: str):
    for genre, name, meeting, transcript, turns in qmsum(data, split):
        timeline = cached_timeline(transcript)
        places = [turns[sentence.utterance] for sentence in timeline.sentences]

        def spans(entries, text, places=places):
            ranges = ((*map(int, entry["relevant_text_span"][0]), entry[text]) for entry in entries)
            return _spans(places, [(first, last + 1, text) for first, last, text in ranges])

        asked = [q for q in meeting["specific_query_list"] if q["query"].startswith("Summarize")]
        parts = spans([q for q in asked if len(q["relevant_text_span"]) == 1], "answer")
        overview = next((q["answer"] for q in meeting["general_query_list"]), None)
        yield Labelled(genre, name, timeline, spans(meeting["topic_list"], "topic"), overview, tuple(parts))


def podcasts(data: Path):
    for path in sorted((data / "chapters").glob("*.json")):
        episode = json.loads(path.read_bytes())
        said = tuple(Utterance(u["speaker"], u["text"], u["start"], u["end"]) for u in episode["utterances"])
        timeline = cached_timeline(Transcript(said))
        places = np.maximum.accumulate([sentence.start for sentence in timeline.sentences])
        ends = [chapter["start"] for chapter in episode["chapters"][1:]] + [np.inf]
        ranges = [(c["start"], end, c["title"]) for c, end in zip(episode["chapters"], ends, strict=True)]
        yield Labelled("Podcasts", path.stem, timeline, _spans(places, ranges))


def tinyrec(data: Path):
    for path in sorted((data / "tinyrec" / "dev").glob("*_anno.json")):
        [(name, levels)] = json.loads(path.read_bytes()).items()
        entries = json.loads(path.with_name(f"{name}.json").read_bytes())[name]["entries"]
        spoken = [(number, entry) for number, entry in enumerate(entries) if entry.get("doc")]
        said = tuple(Utterance(e["user_id"], e["doc"], e["start"], e["end"]) for _, e in spoken)
        timeline = cached_timeline(Transcript(said))
        places = [spoken[sentence.utterance][0] for sentence in timeline.sentences]
        ranges = [(first, last + 1, title) for first, last, title in levels["fine"]]
        yield Labelled("TinyRec", name, timeline, _spans(places, ranges))


def _spans(places, ranges):
    spans = ((Span(*np.searchsorted(places, [first, stop]).tolist()), text) for first, stop, text in ranges)
    return [(span, text) for span, text in spans if span.first < span.stop]
