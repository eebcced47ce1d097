"""Compare what files hold. In doubt they differ: a second recording can be removed, but a skipped one is lost."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talktree.errors import InputError
from talktree.transcript.clock import clock
from talktree.transcript.file_names import format_rank, tag_of
from talktree.transcript.media import open_media
from talktree.transcript.terms import detect_language
from talktree.transcript.timing import clock_start
from talktree.transcript.types import Transcript
from talktree.transcript.words import WORD

_SAME_WORDS = 0.85
_SAME_HEARING = 0.4
"""Two transcribers share fewer phrases than two exports do, but have them at the same times."""
_ENOUGH_PHRASES = 200
_NEAR_SECONDS = 15
_EDGE_PHRASES = 8
_RATE, _FRAME, _BANDS = 8000, 800, 24
_EXCERPT_SECONDS, _MOST_LAG_FRAMES = 15, 10
_SAME_SOUND = 0.9
_Phrase = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TranscriptFile:
    path: Path
    content: Transcript
    doubts: list[str] = field(default_factory=list)

    @cached_property
    def starts(self) -> list[float]:
        return sorted(said.start for said in self.content.utterances if said.start is not None)

    @cached_property
    def phrases(self) -> dict[_Phrase, float | None]:
        """Each run of three words, in order, with about when it is first said."""
        lead = clock_start(self.content)
        words = [
            (word, None if said.start is None else said.start - lead)
            for said in self.content.utterances
            for word in WORD.findall(re.sub(r"[^\w\s]", "", said.text.casefold()))
        ]
        phrases: dict[_Phrase, float | None] = {}
        for at in range(max(len(words) - 2, 1)):
            phrases.setdefault(tuple(word for word, _ in words[at : at + 3]), words[at][1] if words else None)
        return phrases

    @cached_property
    def language(self) -> str:
        return detect_language([said.text for said in self.content.utterances])

    def same_talk(self, other: "TranscriptFile") -> bool:
        """Also if one is a part of the other."""
        shared, fewest = self.phrases.keys() & other.phrases.keys(), min(len(self.phrases), len(other.phrases))
        times = ((self.phrases[phrase], other.phrases[phrase]) for phrase in shared)
        together = sum(a is not None and b is not None and abs(a - b) < _NEAR_SECONDS for a, b in times)
        return len(shared) >= _SAME_WORDS * fewest or (fewest >= _ENOUGH_PHRASES and together >= _SAME_HEARING * fewest)

    def covers(self, other: "TranscriptFile") -> bool:
        """Whether it has the other's beginning and end, and about as much between them."""
        theirs = list(other.phrases)
        edges = theirs[:_EDGE_PHRASES], theirs[-_EDGE_PHRASES:]
        has_edges = all(sum(phrase in self.phrases for phrase in edge) >= 0.75 * len(edge) for edge in edges)
        return has_edges and len(self.phrases) >= 0.95 * len(theirs)

    def translates(self, other: "TranscriptFile") -> bool:
        """Whether it is named for its language, which isn't the other's, and its cues come when the other's do."""
        if not (self.starts and other.starts and tag_of(self.path)) or not len(self.starts) / len(other.starts) > 0.7:
            return False
        following = (bisect_left(other.starts, start - 0.2) for start in self.starts)
        aligned = sum(
            at < len(other.starts) and other.starts[at] < start + 0.2
            for at, start in zip(following, self.starts, strict=True)
        )
        return aligned >= 0.8 * len(self.starts) and tag_of(self.path) == self.language != other.language


def fullest(exports: Sequence[TranscriptFile]) -> TranscriptFile:
    """Of the exports of one talk, a whole one, and of those the one that keeps the most."""
    most = max(len(each.phrases) for each in exports)

    def lacks(one: TranscriptFile) -> tuple[object, ...]:
        is_cut = any(other.covers(one) and not one.covers(other) for other in exports)
        has_speakers = any(said.speaker for said in one.content.utterances)
        return len(one.phrases) < 0.85 * most, is_cut, not one.starts, not has_speakers, format_rank(one.path)

    return min(exports, key=lacks)


def length_mismatch(transcript: Transcript, duration: float | None) -> str | None:
    """A warning, if media of this length can hardly be the transcript's."""
    last = _last_start(transcript, duration)
    if not duration or last is None or duration / 2 - 60 <= last <= 1.02 * duration + 5:
        return None
    return f"The audio or video lasts {clock(duration)}, but the transcript {clock(last)}. Check that they match."


def lengths_agree(transcript: Transcript, duration: float | None) -> bool:
    """Closely enough to pair files whose names say nothing."""
    if not duration or (last := _last_start(transcript, duration)) is None:
        return False
    closing = transcript.utterances[-1]
    end = last + (closing.end - closing.start if closing.end and closing.start is not None else 0)
    return 0.85 * duration <= end <= 1.02 * duration + 1


def _last_start(transcript: Transcript, duration: float | None) -> float | None:
    lead = clock_start(transcript)
    last = max((said.start for said in transcript.utterances if said.start is not None), default=None)
    return last and last - lead * (lead > (duration or 0))


@dataclass(frozen=True, eq=False)
class MediaFile:
    path: Path
    duration: float | None

    def same_sound(self, other: "MediaFile") -> bool:
        """Whether they are as long, and sound alike near the start, in the middle and near the end."""
        if not (self.duration and other.duration) or abs(self.duration - other.duration) > 1 + self.duration / 1000:
            return False
        times = {int(max(self.duration - _EXCERPT_SECONDS, 0) * share) for share in (0.1, 0.5, 0.9)}
        with suppress(InputError):
            return all(_alike(_spectra(self.path, at), _spectra(other.path, at)) for at in times)
        return False


def _spectra(path: Path, start: int) -> NDArray[np.float64]:
    """How loud each band is in each tenth of a second of an excerpt."""
    import av

    pieces, resampler, first = [np.zeros(0, np.float32)], av.AudioResampler("flt", "mono", _RATE), None
    with open_media(path) as container:
        if not container.streams.audio:
            raise InputError("It has no sound.")
        origin = (container.start_time or 0) / 1e6
        if start > 1:
            container.seek(int((origin + start - 1) * 1e6))
        for frame in container.decode(audio=0):
            first = (frame.time or 0) - origin if first is None else first
            pieces += [piece.to_ndarray()[0] for piece in resampler.resample(frame)]
            if (frame.time or 0) - origin > start + _EXCERPT_SECONDS:
                break
    sound = np.concatenate(pieces)[max(round((start - (first or 0)) * _RATE), 0) :][: _EXCERPT_SECONDS * _RATE]
    frames = sound[: len(sound) // _FRAME * _FRAME].reshape(-1, _FRAME)
    power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME))) ** 2
    edges = np.geomspace(10, 350, _BANDS + 1).astype(int)  # 100 to 3,500 Hz, which every codec keeps.
    return np.sqrt(np.add.reduceat(power, edges, axis=1)[:, :-1], dtype=np.float64)


def _alike(one: NDArray[np.float64], other: NDArray[np.float64]) -> bool:
    """Encoders start at slightly different times, so small shifts are tried."""
    most = min(_MOST_LAG_FRAMES, len(one) // 4, len(other) // 4)
    for a, b in (pair for lag in range(most + 1) for pair in ((one[lag:], other), (one, other[lag:]))):
        length = min(len(a), len(b))
        a, b = a[:length].ravel(), b[:length].ravel()
        if length and a @ b >= _SAME_SOUND * np.sqrt((a @ a) * (b @ b)) and a.any() == b.any():
            return True
    return False
