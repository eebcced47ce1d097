"""The small learned scorers, which `benchmarks.retrieval_fit` writes to JSON files beside this one."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from talktree.transcript.timeline import Vectors


@cache
def _layers(name: str) -> list[tuple[Vectors, Vectors]]:
    layers = json.loads(files("talktree.retrieval").joinpath(f"{name}.json").read_bytes())
    return [(np.array(layer["weights"], np.float32), np.array(layer["bias"], np.float32)[:, None]) for layer in layers]


def predict(name: str, features: Vectors) -> Vectors:
    """Log odds, one for each column of `features`. A scorer of one layer is linear."""
    *hidden, (last, bias) = _layers(name)
    for weights, shift in hidden:
        features = np.maximum(weights @ features + shift, 0)
    odds: Vectors = (last @ features + bias)[0]
    return odds
