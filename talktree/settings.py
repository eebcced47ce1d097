"""Settings, from keyword arguments, `TALKTREE_*` variables or a `.env` file, in that order."""

import os
import re
import tempfile
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from talktree.errors import InputError, StorageError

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
        if url is not None and not is_web_address(url):
            raise ValueError("give an address that starts with http:// or https://")
        return url

    @property
    def builtin(self) -> bool:
        """Whether the chat model is the one that runs on this machine."""
        return self.model == BUILTIN and not self.base_url

    def key_at(self, base_url: str | None) -> SecretStr | None:
        """The chat model's key, if `base_url` is the server that it was given for."""
        return self.api_key if same_server(base_url, self.base_url) else None

    def changed(self, **changes: object) -> "Settings":
        """With these values in place. Here None clears a setting."""
        return _validated(dict(self) | changes)


class SavedModel(BaseModel):
    """The chat model that was chosen on the page. It has a file of its own, so no backup holds its key."""

    model: str
    base_url: str | None = None
    context_tokens: int | None = None
    api_key: str | None = Field(None, repr=False)
    needs_key: bool = False

    @staticmethod
    def path(home: Path) -> Path:
        return home / "talktree-model.json"

    @classmethod
    def load(cls, home: Path) -> "SavedModel | None":
        try:
            return cls.model_validate_json(cls.path(home).read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (OSError, ValidationError):
            raise InputError(f"Can't read {cls.path(home)}. Delete it, and choose the model again.") from None

    def save(self, home: Path) -> None:
        try:
            handle, partial = tempfile.mkstemp(prefix="talktree-", dir=home)  # Only its owner can read it.
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                file.write(self.model_dump_json(exclude_defaults=True))
            Path(partial).replace(self.path(home))
        except OSError as error:
            raise StorageError(f"Can't save the choice of model: {error.strerror}. Check the folder {home}.") from error


def load_settings(**given: Any) -> Settings:
    """Each value of `given` that isn't None wins over the environment, and that over a saved choice."""
    if unknown := given.keys() - Settings.model_fields.keys():
        raise InputError(f"There is no setting named {min(unknown)}. Choose from {', '.join(Settings.model_fields)}.")
    settings = _validated({name: value for name, value in given.items() if value is not None})
    saved = None if settings.model else SavedModel.load(settings.home)
    if not saved or (settings.base_url and not same_server(saved.base_url, settings.base_url)):
        return settings
    key = saved.api_key or settings.key_at(saved.base_url)
    if saved.needs_key and not (key or key_for(saved.base_url or OPENAI_URL, None)):
        return settings
    context = settings.context_tokens or saved.context_tokens
    return settings.changed(model=saved.model, base_url=saved.base_url, api_key=key, context_tokens=context)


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
    return {what: without_password(url) for what, url in urls.items() if isinstance(url, str) and url}


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def without_password(url: str) -> str:
    return re.sub(r"(?<=://)[^/?#]*@", "", url, count=1)


def same_server(one: str | None, other: str | None) -> bool:
    """None stands for OpenAI, as it does in `base_url`."""
    first, second = (without_password(url or OPENAI_URL).rstrip("/") for url in (one, other))
    return first == second


def key_for(url: str, key: SecretStr | None) -> str | None:
    """The key to send to `url`. `OPENAI_API_KEY` is sent to OpenAI and to no one else."""
    if key:
        return key.get_secret_value()
    return os.environ.get("OPENAI_API_KEY") if urlsplit(url)[:2] == urlsplit(OPENAI_URL)[:2] else None
