"""Load Whisper by any of its usual names, on the GPU if there is one that works."""

import ctypes
import re
import sys
from typing import Any

import ctranslate2
import numpy as np

from talktree.errors import ModelError
from talktree.models.encoders import WORKERS
from talktree.transcript.speech.conversion import whisper_folder

DEFAULTS = {"cpu": "openai/whisper-small", "cuda": "openai/whisper-large-v3-turbo"}
SIDE_BY_SIDE = min(WORKERS, 4)
"""Cores do more on a chunk each than on one together, but each chunk under way takes memory."""
_ALIASES = {"turbo": "large-v3-turbo", "large": "large-v3", "large-v1": "large"}
_OPENAI = re.compile(r"(?:tiny|base|small|medium)(?:\.en)?|large(?:-v[23])?(?:-turbo)?")
_DISTILLED = re.compile(r"distil-(?:(?:small|medium)\.en|large-v[\d.]+)")


def hub_name(model: str) -> str:
    """faster-whisper's short names stand for their makers' own models."""
    size = _ALIASES.get(model, model)
    if _OPENAI.fullmatch(size):
        return f"openai/whisper-{size}"
    return f"distil-whisper/{model}" if _DISTILLED.fullmatch(model) else model


def gpu_works() -> bool:
    """Without a download. A driver alone shows a device, but CTranslate2 fails once it needs cuBLAS."""
    try:
        if not ctranslate2.get_cuda_device_count():
            return False
        ctranslate2.StorageView.from_array(np.zeros(1, np.float32)).to_device(ctranslate2.Device.cuda)
        ctypes.CDLL("cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12", winmode=0)
    except (RuntimeError, ValueError, OSError):
        return False
    return True


def load_whisper(model: str | None) -> Any:
    if gpu_works():
        try:
            whisper = _load(model or DEFAULTS["cuda"], "cuda")
            whisper.encode(np.zeros((whisper.model.n_mels, 3000), np.float32))
            return whisper
        except RuntimeError:  # Such as too little memory on the GPU.
            pass
    model = model or DEFAULTS["cpu"]
    try:
        return _load(model, "cpu")
    except (RuntimeError, KeyError, ValueError, TypeError) as error:
        problem = " ".join(str(error).split())[:120]
        raise ModelError(f"Can't load {model} as Whisper ({problem}). Check TALKTREE_TRANSCRIPTION_MODEL.") from error


def _load(model: str, device: str) -> Any:
    from faster_whisper import WhisperModel

    folder, workers = whisper_folder(hub_name(model)), SIDE_BY_SIDE if device == "cpu" else 1
    return WhisperModel(str(folder), device, compute_type="auto", cpu_threads=WORKERS // workers, num_workers=workers)
