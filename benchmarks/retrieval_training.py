"""Gradient descent for the small scorers of `talktree.retrieval.network`."""

import json
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from talktree.retrieval.network import Layers, activations

_BATCH = 8


class Example(NamedTuple):
    features: np.ndarray
    slope: Callable[[np.ndarray], np.ndarray]
    """From the scorer's output to the gradient of the loss."""


def softmax(scores: np.ndarray) -> np.ndarray:
    raised = np.exp(scores - scores.max())
    return raised / raised.sum()


def train(examples: Sequence[Example], sizes: Sequence[int], epochs: int, rate: float, decay: float) -> Layers:
    """AdamW with a falling rate. `sizes` are the layers' outputs. The result is the same on every run."""
    random = np.random.default_rng(0)
    layers = [
        (random.normal(0, 0.5 / inputs**0.5, (outputs, inputs)).astype(np.float32), np.zeros((outputs, 1), np.float32))
        for inputs, outputs in pairwise([len(examples[0].features), *sizes])
    ]
    values = [part for layer in layers for part in layer]
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    order = np.concatenate([random.permutation(len(examples)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // _BATCH)
    for step, batch in enumerate(batches, 1):
        gradients = map(sum, zip(*(_gradients(layers, examples[number]) for number in batch), strict=True))
        for value, gradient, mean, square in zip(values, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            value -= rate * (1 - step / len(batches)) * (move + decay * value)
    return layers


def _gradients(layers: Layers, example: Example) -> list[np.ndarray]:
    *inputs, output = activations(layers, example.features)
    slope, gradients = example.slope(output).astype(np.float32), []
    for depth in reversed(range(len(layers))):
        gradients = [slope @ inputs[depth].T, slope.sum(axis=1, keepdims=True), *gradients]
        if depth:
            slope = layers[depth][0].T @ slope * (inputs[depth] > 0)
    return gradients


def save(layers: Layers, path: Path) -> None:
    rows = [
        {"weights": weights.astype(float).round(3).tolist(), "bias": bias[:, 0].astype(float).round(3).tolist()}
        for weights, bias in layers
    ]
    path.write_text(json.dumps(rows, separators=(",", ":")) + "\n")
