"""How minutes are stored: a model's draft, and beside it people's edits, which outlast any new draft."""

import hashlib
import json
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from talktree.library.library import Library
from talktree.summaries.types import Draft, Item
from talktree.transcript.terms import terms
from talktree.transcript.timeline import Span

DRAFT, EDITS = "minutes", "minutes edits"
"""The names of the two among a recording's parts. Either may be missing."""
NOWHERE = Span(0, 0)
"""The span of an item that a person added without a moment."""


class Edit(NamedTuple):
    id: str
    item: Item
    """As it stood before any edit. It is shown in this form if a later draft has nothing like it."""
    changes: dict[str, Any]
    deleted: bool = False


class Edits(NamedTuple):
    items: list[Edit]
    template: str | None = None

    def to_json(self) -> str:
        items = [edit._asdict() | {"item": edit.item._asdict()} for edit in self.items]
        return json.dumps({"items": items, "template": self.template}, ensure_ascii=False)


def _part(library: Library, id: str, name: str) -> str | None:
    data: bytes | None = library.database.value("SELECT data FROM parts WHERE recording = ? AND name = ?", id, name)
    return data.decode() if data else None


def stored_draft(library: Library, id: str) -> Draft | None:
    text = _part(library, id, DRAFT)
    return Draft.from_json(text) if text else None


def stored_edits(library: Library, id: str) -> Edits:
    stored = json.loads(_part(library, id, EDITS) or '{"items": [], "template": null}')
    return Edits([Edit(**edit | {"item": Item.of(edit["item"])}) for edit in stored["items"]], stored["template"])


def merged(items: Sequence[Item], edits: Sequence[Edit], language: str) -> list[Edit]:
    """Each item that is to be shown, with its id and the changes to it, in the order of the recording."""
    free, found = list(items), []
    for edit in edits:
        if match := _counterpart(edit.item, free, language):
            free.remove(match)
        found.append(edit._replace(item=match or edit.item))
    for item in free:
        found.append(Edit(new_id(item, found), item, {}))
    return sorted((edit for edit in found if not edit.deleted), key=lambda e: (e.item.span == NOWHERE, e.item.span))


def new_id(item: Item, others: Sequence[Edit]) -> str:
    """It depends on the moment and not on the words, so it still holds when a model has reworded the item."""
    taken = {edit.id for edit in others}
    ids = (hashlib.sha256(f"{item.kind} {item.span.first} {number}".encode()).hexdigest()[:6] for number in count())
    return next(id for id in ids if id not in taken)


def _counterpart(edited: Item, items: Sequence[Item], language: str) -> Item | None:
    """The item of the present draft that says what `edited` did."""
    if edited.source == "person":
        return None
    words, near = set(terms(edited.text, language)), Span(edited.span.first - 3, edited.span.stop + 3)

    def likeness(item: Item) -> float:
        others = set(terms(item.text, language))
        shared = len(words & others) / max(1, min(len(words), len(others)))
        return shared + (item.text == edited.text) + 0.4 * (item.span == edited.span and item.key >= 0)

    tasks = ("decisions", "actions")  # One writer's decision may be another's task.
    alike = (i for i in items if i.span.overlaps(near) and (i.kind == edited.kind or {i.kind, edited.kind} == {*tasks}))
    best = max(alike, key=lambda item: likeness(item) + 0.2 * (item.kind == edited.kind), default=None)
    return best if best and likeness(best) >= 0.4 else None
