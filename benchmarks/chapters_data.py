"""The labelled recordings that chapters are fitted on and measured against."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.datasets import qmsum
from talktree.chapters.metrics import utterances_at
from talktree.transcript.types import Action, Transcript, Utterance

FOUR_SETS = ("TinyRec", "AMI", "ICSI", "Committee")
_LEAST_TURNS = 5


class Labelled(NamedTuple):
    set: str
    name: str
    transcript: Transcript
    levels: list[list[int]]
    """For each level of labels, the utterances at which a chapter other than the first starts."""


def meetings(data: Path, split: str):
    for genre, name, meeting, transcript, turns in qmsum(data, split):
        spans = [span for topic in meeting["topic_list"] for span in topic["relevant_text_span"]]
        kept = [0]
        for start in np.searchsorted(turns, sorted(int(span[0]) for span in spans)).tolist():
            if kept[-1] + _LEAST_TURNS <= start <= len(turns) - _LEAST_TURNS:
                kept.append(start)
        if kept[1:]:
            yield Labelled(genre, name, transcript, [kept[1:]])


def tinyrec(data: Path):
    for path in sorted((data / "tinyrec" / "dev").glob("*_anno.json")):
        [(name, levels)] = json.loads(path.read_bytes()).items()
        entries = json.loads(path.with_name(f"{name}.json").read_bytes())[name]["entries"]
        spoken = [number for number, entry in enumerate(entries) if "doc" in entry]
        transcript = Transcript(
            tuple(Utterance(e["user_id"], e["doc"], e["start"], e["end"]) for e in entries if "doc" in e),
            tuple(Action("window", e["emb_doc"], e["start"]) for e in entries if "doc" not in e),
        )
        starts = [np.searchsorted(spoken, [span[0] for span in level]).tolist() for level in levels.values()]
        yield Labelled("TinyRec", name, transcript, [sorted(set(level) - {0, len(spoken)}) for level in starts])


def podcasts(data: Path):
    for path in sorted((data / "chapters").glob("*.json")):
        episode = json.loads(path.read_bytes())
        said = tuple(Utterance(u["speaker"], u["text"], u["start"], u["end"]) for u in episode["utterances"])
        starts = utterances_at(said, [chapter["start"] for chapter in episode["chapters"]])
        yield Labelled("Podcasts", path.stem, Transcript(said, language=episode["language"]), [starts])
