"""Which chat model is in use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModelStatus:
    model: str | None
    base_url: str | None
    """None for the built-in model, and for no model."""
    builtin: bool
    context: str | None
    """The context in use and where that figure is from, once the server has been asked."""
    destinations: dict[str, str]
