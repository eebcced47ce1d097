"""How many tokens a model's context holds: asked of its server, looked up by name, or read from an error."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import quote

from talktree.models.server import BusyError, RefusalError, Server
from talktree.models.waiting import Watch

DEFAULT_CONTEXT = 4096
HOSTED_CONTEXT = 128_000
"""For an unknown model of a hosted provider. Those refuse a prompt that is too long, and say what would fit."""
ASSUMED, BY_NAME = "assumed", "going by its name"
_KNOWN = {
    r"gpt-4\.1|gemini-": 1_000_000,
    r"gpt-[6-9]": 922_000,
    r"gpt-5": 272_000,
    r"o[134]\b|claude-": 200_000,
    r"gpt-4o|gpt-4-turbo|chatgpt-4o|o1-mini|gpt-5[.\d]*-chat": 128_000,
    r"grok-|deepseek-(chat|reasoner|v\d)|(mistral|magistral|ministral|codestral)[\w-]*-(latest|\d{4})$": 128_000,
    r"gpt-3\.?5-turbo": 16_385,
    r"gpt-4(-0|$)": 8192,
}
_LISTED_AS = ("max_model_len", "context_length", "context_window", "max_context_length", "max_input_tokens")
_IN_ERRORS = re.compile(
    r"(?:maximum (?:context|prompt|model) length|context (?:size|length|window)|tokens allowed|limit)"
    r"(?: is| of)?(?: only)? \(?(\d{4,})|> (\d{4,}) maximum|(\d{4,}) maximum context"
)


class Context(NamedTuple):
    tokens: int
    source: str
    """Where the figure is from, as words that can follow it."""
    templated: bool = False
    """Whether the server is one that passes `chat_template_kwargs` to the model's template."""
    tools: bool = True
    """False if the server says that the model's template has no place for tools, which it would drop silently."""


def known_context(model: str) -> int | None:
    """The context of a hosted model. An open model's is set by its server."""
    name = model.lower().rpartition("/")[2]
    return min((size for start, size in _KNOWN.items() if re.match(start, name)), default=None)


def context_in_error(said: str) -> int | None:
    """The limit that a server names when it refuses a prompt as too long."""
    said = re.sub(r"(?<=\d),(?=\d{3})", "", said.lower())
    found = _IN_ERRORS.search(said) if re.search(r"context|prompt|input token", said) else None
    return int(found[found.lastindex or 0]) if found else None


def served_context(server: Server, model: str, watch: Watch, *, hosted: bool) -> Context | None:
    """What the server says, or a ModelError if it is away. One's own is also asked as the local servers would be."""
    ways: list[Callable[[Server, str, Watch], Context | None]] = [_llama_cpp, _ollama, _lm_studio]
    for way in [_listed] if hosted else [_listed, *ways]:
        try:
            if found := way(server, model, watch):
                return found._replace(templated=False) if hosted else found
        except BusyError as error:
            if error.status in (0, 502, 503):
                raise
        except (RefusalError, LookupError, TypeError, AttributeError, ValueError):
            continue  # A server of another kind answers with an error, or with JSON of another shape.
    return None


def _reported(tokens: Any, **more: bool) -> Context | None:
    return Context(int(tokens), "as its server reports", **more) if tokens and int(tokens) > 0 else None


def _listed(server: Server, model: str, watch: Watch) -> Context | None:
    entry = next((entry for entry in server.models(watch) if entry["id"] == model), {})
    return _reported(next(filter(None, map(entry.get, _LISTED_AS)), None), templated="max_model_len" in entry)


def _llama_cpp(server: Server, model: str, watch: Watch) -> Context | None:
    props = server.fetch(f"/props?model={quote(model, safe='')}", watch)
    tools = props.get("chat_template_caps", {}).get("supports_tools", True)
    return _reported(props["default_generation_settings"]["n_ctx"], templated=True, tools=tools)


def _ollama(server: Server, model: str, watch: Watch) -> Context | None:
    def loaded() -> Any:
        running = server.fetch("/api/ps", watch)["models"]
        return next((each["context_length"] for each in running if each["name"] in (model, f"{model}:latest")), None)

    return _reported(loaded() or _after_loading(server, model, watch, loaded))


def _lm_studio(server: Server, model: str, watch: Watch) -> Context | None:
    def loaded() -> Any:
        sizes = (
            instance["config"]["context_length"]
            for each in server.fetch("/api/v1/models", watch)["models"]
            for instance in each.get("loaded_instances", ())
            if model in (each.get("key"), instance.get("id"))
        )
        return min(sizes, default=None)

    return _reported(loaded() or _after_loading(server, model, watch, loaded))


def _after_loading(server: Server, model: str, watch: Watch, loaded: Callable[[], Any]) -> Any:
    """These servers choose a context when they load a model, which its first call makes them do."""
    served_name(server, model, watch)
    return loaded()


def served_name(server: Server, model: str, watch: Watch) -> str:
    """The name that a reply carries. On Azure it is the model behind the deployment."""
    body = {"model": model, "messages": [{"role": "user", "content": "Reply with OK."}]}
    # Ollama ignores `max_completion_tokens`, and Azure's newer models refuse `max_tokens`.
    try:
        reply = server.fetch("chat/completions", watch, body | {"max_tokens": 16})
    except RefusalError:
        reply = server.fetch("chat/completions", watch, body | {"max_completion_tokens": 16})
    return str(reply.get("model") or model) if isinstance(reply, dict) else model
