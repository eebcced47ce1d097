"""A small learned scorer, which `benchmarks.retrieval_fit` writes to a JSON file beside this one."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from talktree.transcript.timeline import Vectors

Layers = list[tuple[Vectors, Vectors]]


@cache
def layers_of(name: str) -> Layers:
    layers = json.loads(files("talktree.retrieval").joinpath(f"{name}.json").read_bytes())
    return [(np.array(layer["weights"], np.float32), np.array(layer["bias"], np.float32)[:, None]) for layer in layers]


def predict(name: str, features: Vectors) -> Vectors:
    """Rows of log odds, with a column for each of `features`."""
    return activations(layers_of(name), features)[-1]


def activations(layers: Layers, features: Vectors) -> list[Vectors]:
    """What goes into each layer, and what comes out of the last. A scorer of one layer is linear."""
    values = [features]
    for weights, bias in layers[:-1]:
        values.append(np.maximum(weights @ values[-1] + bias, 0))
    return [*values, layers[-1][0] @ values[-1] + layers[-1][1]]
