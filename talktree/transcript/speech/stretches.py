"""Find who talks when within ten seconds at a time, with pyannote's segmentation model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from talktree.models.encoders import onnx_session
from talktree.models.hub import model_file
from talktree.transcript.speech.sound import RATE, Sound, as_float

MODEL = "onnx-community/pyannote-segmentation-3.0"
STEP = 270
"""The samples from one of the model's frames to the next."""
MARGIN = 360
"""The samples before the first frame."""
_WINDOW = 10 * RATE
_FRAMES = RATE / STEP
# The model's classes: silence, each of three voices, and each pair of them.
_TALKING = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], bool)
_PAUSE, _SHORTEST, _USUAL = 0.35 * _FRAMES, 0.17 * _FRAMES, 3.4 * _FRAMES


class Stretch(NamedTuple):
    """A few seconds of one voice."""

    start: float
    end: float
    sound: Sound
    """Without the moments at which someone else talks too, if that leaves enough."""
    window: int
    voice: int
    """Which of its window's voices it is. That says nothing about other windows."""

    @property
    def seconds(self) -> float:
        return len(self.sound) / RATE


class Segmenter:
    def __init__(self) -> None:
        self._session = onnx_session(model_file(MODEL, "onnx/model.onnx"))

    def chances(self, sound: Sound) -> NDArray[np.float32]:
        """For each frame, the probability of each class."""
        return np.asarray(np.exp(self._session.run(None, {"input_values": as_float(sound)[None, None]})[0][0]))

    def stretches(self, sound: Sound) -> Iterator[Stretch]:
        at = 0
        while at + MARGIN < len(sound):
            window = sound[at : at + _WINDOW]
            last = len(window) < _WINDOW
            window = np.pad(window, (0, _WINDOW - len(window)))
            classes = self.chances(window).argmax(axis=1)
            if not last:
                classes = classes[: _cut(classes)]
            yield from sorted(_stretches_in(window, classes, at), key=lambda stretch: stretch.start)
            at = len(sound) if last else at + len(classes) * STEP


def _cut(classes: NDArray[np.intp]) -> int:
    """Where the next window starts: at this one's last change, so that no stretch is cut short."""
    changes = np.flatnonzero(np.diff(classes)) + 1
    late = changes[(changes > len(classes) * 0.5) & (changes < len(classes) * 0.95)]
    return int(late[-1]) if len(late) else len(classes)


def _stretches_in(window: Sound, classes: NDArray[np.intp], at: int) -> Iterator[Stretch]:
    sounds = window[MARGIN : MARGIN + len(classes) * STEP].reshape(-1, STEP)
    for voice in range(3):
        talking = np.flatnonzero(_TALKING[classes, voice])
        for run in np.split(talking, np.flatnonzero(np.diff(talking) > _PAUSE) + 1):
            for frames in np.array_split(run, max(1, round(len(run) / _USUAL))):
                if len(frames) >= _SHORTEST:
                    alone = frames[classes[frames] == voice + 1]
                    start, end = ((at + MARGIN + int(frame) * STEP) / RATE for frame in (frames[0], frames[-1] + 1))
                    yield Stretch(start, end, sounds[alone if len(alone) >= _SHORTEST else frames].ravel(), at, voice)
