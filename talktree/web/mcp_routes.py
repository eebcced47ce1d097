"""The route that serves MCP, behind the page's own password and host checks."""

from fastapi import APIRouter, Request
from starlette.types import Receive, Scope, Send


class _Endpoint:
    """A class, because Starlette passes the raw request only to what is not a function."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from talktree.mcp.server import serve_request

        request = Request(scope)
        await serve_request(request.app.state.app, str(request.base_url).rstrip("/"), scope, receive, send)


router = APIRouter()
router.add_route("/mcp", _Endpoint(), methods=["POST"])  # type: ignore[arg-type]
