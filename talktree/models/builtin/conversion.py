"""Build a GGUF file from a SmolLM model's safetensors, without torch and one tensor at a time."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (lets numpy read bfloat16)
import numpy as np
from safetensors import safe_open

from talktree.errors import ModelError
from talktree.models.builtin.weights import chat_template
from talktree.models.hub import UnavailableError, model_file

_TOKEN_SPLITTERS = {"smollm3": "smaug-bpe", "llama": "smollm"}
_ROWS_AT_ONCE = 256
_SMALL_WIDTH = 1024
"""Models narrower than this are stored in 8 bits, as 4 would ruin them."""
_Type = gguf.GGMLQuantizationType


def build_gguf(model: str, target: Path, downloads: Path, progress: Callable[[float], None]) -> None:
    """Weights that aren't on this machine yet are downloaded into `downloads`, for the caller to delete."""
    config = json.loads(model_file(model, "config.json").read_bytes())
    if config.get("model_type") not in _TOKEN_SPLITTERS or "smollm" not in model.lower():
        raise ModelError(f"{model} is no GGUF file, and only SmolLM models can be built. Give a .gguf file.")
    files = [model_file(model, name, into=downloads) for name in _weight_files(model)]
    writer = gguf.GGUFWriter(target, config["model_type"])
    _add_settings(writer, config)
    _add_tokenizer(writer, config, json.loads(model_file(model, "tokenizer.json").read_bytes()))
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    types = {}
    for key, tensor in _tensors(files):
        shape = tensor.get_shape()
        precise = "embed" in key or config["hidden_size"] < _SMALL_WIDTH
        kind = types[key] = _Type.F32 if len(shape) == 1 else _Type.Q8_0 if precise else _Type.Q4_0
        size = int(np.prod(gguf.quant_shape_to_byte_shape(shape, kind)))
        name = names.get_name(key, try_suffixes=(".weight",)) or key
        writer.add_tensor_info(name, shape, np.dtype(np.float32), size, raw_dtype=kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for number, (key, tensor) in enumerate(_tensors(files)):
            progress(number / len(types))
            writer.write_tensor_data(_stored(key, tensor[:], types[key], config))
    finally:
        writer.close()


def _weight_files(model: str) -> list[str]:
    try:
        index = json.loads(model_file(model, "model.safetensors.index.json").read_bytes())
    except UnavailableError:
        return ["model.safetensors"]
    return sorted(set(index["weight_map"].values()))


def _tensors(files: list[Path]) -> Iterator[tuple[str, Any]]:
    for path in files:
        with safe_open(path, "numpy") as file:
            for key in file.keys():  # noqa: SIM118 (it is no dict)
                yield key, file.get_slice(key)


def _stored(key: str, weights: Any, kind: _Type, config: dict[str, Any]) -> Any:
    if kind == _Type.F32:
        return weights.astype(np.float32)
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}.get(key.split(".")[-2])
    if heads:
        # The hub stores the two halves of each rotary pair apart, and llama.cpp wants them side by side.
        weights = weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    blocks = (weights[at : at + _ROWS_AT_ONCE].astype(np.float32) for at in range(0, len(weights), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(block, kind) for block in blocks])


def _add_settings(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"], gguf.TokenType["CONTROL" if added["special"] else "USER_DEFINED"]
    texts, kinds = zip(*(tokens[number] for number in sorted(tokens)), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_TOKEN_SPLITTERS[config["model_type"]])
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_token_merges(
        [each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template(reasons=config["model_type"] == "smollm3"))
