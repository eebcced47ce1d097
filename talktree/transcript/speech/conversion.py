"""Whisper in the form that faster-whisper loads, converted without torch if it is in the hub's usual form."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from talktree.errors import ModelError
from talktree.models.hub import converted, model_file

_BESIDE_WEIGHTS = ("tokenizer.json", "preprocessor_config.json")


def whisper_folder(model: str) -> Path:
    """A folder of CTranslate2's for `model`, which is a hub name or a folder."""
    weights = model_file(model, "model.bin", "model.safetensors")
    config = json.loads(model_file(model, "config.json").read_bytes())
    if weights.name == "model.bin":
        model_file(model, "tokenizer.json")
        model_file(model, "vocabulary.json", "vocabulary.txt")
        if len(config.get("lang_ids") or ()) > 99:  # large-v3 added a language, and has a spectrogram of its own.
            model_file(model, "preprocessor_config.json")
        return weights.parent
    if config.get("model_type") != "whisper":
        raise ModelError(f"{model} is not a Whisper model. Set TALKTREE_TRANSCRIPTION_MODEL to one that is.")

    def save(folder: Path) -> None:
        for name in _BESIDE_WEIGHTS:
            shutil.copyfile(model_file(model, name), folder / name)
        _spec(model, config, weights).save(str(folder))

    return converted(weights, save)


def _spec(model: str, config: dict[str, Any], weights: Path) -> Any:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    spec = WhisperSpec(
        num_encoder_layers=config["encoder_layers"],
        num_encoder_heads=config["encoder_attention_heads"],
        num_decoder_layers=config["decoder_layers"],
        num_decoder_heads=config["decoder_attention_heads"],
    )
    _Weights(weights).fill(spec)
    tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
    tokens = [tokenizer.id_to_token(id) for id in range(config["vocab_size"])]
    # Older tokenizers leave out the time stamps. One real token is empty, and marks the model as multilingual.
    spec.register_vocabulary([f"<|{id}|>" if token is None else token for id, token in enumerate(tokens)])
    generation = json.loads(model_file(model, "generation_config.json").read_bytes())
    last_heads = [(config["decoder_layers"] - 1, head) for head in range(config["decoder_attention_heads"])]
    spec.config.alignment_heads = generation.get("alignment_heads", last_heads)
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.config.suppress_ids = generation.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


class _Weights:
    def __init__(self, path: Path) -> None:
        from safetensors.numpy import load_file

        self.tensors = load_file(path)

    def take(self, name: str) -> Any:
        return self.tensors.pop(f"model.{name}").astype(np.float32, copy=False)

    def fill(self, spec: Any) -> None:
        self.dense(spec.encoder.conv1, "encoder", "conv1")
        self.dense(spec.encoder.conv2, "encoder", "conv2")
        spec.decoder.projection.weight = spec.decoder.embeddings.weight = self.take("decoder.embed_tokens.weight")
        for name in ("encoder", "decoder"):
            half = getattr(spec, name)
            half.position_encodings.encodings = self.take(f"{name}.embed_positions.weight")
            self.norm(half, f"{name}.layer_norm")
            for number, layer in enumerate(half.layer):
                self.layer(layer, f"{name}.layers.{number}")

    def layer(self, layer: Any, name: str) -> None:
        self.attention(layer.self_attention, f"{name}.self_attn", "q_proj k_proj v_proj", "out_proj")
        if name.startswith("decoder"):
            self.attention(layer.attention, f"{name}.encoder_attn", "q_proj", "k_proj v_proj", "out_proj")
        self.norm(layer.ffn, f"{name}.final_layer_norm")
        self.dense(layer.ffn.linear_0, name, "fc1")
        self.dense(layer.ffn.linear_1, name, "fc2")

    def attention(self, block: Any, name: str, *fused: str) -> None:
        self.norm(block, f"{name}_layer_norm")
        for target, parts in zip(block.linear, fused, strict=True):
            self.dense(target, name, parts)

    def norm(self, block: Any, name: str) -> None:
        block.layer_norm.gamma, block.layer_norm.beta = self.take(f"{name}.weight"), self.take(f"{name}.bias")

    def dense(self, target: Any, name: str, parts: str) -> None:
        """Stack `parts` as one layer. Whisper's keys have no bias."""
        matrices = {part: self.take(f"{name}.{part}.weight") for part in parts.split()}
        biases = [
            np.zeros(len(matrix), np.float32) if part == "k_proj" else self.take(f"{name}.{part}.bias")
            for part, matrix in matrices.items()
        ]
        target.weight, target.bias = np.concatenate(list(matrices.values())), np.concatenate(biases)
