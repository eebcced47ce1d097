"""Count tokens, so that every prompt fits the model's context."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from functools import cache, cached_property

import tiktoken

from talktree.errors import ModelError
from talktree.models.context import DEFAULT_CONTEXT
from talktree.models.hub import cached_file, model_file

_MOST_PROMPT_TOKENS = 100_000
"""Beyond this, a question costs much and is answered no better."""
_DOWNLOAD_SECONDS = 3
_ROUGH_TOKEN = re.compile(r" ?[A-Za-z]{1,5}| ?\d{1,2}|(?=[\u0800-\U0010ffff])| ?.", re.DOTALL)
"""For when no vocabulary can be had. Its empty match counts a character of an Asian script as two tokens."""
_GPT2_FILE = ("openai-community/gpt2", "tokenizer.json")
_GPT2_SPLIT = r"""'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"""


class Budget:
    def __init__(self, model: str, context: int | None, *, official: bool) -> None:
        """`official` says that the model is OpenAI's own, whose exact vocabulary can be had."""
        self.context = context or DEFAULT_CONTEXT
        self._official = model if official else None

    @cached_property
    def _encoding(self) -> tiktoken.Encoding | None:
        return (self._official and _vocabulary(self._official)) or _vocabulary(None)

    def count(self, text: str) -> int:
        return len(self._encoding.encode_ordinary(text) if self._encoding else _ROUGH_TOKEN.findall(text))

    def size(self, lines: Sequence[str]) -> int:
        """The tokens of `lines`, with one for each line break."""
        return sum(self.count(line) + 1 for line in lines)

    def clip(self, text: str, tokens: int) -> str:
        """The start of `text`. This is for reminders, such as earlier answers, and never for a transcript."""
        if self.count(text) <= tokens:
            return text
        kept = max(tokens - 2, 0)
        if not self._encoding:
            return "".join(_ROUGH_TOKEN.findall(text)[:kept]) + "…"
        return self._encoding.decode(self._encoding.encode_ordinary(text)[:kept]) + "…"

    def room(self, prompt: str, reply: int) -> int:
        """How many tokens can be added to `prompt`. A tenth is held back, as vocabularies and chat templates differ."""
        return min(int(self.context * 0.9) - reply, _MOST_PROMPT_TOKENS) - self.count(prompt)

    def parts(self, lines: Sequence[str], room: int) -> Iterator[range]:
        """Divide `lines`, in order, into as few runs as fit `room` tokens each. No line is left out."""
        first = used = 0
        for number, line in enumerate(lines):
            size = self.size([line])
            if used and used + size > room:
                yield range(first, number)
                first, used = number, 0
            used += size
        if lines:
            yield range(first, len(lines))


@cache
def _vocabulary(official_model: str | None) -> tiktoken.Encoding | None:
    """None if it doesn't arrive soon. No call of a model depends on it, and tiktoken downloads with no time-out."""
    result: Future[tiktoken.Encoding | None] = Future()

    def load() -> None:
        try:
            result.set_result(tiktoken.encoding_for_model(official_model) if official_model else _gpt2())
        except (KeyError, OSError, ValueError, ModelError):
            result.set_result(None)

    if not official_model and cached_file(*_GPT2_FILE):
        load()
    else:
        threading.Thread(target=load, daemon=True).start()
    try:
        return result.result(timeout=_DOWNLOAD_SECONDS)
    except TimeoutError:
        return None


def _gpt2() -> tiktoken.Encoding:
    """GPT-2's vocabulary. It is smaller than today's, so it errs towards too many tokens."""
    vocabulary = json.loads(model_file(*_GPT2_FILE).read_bytes())["model"]["vocab"]
    # GPT-2 writes printable bytes as themselves, and the others as the characters from 256 on.
    printable = [byte for byte in range(256) if chr(byte).isprintable() and byte != 32]
    hidden = {256 + number: byte for number, byte in enumerate(sorted(set(range(256)) - set(printable)))}
    ranks = {token.translate(hidden).encode("latin-1"): rank for token, rank in vocabulary.items()}
    return tiktoken.Encoding("gpt2", pat_str=_GPT2_SPLIT, mergeable_ranks=ranks, special_tokens={})
