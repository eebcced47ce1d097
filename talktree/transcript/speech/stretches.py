"""Find who talks when within ten seconds at a time, with pyannote's segmentation model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.models.encoders import onnx_session
from talktree.models.hub import model_file
from talktree.transcript.tracks import RATE, Channel, Sound, as_float

MODEL = "onnx-community/pyannote-segmentation-3.0"
STEP = 270
"""The samples from one of the model's frames to the next."""
MARGIN = 360
"""The samples before the first frame."""
_WINDOW = 10 * RATE
_FRAMES = RATE / STEP
# The model's classes: silence, each of three voices, and each pair of them.
_TALKING = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], bool)
_SILENT = 0.85
"""How sure it must be that no one talks. Far from the microphone, speech is often less likely than silence."""
_NEAR = round(0.3 * _FRAMES)
_PAUSE, _SHORTEST = 0.35 * _FRAMES, 0.17 * _FRAMES


class Stretch(NamedTuple):
    """A few seconds of one voice."""

    start: float
    end: float
    window: int
    voice: int
    """Which of its window's voices it is. That says nothing about other windows."""
    frames: NDArray[np.int16]
    """Those of its window in which no one else talks too, if that leaves enough."""
    source: Channel

    @property
    def seconds(self) -> float:
        return len(self.frames) / _FRAMES

    def sound(self) -> Sound:
        start = self.window + MARGIN
        return self.source.read(start, start + (int(self.frames[-1]) + 1) * STEP).reshape(-1, STEP)[self.frames].ravel()


class Window(NamedTuple):
    source: Channel
    at: int
    """Its first sample."""
    classes: NDArray[np.int8]
    audible: NDArray[np.bool_]
    """For each frame, whether it is worth transcribing."""

    def speech(self) -> Iterator[tuple[int, int]]:
        """The first and last sample of each run of speech."""
        edges = np.flatnonzero(np.diff(self.audible, prepend=False, append=False))
        for first, stop in edges.reshape(-1, 2).tolist():
            yield self.at + MARGIN + first * STEP, self.at + MARGIN + stop * STEP

    def stretches(self, seconds: float) -> list[Stretch]:
        """Longer speech is divided into stretches of about `seconds`."""
        found = []
        for voice in range(3):
            talking = np.flatnonzero(_TALKING[self.classes, voice])
            for run in np.split(talking, np.flatnonzero(np.diff(talking) > _PAUSE) + 1):
                for frames in np.array_split(run, max(1, round(len(run) / _FRAMES / seconds))):
                    if len(frames) >= _SHORTEST:
                        alone = frames[self.classes[frames] == voice + 1]
                        start, end = ((self.at + MARGIN + int(at) * STEP) / RATE for at in (frames[0], frames[-1] + 1))
                        clear = (alone if len(alone) >= _SHORTEST else frames).astype(np.int16)
                        found.append(Stretch(start, end, self.at, voice, clear, self.source))
        return sorted(found, key=lambda stretch: stretch.start)


class Segmenter:
    def __init__(self) -> None:
        self._session = onnx_session(model_file(MODEL, "onnx/model.onnx"))

    def chances(self, sound: Sound) -> NDArray[np.float32]:
        """For each frame, the probability of each class."""
        return np.asarray(np.exp(self._session.run(None, {"input_values": as_float(sound)[None, None]})[0][0]))

    def windows(self, source: Channel) -> Iterator[Window]:
        """They follow each other without gap or overlap."""
        at = 0
        while at + _WINDOW < len(source):
            chances = self.chances(source.read(at, at + _WINDOW))
            frames = _cut(chances.argmax(axis=1))
            yield _window(source, at, chances[:frames])
            at += frames * STEP
        # The last one looks back, since the model takes music that ends in padded silence for speech.
        back = min(at, at + _WINDOW - len(source)) // STEP
        yield _window(source, at, self.chances(source.read(at - back * STEP, max(len(source), RATE // 2)))[back:])


def _window(source: Channel, at: int, chances: NDArray[np.float32]) -> Window:
    """Doubtful frames next to clear speech stay out of it, so that pauses keep their length. Padding covers them."""
    clear = chances[:, 0] < 0.5
    near = np.convolve(np.pad(clear, (_NEAR, _NEAR + 1)), np.ones(2 * _NEAR + 1), "valid")[:-1] > 0
    return Window(source, at, chances.argmax(axis=1).astype(np.int8), clear | (chances[:, 0] < _SILENT) & ~near)


def _cut(classes: NDArray[np.intp]) -> int:
    """Where the next window starts: at this one's last change, so that no stretch is cut short."""
    changes = np.flatnonzero(np.diff(classes)) + 1
    late = changes[(changes > len(classes) * 0.5) & (changes < len(classes) * 0.95)]
    return int(late[-1]) if len(late) else len(classes)
