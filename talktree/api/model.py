"""Choosing the chat model."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from pydantic import SecretStr

from talktree.api.base import Base
from talktree.errors import InputError
from talktree.library.writing import writer_for
from talktree.results.model import ModelStatus
from talktree.settings import OPENAI_URL, SavedModel, Settings, destinations, same_server, without_password

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel

_SWITCHING = threading.Lock()


class ModelApi(Base):
    _connecting: "ChatModel | None" = None
    """The model that is being tried. A later choice closes it, so that a slow server can't win by answering last."""

    @property
    def model(self) -> str | None:
        return self.chat_model.name if self.chat_model else None

    @property
    def chat_model(self) -> "ChatModel | None":
        return self._writer.model

    def destinations(self) -> dict[str, str]:
        """What leaves this process, and where it goes."""
        return destinations(self.settings)

    def model_status(self) -> ModelStatus:
        """The model in use, without a request to its server."""
        model, settings = self.chat_model, self.settings
        url = without_password(settings.base_url or OPENAI_URL) if model and not model.builtin else None
        return ModelStatus(
            self.model, url, settings.builtin, model.context_note if model else None, self.destinations()
        )

    def server_models(
        self, base_url: str | None = None, api_key: str | None = None, *, stop: threading.Event | None = None
    ) -> list[str]:
        """The chat models that a server offers. With no address, that is OpenAI."""
        from talktree.models.providers import chat_models
        from talktree.models.server import Server
        from talktree.models.waiting import Watch

        settings = self._settings_for(base_url, api_key)
        server = Server(settings.base_url or OPENAI_URL, settings.api_key, settings.timeout, from_form=True)
        return chat_models(server.models(Watch((stop,) if stop else ())))

    def connect(
        self,
        model: str,
        base_url: str | None = None,
        api_key: str | None = None,
        context_tokens: int | None = None,
        *,
        remember: bool = False,
        keep_key: bool = False,
        stop: threading.Event | None = None,
        waiting: Callable[[str], None] | None = None,
    ) -> None:
        """Try a chat model, and use it from now on. The key of the last one is kept only for the same address.

        `remember` saves the choice for later runs, and `keep_key` saves the key with it. Setting `stop` gives up.
        """
        from talktree.models.chat import ChatModel
        from talktree.models.waiting import StoppedError

        if not model.strip():
            raise InputError("Give the name of one of the server's models.")
        settings = self._settings_for(base_url, api_key).changed(model=model.strip(), context_tokens=context_tokens)
        candidate = ChatModel(settings, from_form=True)
        with _SWITCHING:
            self._try_instead(candidate)
        try:
            candidate.watched(stop, waiting).check()
            with _SWITCHING:
                if self._connecting is not candidate or (stop and stop.is_set()):
                    raise StoppedError("The model was not connected.")
                if remember:
                    _saved(settings, keep_key).save(settings.home)
                self._connecting = None
                self._use(settings, candidate)
        except BaseException:
            candidate.close()
            raise

    def disconnect(self, *, remember: bool = False) -> None:
        """Use no model. Calls under way stop at once. `remember` also deletes the saved choice and its key."""
        with _SWITCHING:
            self._try_instead(None)
            self._use(self.settings.changed(model=None), None)
            if remember:
                SavedModel.path(self.settings.home).unlink(missing_ok=True)

    def close(self) -> None:
        self._try_instead(None)
        if self.chat_model:
            self.chat_model.close()
        super().close()

    def _settings_for(self, base_url: str | None, api_key: str | None) -> Settings:
        # The address in use may hold a password, which the page is never shown.
        url = self.settings.base_url if base_url and same_server(base_url, self.settings.base_url) else None
        url = url if url and base_url == without_password(base_url or "") else base_url or None
        key = SecretStr(api_key.strip()) if api_key and api_key.strip() else self.settings.key_at(url)
        return self.settings.changed(base_url=url, api_key=key)

    def _try_instead(self, candidate: "ChatModel | None") -> None:
        if self._connecting:
            self._connecting.close()
        self._connecting = candidate

    def _use(self, settings: Settings, model: "ChatModel | None") -> None:
        if self.chat_model:
            self.chat_model.close()
        self._writer.close()
        self.settings, self._writer = settings, writer_for(self._library, model)


def _saved(settings: Settings, keep_key: bool) -> SavedModel:
    assert settings.model
    key = settings.api_key.get_secret_value() if settings.api_key and not settings.builtin else None
    url = settings.base_url if keep_key or not settings.base_url else without_password(settings.base_url)
    return SavedModel(
        model=settings.model,
        base_url=url,
        context_tokens=settings.context_tokens,
        api_key=key if keep_key else None,
        needs_key=bool(key),
    )
