"""The page's routes for a visitor's conversations, and for questions to suggest."""

from typing import Annotated

from fastapi import APIRouter, Query

from talktree.results import Conversation, Suggestion
from talktree.web.routing import App, Visitor

router = APIRouter(prefix="/page")


@router.get("/conversations")
def conversations(app: App, visitor: Visitor) -> list[Conversation]:
    return app.conversations(visitor)


@router.get("/conversations/{id}")
def markdown(app: App, visitor: Visitor, id: str) -> str:
    return app.conversation_markdown(id, visitor)


@router.delete("/conversations/{id}")
def delete_conversation(app: App, visitor: Visitor, id: str) -> None:
    app.delete_conversation(id, visitor)


@router.get("/suggestions")
def suggestions(
    app: App, recordings: Annotated[list[str] | None, Query()] = None, collection: str | None = None
) -> list[Suggestion]:
    return app.suggestions(recordings, collection)
