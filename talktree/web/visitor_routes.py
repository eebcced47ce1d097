"""The page's routes for a visitor's conversations, and for the model that answers them."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from pydantic import BaseModel, SecretStr

from talktree.results import Conversation, Suggestion
from talktree.web.routing import App, Visitor

router = APIRouter(prefix="/page")


class Connection(BaseModel):
    model: str
    base_url: str | None = None
    api_key: SecretStr | None = None
    context_tokens: int | None = None


class Writing(BaseModel):
    model: str | None
    destinations: dict[str, str]
    shared: bool


async def _owner_only(request: Request) -> None:
    if request.app.state.lock:
        raise HTTPException(403, "This page is shared, so its model is set where it is started, with TALKTREE_MODEL.")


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


@router.get("/model")
def writing(app: App) -> Writing:
    return Writing(model=app.model, destinations=app.destinations(), shared=bool(app.settings.password))


@router.put("/model", dependencies=[Depends(_owner_only)])
def connect(app: App, to: Connection) -> Writing:
    app.connect(to.model, to.base_url, to.api_key.get_secret_value() if to.api_key else None, to.context_tokens)
    return writing(app)


@router.delete("/model", dependencies=[Depends(_owner_only)])
def disconnect(app: App) -> Writing:
    app.disconnect()
    return writing(app)
