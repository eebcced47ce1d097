"""Calls with their published notes, recordings of other kinds, and labelled sentences."""

import json
import random
import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wordfreq import zipf_frequency

from benchmarks.datasets import cached_timeline, qmsum
from talktree.transcript.clock import seconds_of
from talktree.transcript.readers.files import read_transcript
from talktree.transcript.terms import TOKEN, token_terms
from talktree.transcript.timeline import Timeline
from talktree.transcript.types import Transcript, Utterance

FITTED = ("acde", "acdt", "fcr", "focil", "pqtransactionsignatures", "p2pnetworking")
"""The series that the scorer is fitted on. Figures are reported on the others."""
ACTS = Path(__file__).with_name("acts")
_SLOTS = ("do", "thing", "when", "name", "amount", "day", "brand")
_LECTURES = ("sbv/daveshap.sbv", "markdown/bitcointranscripts.md", "youtube_api_json/exponentialds.json")


class Published(NamedTuple):
    kind: str
    seconds: float
    text: str


class Recorded(NamedTuple):
    genre: str
    name: str
    timeline: Timeline
    kind: str = "meeting"
    published: tuple[Published, ...] = ()


def call_paths(data: Path, *, fitted: bool) -> list[Path]:
    return [p for p in sorted((data / "minutes").glob("*.vtt")) if (p.name.partition("_")[0] in FITTED) == fitted]


def published(path: Path) -> tuple[Published, ...]:
    notes = json.loads(path.with_suffix(".notes.json").read_bytes())
    lists = {
        "highlight": [each for group in notes.get("highlights", {}).values() for each in group],
        "action": notes.get("action_items", []),
        "decision": notes.get("decisions", []),
        "target": notes.get("targets", []),
    }
    return tuple(
        Published(kind, seconds_of(each["timestamp"]), each[kind])
        for kind, entries in lists.items()
        for each in entries
        if isinstance(each, dict) and each.get("timestamp")
    )


def calls(data: Path, *, fitted: bool):
    for path in call_paths(data, fitted=fitted):
        timeline = cached_timeline(read_transcript(path))
        yield Recorded(path.name.partition("_")[0], path.stem, timeline, "meeting", published(path))


def others(data: Path):
    """Design, research, committee and community meetings, earnings calls, podcasts and talks."""
    steps = {"AMI": 5, "ICSI": 8, "Committee": 6}
    for number, (genre, name, _, transcript, _) in enumerate(qmsum(data, "train")):
        if number % steps[genre] == 0:
            yield Recorded(genre, name, cached_timeline(transcript))
    for path in sorted((data / "speakers").glob("*/*.json")):
        said = tuple(Utterance(turn["speaker"], turn["text"]) for turn in json.loads(path.read_bytes())["turns"])
        genre = path.parent.name
        yield Recorded(genre, path.stem, cached_timeline(Transcript(said)), genre.replace("earnings", "meeting"))
    for path in sorted((data / "chapters").glob("btc-*.json"))[::3]:
        said = tuple(Utterance(u["speaker"], u["text"]) for u in json.loads(path.read_bytes())["utterances"])
        yield Recorded("bitcoin", path.stem, cached_timeline(Transcript(said)), "podcast")
    for name in _LECTURES:
        yield Recorded("talk", name, cached_timeline(read_transcript(data / "transcripts" / name)), "lecture")


def invented(name: str = "invented") -> list[tuple[str, str]]:
    """Pairs of an act and a sentence."""
    pairs, act = [], ""
    for line in (ACTS / f"{name}.txt").read_text().splitlines():
        if line.startswith("["):
            act = line.strip("[]")
        elif not line.startswith("#"):
            pairs.append((act, line))
    return pairs


def framed(times: int = 7) -> list[tuple[str, str]]:
    """Each frame, filled in so many ways."""
    chance, rows = random.Random(0), invented("frames")
    fillers = {slot: "; ".join(line for name, line in rows if name == slot).split("; ") for slot in _SLOTS}
    pairs = []
    for act, frame in [(act, frame) for act, frame in rows if act not in _SLOTS] * times:
        words = {slot: chance.choice(choices) for slot, choices in fillers.items()}
        forms, _, rest = words["do"].partition(" ")
        words["do"], words["doing"] = (f"{form} {rest}" for form in forms.split("/"))
        pairs.append((act, frame.format(**words, **{slot.title(): each.capitalize() for slot, each in words.items()})))
    return pairs


def fingerprint(text: str) -> str:
    """Labels of real sentences are kept by this, as the sentences aren't ours to copy."""
    return f"{zlib.crc32(text.encode()):08x}"


def labelled() -> dict[str, str]:
    return {mark: act for act, marks in invented("labelled") for mark in marks.split()}


def stems(text: str) -> set[str]:
    """Those of the words that aren't among the commonest."""
    return {stem for word in TOKEN.findall(text.lower()) for stem in _stems(word)}


@cache
def _stems(word: str) -> tuple[str, ...]:
    return token_terms(word, "en") if zipf_frequency(word, "en") < 5.5 else ()
