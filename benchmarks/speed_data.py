"""Recordings of any length, stitched from the public meetings and podcasts and saved as Zoom saves them."""

import json
import random
from functools import cache
from pathlib import Path

from benchmarks.datasets import qmsum
from talktree.transcript.export import FORMATS
from talktree.transcript.types import Transcript, Utterance

WORDS_A_SECOND = 2.5
CUE_WORDS = 20


@cache
def talks(data: Path) -> list[list[tuple[str, str]]]:
    podcasts = [json.loads(path.read_bytes()) for path in sorted((data / "chapters").glob("*.json"))]
    found = [[(u["speaker"], u["text"]) for u in each["utterances"]] for each in podcasts if each["language"] == "en"]
    return found + [[(u.speaker, u.text) for u in meeting[3].utterances] for meeting in qmsum(data, "train")]


def recording(data: Path, folder: Path, minutes: int, seed: int) -> Path:
    """Talks that `seed` picks, each from some way in, so that no two recordings have the same passages."""
    chance, cues, now = random.Random(seed), [], 0.0
    while now < minutes * 60:
        talk, labels = chance.choice(talks(data)), {}
        for speaker, text in talk[chance.randrange(len(talk) // 2 + 1) :]:
            label, words = labels.setdefault(speaker, f"Speaker {len(labels) % 8 + 1}"), text.split()
            for at in range(0, len(words), CUE_WORDS):
                cue = words[at : at + CUE_WORDS]
                if now < minutes * 60:
                    cues.append(Utterance(label, " ".join(cue), now, now := now + len(cue) / WORDS_A_SECOND))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"Recording {minutes}-{seed}.vtt"
    path.write_text(FORMATS["vtt"](Transcript(tuple(cues))), encoding="utf-8")
    return path


def questions(data: Path, count: int) -> list[str]:
    asked = [query["query"] for meeting in qmsum(data, "val") for query in meeting[2]["specific_query_list"]]
    return random.Random(0).sample(asked, count)
