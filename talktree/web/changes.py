"""What every tab asks for again and again, to learn that something it shows has changed."""

import hashlib
from collections.abc import Callable

from fastapi import APIRouter

from talktree.api import Talktree
from talktree.web.routing import App, Visitor

router = APIRouter(prefix="/page")

_WATCHED: dict[str, Callable[[Talktree, str], object]] = {
    "library": lambda app, _: app.revisions(),
    "model": lambda app, _: app.model_status(),
    "upgrades": lambda app, _: app.upgrade_status(),
    "chats": lambda app, visitor: [(chat.id, chat.updated) for chat in app.conversations(visitor)],
}
"""When one of these values differs from the last time, the page's scripts get the event `changed:NAME`."""


@router.get("/changes")
def fingerprints(app: App, visitor: Visitor) -> dict[str, str]:
    return {name: hashlib.sha256(repr(read(app, visitor)).encode()).hexdigest()[:16] for name, read in _WATCHED.items()}
