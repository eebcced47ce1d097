"""The servers that can be chosen by name, and which of them an address belongs to."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from talktree.settings import OPENAI_URL

_AZURE_HOSTS = (".openai.azure.com", ".services.ai.azure.com", ".cognitiveservices.azure.com")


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


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
