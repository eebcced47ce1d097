"""What holds for every transcript that is read, whatever its source."""

import re
from dataclasses import replace

from talktree.transcript.types import Transcript, Utterance

CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\ud800-\udfff]")


def tidy(transcript: Transcript, *, sort: bool = True) -> Transcript:
    """Single spaces, no empty utterance, no end before its start, and timed utterances in the order of time."""
    utterances = [tidied for utterance in transcript.utterances if (tidied := _tidy(utterance)).text]
    if sort and all(utterance.start is not None for utterance in utterances):
        utterances.sort(key=lambda utterance: utterance.start or 0)
    return replace(transcript, utterances=tuple(utterances), title=_line(transcript.title) or None)


def _line(text: str | None) -> str:
    return " ".join(CONTROL.sub("", text or "").split())


def _tidy(utterance: Utterance) -> Utterance:
    start, end = utterance.start, utterance.end
    if start is not None and end is not None and end < start:
        end = None
    return Utterance(_line(utterance.speaker) or None, _line(utterance.text), start, end, utterance.words)
