"""Read what a model wrote, however untidily: reasoning text, JSON in prose, a reply that was cut."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

Shape = TypeVar("Shape", bound=BaseModel)
_OPEN, _CLOSE = "<think>", "</think>"


class Restart:
    """In a stream: what came before was reasoning with no opening tag, and is to be discarded."""


def without_thinking(text: str) -> str:
    return text.rpartition(_CLOSE)[2].partition(_OPEN)[0].strip()


def visible(chunks: Iterable[str]) -> Iterator[str | Restart]:
    """The streamed form of `without_thinking`."""
    text = shown = ""
    for chunk in chunks:
        text += chunk
        now = without_thinking(re.sub(r"<[/a-z]{0,6}$", "", text))  # That may be the start of a tag.
        if not now.startswith(shown):
            yield Restart()
            shown = ""
        if now != shown:
            yield now[len(shown) :]
            shown = now
    if rest := without_thinking(text)[len(shown) :]:
        yield rest


def json_values(text: str) -> list[Any]:
    """The JSON objects in `text`, mended where they are broken."""
    found = json_repair.loads(text)
    return [value for value in (found if isinstance(found, list) else [found]) if isinstance(value, dict)]


def parse(text: str, shape: type[Shape]) -> Shape | None:
    for value in json_values(text):
        try:
            return shape.model_validate(value)
        except ValidationError:
            continue
    return None
