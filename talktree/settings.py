"""Settings, from keyword arguments, `TALKTREE_*` variables or a `.env` file, in that order."""

import os
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from talktree.errors import InputError

OPENAI_URL = "https://api.openai.com/v1"
BUILTIN = "builtin"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TALKTREE_", env_file=".env", env_file_encoding="utf-8-sig", extra="ignore", env_ignore_empty=True
    )

    home: Path = Field(default_factory=lambda: user_data_path("talktree", appauthor=False))
    host: str = "127.0.0.1"
    port: int = Field(7860, ge=0, le=65535)
    password: SecretStr | None = None

    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    builtin_model: str | None = None
    context_tokens: int | None = Field(None, ge=2048)
    timeout: float = Field(180, gt=0)
    parallel_calls: int = Field(4, ge=1)

    embedding_model: str | None = None
    embedding_base_url: str | None = None
    embedding_api_key: SecretStr | None = None

    transcription_model: str | None = None
    transcription_base_url: str | None = None
    transcription_api_key: SecretStr | None = None
    transcription_language: str | None = None
    voice_model: str | None = None

    chroma_url: str | None = None
    chapter_method: Literal["talktree", "treeseg", "sliding-window"] = "talktree"
    chapter_window: int | None = Field(None, ge=1)
    chapter_gap: int | None = Field(None, ge=1)

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().resolve()

    @field_validator("base_url", "embedding_base_url", "transcription_base_url", "chroma_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is not None and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
            raise ValueError("give an address that starts with http:// or https://")
        return url

    @property
    def builtin(self) -> bool:
        """Whether the chat model is the one that runs on this machine."""
        return self.model == BUILTIN and not self.base_url

    def changed(self, **changes: object) -> "Settings":
        """With these values in place. Here None clears a setting."""
        return _validated(dict(self) | changes)


def load_settings(**given: Any) -> Settings:
    """Settings in which each value of `given` that isn't None wins over the environment."""
    if unknown := given.keys() - Settings.model_fields.keys():
        raise InputError(f"There is no setting named {min(unknown)}. Choose from {', '.join(Settings.model_fields)}.")
    return _validated({name: value for name, value in given.items() if value is not None})


def _validated(given: dict[str, Any]) -> Settings:
    try:
        return Settings(**given)
    except UnicodeError:
        raise InputError("The file .env isn't UTF-8 text (PowerShell's > writes UTF-16). Save it as UTF-8.") from None
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise InputError(f"Change TALKTREE_{str(first['loc'][0]).upper()}: {problem}.") from None


def destinations(settings: Settings) -> dict[str, str]:
    """What leaves this process, and where it goes."""
    urls = {
        "Questions and transcript text": settings.model and not settings.builtin and (settings.base_url or OPENAI_URL),
        "Text to embed": settings.embedding_base_url,
        "Audio to transcribe": settings.transcription_base_url,
        "Vectors": settings.chroma_url,
    }
    return {what: url for what, url in urls.items() if isinstance(url, str) and url}


def key_for(url: str, key: SecretStr | None) -> str | None:
    """The key to send to `url`. `OPENAI_API_KEY` is sent to OpenAI and to no one else."""
    if key:
        return key.get_secret_value()
    return os.environ.get("OPENAI_API_KEY") if urlsplit(url)[:2] == urlsplit(OPENAI_URL)[:2] else None
