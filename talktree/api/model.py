"""Choosing the chat model."""

from typing import TYPE_CHECKING

from talktree.api.base import Base, choose_writing
from talktree.errors import InputError
from talktree.library.writing import Writing
from talktree.settings import destinations

if TYPE_CHECKING:
    from talktree.models.chat import ChatModel


class ModelApi(Base):
    @property
    def model(self) -> str | None:
        return self.chat_model.name if self.chat_model else None

    @property
    def chat_model(self) -> "ChatModel | None":
        return self._writing.model

    def destinations(self) -> dict[str, str]:
        """What leaves this process, and where it goes."""
        return destinations(self.settings)

    def connect(
        self, model: str, base_url: str | None = None, api_key: str | None = None, context_tokens: int | None = None
    ) -> None:
        """Try a chat model, and use it from now on. The key of the last one is kept only for the same address."""
        if not model.strip():
            raise InputError("Give the name of a model, such as gpt-4.1-mini or llama3.2.")
        kept = self.settings.api_key if (base_url or None) == self.settings.base_url else None
        chat = {"model": model.strip(), "base_url": base_url or None, "api_key": api_key or kept}
        settings = self.settings.changed(**chat, context_tokens=context_tokens)
        writing = choose_writing(self._library, settings)
        assert writing.model
        writing.model.check()
        self.settings, self._writing = settings, writing

    def disconnect(self) -> None:
        self.settings, self._writing = self.settings.changed(model=None), Writing(self._library)
