"""Run a BERT-type encoder without torch: ONNX files as they are, safetensors through CTranslate2 in int8."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from talktree.errors import ModelError
from talktree.models.hub import converted, model_file

WEIGHTS = ("onnx/model_quantized.onnx", "model.safetensors", "onnx/model.onnx", "model.onnx")
# One batch on each core ran 1.6 times as fast as all cores on one batch.
WORKERS = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 16)

Encoder = Callable[[list[list[int]]], NDArray[np.float32]]
"""From rows of token ids to a vector for each token, padded to the longest row."""


def load_encoder(model: str) -> Encoder:
    weights = model_file(model, *WEIGHTS)
    return _onnx(weights) if weights.suffix == ".onnx" else _ctranslate(model, weights)


def onnx_session(weights: Path) -> Any:
    """It runs on one core, so that several threads can share it."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # Planning memory for each new shape costs more than it saves.
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def _onnx(weights: Path) -> Encoder:
    session = onnx_session(weights)
    wanted = [given.name for given in session.get_inputs()]

    def encode(rows: list[list[int]]) -> NDArray[np.float32]:
        ids, mask, types = np.zeros((3, len(rows), max(map(len, rows))), np.int64)
        for number, row in enumerate(rows):
            ids[number, : len(row)], mask[number, : len(row)] = row, 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
        return np.asarray(session.run(None, {name: inputs[name] for name in wanted})[0])

    return encode


def _ctranslate(model: str, weights: Path) -> Encoder:
    encoder = ctranslate_encoder(model, weights)
    return lambda rows: np.array(encoder.forward_batch(rows).last_hidden_state)


def ctranslate_encoder(model: str, weights: Path, precision: str = "int8") -> Any:
    """A `ctranslate2.Encoder` that runs one batch on each core."""
    import ctranslate2

    variant = precision.removeprefix("int8")  # Empty for int8, so that earlier conversions are found.
    folder = converted(weights, lambda target: _bert_spec(model, weights, precision).save(str(target)), variant=variant)
    return ctranslate2.Encoder(str(folder), compute_type=precision, inter_threads=WORKERS, intra_threads=1)


def _bert_spec(model: str, path: Path, precision: str) -> Any:
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    config = json.loads(model_file(model, "config.json").read_bytes())
    if config.get("model_type") not in ("bert", "roberta", "xlm-roberta"):
        raise ModelError(f"{model} is not a BERT or RoBERTa model. Choose one that is, or one that has ONNX weights.")
    weights = {
        name.removeprefix("bert.").removeprefix("roberta."): tensor.astype(np.float32, copy=False)
        for name, tensor in load_file(path).items()
    }
    # RoBERTa counts positions from just after its padding token.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1

    def dense(target: Any, *sources: str) -> None:
        target.weight, target.bias = (
            np.concatenate([weights[f"{source}.{part}"] for source in sources]) for part in ("weight", "bias")
        )

    def layer_norm(target: Any, source: str) -> None:
        target.gamma, target.beta = weights[f"{source}.LayerNorm.weight"], weights[f"{source}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    for table, kind in zip(encoder.embeddings, ("word", "token_type"), strict=True):
        table.weight = weights[f"embeddings.{kind}_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"][first_position:]
    layer_norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        prefix = f"encoder.layer.{number}"
        dense(layer.self_attention.linear[0], *(f"{prefix}.attention.self.{x}" for x in ("query", "key", "value")))
        dense(layer.self_attention.linear[1], f"{prefix}.attention.output.dense")
        layer_norm(layer.self_attention.layer_norm, f"{prefix}.attention.output")
        dense(layer.ffn.linear_0, f"{prefix}.intermediate.dense")
        dense(layer.ffn.linear_1, f"{prefix}.output.dense")
        layer_norm(layer.ffn.layer_norm, f"{prefix}.output")
    spec = specs.TransformerEncoderModelSpec(encoder)
    # It is fed token ids, so the vocabulary only needs the right size.
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token, spec.config.layer_norm_epsilon = "0", config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization=precision)
    return spec
