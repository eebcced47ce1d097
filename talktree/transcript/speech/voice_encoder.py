"""The speaker model, which turns a few seconds of speech into a vector for its voice."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from talktree.errors import ModelError
from talktree.models.encoders import onnx_session
from talktree.models.hub import cached_file, model_file
from talktree.transcript.timeline import unit
from talktree.transcript.tracks import RATE, Sound

DEFAULT = "csukuangfj/speaker-embedding-models/3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx"
"""3D-Speaker's CAM++."""
MISSING = (
    "The speaker model CAM++ couldn't be downloaded, so voices are told apart less well and none is known again."
    " Start Talktree again with access to huggingface.co, or set TALKTREE_VOICE_MODEL to a copy."
)
Vector = NDArray[np.float32]


class VoiceEncoder:
    """An ONNX speaker model from 80 filter banks to a vector, as WeSpeaker and 3D-Speaker export theirs."""

    def __init__(self, model: str) -> None:
        weights = _weights(model)
        self.name = f"{weights.name} {weights.stat().st_size}"
        """Vectors of different models can't be compared."""
        try:
            self._session = onnx_session(weights)
            about = self._session.get_modelmeta().custom_metadata_map
            self._window = "hamming" if "wespeaker" in f"{model} {about.get('framework')}".lower() else "povey"
            self.encode(np.zeros(RATE, np.int16))
        except Exception as error:  # ONNX Runtime's errors have no base class of their own.
            raise ModelError(
                f"{model} is no ONNX speaker model that takes 80 filter banks. Correct or unset TALKTREE_VOICE_MODEL."
            ) from error

    def encode(self, sound: Sound) -> Vector:
        import kaldi_native_fbank

        options = kaldi_native_fbank.FbankOptions()
        options.frame_opts.dither, options.frame_opts.window_type, options.mel_opts.num_bins = 0, self._window, 80
        bank = kaldi_native_fbank.OnlineFbank(options)
        bank.accept_waveform(RATE, np.resize(sound, max(len(sound), RATE)).astype(np.float32).tolist())
        frames = np.array([bank.get_frame(number) for number in range(bank.num_frames_ready)])
        inputs = {self._session.get_inputs()[0].name: (frames - frames.mean(axis=0))[None]}
        vector = self._session.run(None, inputs)[-1].ravel()
        return unit(vector - vector.mean())  # Some exports end in a ReLU, which would make all voices look alike.


def _weights(model: str) -> Path:
    if not model.endswith(".onnx"):
        return model_file(model, "onnx/model.onnx", "model.onnx")
    if (path := Path(model).expanduser()).is_file():
        return path
    return model_file("/".join(path.parts[:2]), "/".join(path.parts[2:]))


def is_downloaded() -> bool:
    """Whether the default is on this machine."""
    return cached_file(*DEFAULT.rsplit("/", 1)) is not None


@cache
def load_voice_encoder(model: str | None) -> VoiceEncoder | None:
    """None if the default can't be downloaded. A model that the user chose has to load."""
    try:
        return VoiceEncoder(model or DEFAULT)
    except ModelError:
        if model:
            raise
        return None
