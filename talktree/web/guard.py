"""The checks that every request passes before any route sees it, and the headers that every reply gets."""

import re
import secrets
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from talktree.settings import is_loopback
from talktree.web.signin import VISITOR_COOKIE, Lock, set_cookie, with_query

MOST_BODY_BYTES = 32 * 2**20
"""For all but uploads, which have limits of their own."""

_FIRST_FETCHED = ("/", "/config", "/login")
"""By a browser or gradio_client."""
_WITHOUT_COOKIES = "api"
"""The visitor that all programs without cookies are, so that their conversations follow on."""
_TOKEN = re.compile(r"[0-9a-f]{32}")
# Gradio has dozens of other routes, some of which read files or fetch addresses.
_SERVED = re.compile(
    r"/(?:|login|logout|mcp|config|theme\.css|manifest\.json|favicon\.ico|(?:page|assets|static)/.+"
    r"|gradio_api/(?:info|upload|cancel|reset/?|queue/(?:join|data)|heartbeat/[\w-]+|call/(?!v2)\w+(?:/\w+)?))",
    re.DOTALL,
)
_UPLOAD = re.compile(r"/gradio_api/upload|/page/uploads/\w+")
_POLICY = (
    "default-src 'self'",
    # Gradio starts from inline scripts and evaluates its templates. Handlers in attributes stay forbidden.
    "script-src 'self' 'unsafe-inline' 'unsafe-eval'",
    "script-src-attr 'none'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'self'",
    "form-action 'self'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    """Also names the visitor, as `request.state.visitor`, by a random cookie."""

    def __init__(self, site: ASGIApp, lock: Lock | None) -> None:
        self._site, self._lock = site, lock

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._site(scope, receive, send)
            return
        request, extra = Request(scope), Response()
        refusal = self._refusal(request)
        request.state.visitor = _visitor(request)
        if scope["path"] in _FIRST_FETCHED and scope["method"] == "GET" and not refusal:
            set_cookie(extra, request, VISITOR_COOKIE, request.state.visitor, days=400)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("cache-control", _caching(scope["path"], message["status"]))
                if headers.get("content-type", "").startswith("text/event-stream"):
                    headers["x-accel-buffering"] = "no"  # Or nginx holds an answer back until it is whole.
                for cookie in extra.headers.getlist("set-cookie"):
                    headers.append("set-cookie", cookie)
            await send(message)

        await (refusal or self._site)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if not self._lock and not _is_local(request):
            return _refuse(403, "Open this page at localhost, or set TALKTREE_PASSWORD to share it.")
        if _is_cross_site(request):
            return _refuse(403, "Another site can't use this page. Open it at its own address.")
        if self._lock and path not in ("/login", "/logout") and not self._lock.admits(request):
            if path == "/":
                return RedirectResponse(with_query("login", request), 303)
            return _refuse(401, "Sign in with the password first.")
        if not _SERVED.fullmatch(path):
            return _refuse(404, "There is nothing at this address.")
        if "transfer-encoding" in request.headers:
            return _refuse(411, "Send the request with a Content-Length.")
        if int(request.headers.get("content-length", 0)) > MOST_BODY_BYTES and not _UPLOAD.fullmatch(path):
            return _refuse(413, "That is too much to send at once. Add it as a file.")
        return None


def _visitor(request: Request) -> str:
    if _TOKEN.fullmatch(token := request.cookies.get(VISITOR_COOKIE, "")):
        return token
    is_program = "authorization" in request.headers or request.scope["path"].startswith("/gradio_api/")
    return _WITHOUT_COOKIES if is_program and request.scope["path"] not in _FIRST_FETCHED else secrets.token_hex(16)


def _refuse(status: int, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)


def _is_local(request: Request) -> bool:
    """False for a name that another site pointed at this machine, and for whatever came through a proxy."""
    host = re.sub(r":\d+$", "", request.headers.get("host", "")).strip("[]")
    return is_loopback(host) and not any(name.startswith(("forwarded", "x-forwarded-")) for name in request.headers)


def _is_cross_site(request: Request) -> bool:
    if request.method == "GET" and request.scope["path"] in ("/", "/login") and "origin" not in request.headers:
        return False  # A link to the page.
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")  # Over plain HTTP, browsers send only this.
    return origin is not None and urlsplit(origin).netloc != request.headers.get("host")


def _caching(path: str, status: int) -> str:
    if path.startswith("/assets/") and status == 200:  # Their names hold a hash of their content.
        return "private, max-age=31536000, immutable"
    return "no-cache" if path.startswith(("/static/", "/page/static/")) else "no-store"
