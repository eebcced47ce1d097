"""The servers that can be chosen by name, and which of them an address belongs to."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from talktree.errors import InputError
from talktree.settings import OPENAI_URL, is_web_address

_AZURE_HOSTS = (".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com")
_NOT_CHAT = re.compile(
    r"embed|rerank|whisper|transcribe|\btts\b|audio|realtime|image|dall-e|sora|\bveo\b|moderation|davinci|babbage"
)


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    url: str = ""
    """Its usual address. Empty if everyone has their own."""
    hosted: bool = False


PROVIDERS = {
    provider.id: provider
    for provider in (
        Provider("ollama", "Ollama", "http://localhost:11434/v1"),
        Provider("lm-studio", "LM Studio", "http://localhost:1234/v1"),
        Provider("openai", "OpenAI", OPENAI_URL, hosted=True),
        Provider("anthropic", "Anthropic", "https://api.anthropic.com/v1", hosted=True),
        Provider("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", hosted=True),
        Provider("openrouter", "OpenRouter", "https://openrouter.ai/api/v1", hosted=True),
        Provider("azure", "Azure", hosted=True),
        Provider("other", "Another address"),
    )
}


def provider_of(url: str) -> Provider:
    address = urlsplit(url)
    if (address.hostname or "").endswith(_AZURE_HOSTS):
        return PROVIDERS["azure"]
    same = (each for each in PROVIDERS.values() if each.url and urlsplit(each.url).netloc == address.netloc)
    return next(same, PROVIDERS["other"])


def api_address(typed: str) -> str:
    """The base URL that someone means by what they typed or pasted: a host, a base URL or a whole endpoint."""
    url = typed.strip()
    if not is_web_address(url):
        raise InputError("Give an address that starts with http:// or https://.")
    parts = urlsplit(url)
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc}{'/openai/v1' if provider_of(url).id == 'azure' else path}"


def chat_models(listed: list[dict[str, Any]]) -> list[str]:
    """The names in a server's list that can chat, newest first where it gives dates."""
    newest = sorted(listed, key=lambda each: -created if isinstance(created := each.get("created"), int) else 0)
    return [each["id"].removeprefix("models/") for each in newest if not _NOT_CHAT.search(each["id"].lower())]
