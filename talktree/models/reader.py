"""The reader: a small instruction-tuned T5 that answers from a passage, or says that it can't. English only."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from talktree.models.encoders import WORKERS
from talktree.models.hub import converted, model_file

READER = "google/flan-t5-base"
_PASSAGE_TOKENS, _QUESTION_TOKENS, _ANSWER_TOKENS = 320, 96, 12
# The model was trained on these wordings.
_OR_REFUSE = '(If the question is unanswerable, say "unanswerable")'
_YES_OR_NO = "OPTIONS: - Yes - No"


class Reply(NamedTuple):
    odds: float
    """The log odds that the passage answers."""
    answer: str = ""
    """Its first words, or empty if the reader leans towards no answer."""


class Reader:
    def __init__(self, precision: str = "int8") -> None:
        import ctranslate2

        weights = model_file(READER, "model.safetensors")
        self._tokenizer = Tokenizer.from_file(str(model_file(READER, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._ids = self._tokenizer.get_vocab()
        folder = converted(
            weights, lambda target: _t5_spec(weights, self._tokenizer, precision).save(str(target)), variant=precision
        )
        self._model = ctranslate2.Translator(
            str(folder), compute_type=precision, inter_threads=WORKERS, intra_threads=1
        )

    def read(self, question: str, passages: Sequence[str]) -> list[Reply]:
        refusal, end = self._tokenizer.encode("unanswerable").tokens[:2], "</s>"
        prompts = [self._prompt(passage, question, _OR_REFUSE) for passage in passages]
        replies = []
        for tokens, logits in self._generate(prompts, _ANSWER_TOKENS, [end, refusal[1]]):
            refused = self._ids[refusal[0]]
            odds = np.logaddexp.reduce(np.delete(logits, refused)) - logits[refused]
            ids = [] if tokens == refusal[:1] else [self._ids[token] for token in tokens if token in self._ids]
            replies.append(Reply(float(odds), self._tokenizer.decode(ids)))
        return replies

    def affirms(self, cases: Sequence[tuple[str, str]]) -> list[float]:
        """For each question and passage, the log odds of yes against no."""
        yes, no = (self._tokenizer.encode(word).ids[0] for word in ("Yes", "No"))
        prompts = [self._prompt(passage, question, _YES_OR_NO) for question, passage in cases]
        return [float(logits[yes] - logits[no]) for _, logits in self._generate(prompts, 1, ["</s>"])]

    def _prompt(self, passage: str, question: str, instruction: str) -> list[str]:
        parts = ((passage, _PASSAGE_TOKENS), (question, _QUESTION_TOKENS), (instruction, None))
        tokens = [
            str(self._tokenizer.id_to_token(id))
            for text, most in parts
            for id in self._tokenizer.encode(text, add_special_tokens=False).ids[:most]
        ]
        return [*tokens, "</s>"]

    def _generate(
        self, prompts: list[list[str]], most: int, ends: list[str]
    ) -> list[tuple[list[str], NDArray[np.float32]]]:
        """Each reply's tokens, and the logits of its first. Prompts run side by side, one on each core."""
        results = self._model.translate_batch(
            prompts, max_batch_size=1, beam_size=1, max_decoding_length=most, end_token=ends, return_logits_vocab=True
        )
        return [(result.hypotheses[0], np.array(result.logits[0][0]).ravel()) for result in results]


def _t5_spec(path: Path, tokenizer: Tokenizer, precision: str) -> Any:
    from ctranslate2 import specs

    config = json.loads(model_file(READER, "config.json").read_bytes())

    def tensor(name: str) -> NDArray[np.float32]:
        with safe_open(path, "numpy") as file:  # Opened anew, so that the gigabyte is never in memory at once.
            found: NDArray[np.float32] = file.get_tensor(f"{name}.weight")
        return found

    def matrix(target: Any, *names: str) -> None:
        target.weight = np.concatenate([tensor(name) for name in names])
        if precision == "int8":
            target.weight_scale = 127 / np.maximum(np.abs(target.weight).max(axis=1), 1e-9)
            target.weight = np.rint(target.weight * target.weight_scale[:, None]).astype(np.int8)

    def attention(target: Any, block: str, kind: str, groups: Sequence[str]) -> None:
        target.queries_scale, target.layer_norm.gamma = 1.0, tensor(f"{block}.layer_norm")
        for linear, group in zip(target.linear, groups, strict=True):
            matrix(linear, *(f"{block}.{kind}.{letter}" for letter in group))

    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    matrix(spec.encoder.embeddings[0], "shared")
    matrix(spec.decoder.embeddings, "shared")
    matrix(spec.decoder.projection, "lm_head")
    for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.scale_embeddings, stack.layer_norm.gamma = False, tensor(f"{name}.final_layer_norm")
        bias = tensor(f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias")
        for number, layer in enumerate(stack.layer):
            block = f"{name}.block.{number}.layer"
            attention(layer.self_attention, f"{block}.0", "SelfAttention", ["qkv", "o"])
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = np.int32(config["relative_attention_max_distance"])
            if name == "decoder":
                attention(layer.attention, f"{block}.1", "EncDecAttention", ["q", "kv", "o"])
            last = f"{block}.{2 if name == 'decoder' else 1}"
            layer.ffn.layer_norm.gamma = tensor(f"{last}.layer_norm")
            for linear, part in (("linear_0", "wi_0"), ("linear_0_noact", "wi_1"), ("linear_1", "wo")):
                matrix(getattr(layer.ffn, linear), f"{last}.DenseReluDense.{part}")
    vocabulary = [tokenizer.id_to_token(id) or f"<unused {id}>" for id in range(config["vocab_size"])]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.optimize()
    return spec
