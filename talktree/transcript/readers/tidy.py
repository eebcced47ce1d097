"""What holds for every transcript that is read, whatever its source."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace

from talktree.transcript.readers.labels import one_label_each
from talktree.transcript.types import Transcript, Utterance
from talktree.transcript.words import CJK

CONTROL = re.compile(
    r"(?:\x1b\[|\x9b)[\d;?]*[@-~]|\x1b\][^\x07\x1b\n]{0,500}\x07|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff]"
)
"""Control characters, and the escape sequences that a terminal would obey."""
_UNSPACED = f"{CJK}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Direction marks, soft hyphens and the like. In scripts with no spaces, a zero-width space ends a word.
_INVISIBLE = re.compile(rf"[\xad\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]|\u200b(?<![{_UNSPACED}]\u200b)")
_NEEDS_NO_SPACES = re.compile(rf"[\s{_UNSPACED}]")
_ENTITY = re.compile(r"&#?\w{1,10};")


def visible(text: str) -> str:
    """`text` without the characters that take no room on a page."""
    return text if text.isprintable() and text.isascii() else _INVISIBLE.sub("", CONTROL.sub("", text))


def one_line(text: str | None) -> str:
    return " ".join(visible(text or "").split())


def unescape(text: str) -> str:
    """Unlike `html.unescape`, it needs the semicolon, and so leaves "R&D" and "a&copy" alone."""
    return visible(_ENTITY.sub(lambda match: html.unescape(match[0]), text)) if "&" in text else text


def spaced(pieces: Sequence[str]) -> str:
    """The pieces of a marked-up line, joined. Some tools put each word in an element and write no spaces at all."""
    text = "".join(pieces)
    return text if _NEEDS_NO_SPACES.search(text.strip()) else " ".join(pieces)


def tidy(transcript: Transcript, *, sort: bool = True) -> Transcript:
    """Single spaces, no empty utterance, no end before its start, and timed utterances in the order of time."""
    utterances = [tidied for utterance in transcript.utterances if (tidied := _tidy(utterance)).text]
    if sort and all(utterance.start is not None for utterance in utterances):
        utterances.sort(key=lambda utterance: utterance.start or 0)
    return replace(transcript, utterances=tuple(one_label_each(utterances)), title=one_line(transcript.title) or None)


def _tidy(utterance: Utterance) -> Utterance:
    start, end = utterance.start, utterance.end
    if start is not None and end is not None and end < start:
        end = None
    return Utterance(one_line(utterance.speaker) or None, one_line(utterance.text), start, end, utterance.words)


def without_controls(transcript: Transcript) -> Transcript:
    """The transcript as it is, but for what a terminal would obey in any of its text."""

    def clean(text: str) -> str:
        return CONTROL.sub("", text)

    def cleaned(said: Utterance) -> Utterance:
        words = tuple(word._replace(text=clean(word.text)) for word in said.words)
        return replace(said, speaker=said.speaker and clean(said.speaker), text=clean(said.text), words=words)

    return replace(
        transcript,
        utterances=tuple(map(cleaned, transcript.utterances)),
        actions=tuple(replace(action, text=clean(action.text)) for action in transcript.actions),
        title=transcript.title and clean(transcript.title),
        language=transcript.language and clean(transcript.language),
        attendees=tuple(map(clean, transcript.attendees)),
    )
