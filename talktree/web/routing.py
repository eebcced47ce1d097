"""What the page's own routes are given, and how they reply."""

import gzip
from typing import Annotated, Any

import orjson
from fastapi import Depends, Request, Response

from talktree.api import Talktree
from talktree.web.jobs import Jobs
from talktree.web.uploads import Uploads

_COMPRESS_FROM = 4096


def _shared(name: str) -> Any:
    async def get(request: Request) -> Any:
        return getattr(request.app.state, name)

    return Depends(get)


async def _visitor(request: Request) -> str:
    return str(request.state.visitor)


App = Annotated[Talktree, _shared("app")]
Background = Annotated[Jobs, _shared("jobs")]
Inbox = Annotated[Uploads, _shared("uploads")]
Visitor = Annotated[str, Depends(_visitor)]


def as_json(value: object) -> Response:
    """For long lists, which FastAPI's own encoding would take ten times as long over."""
    body = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    if len(body) < _COMPRESS_FROM:
        return Response(body, media_type="application/json")
    return Response(gzip.compress(body, 1), media_type="application/json", headers={"content-encoding": "gzip"})
