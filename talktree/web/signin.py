"""The password of a shared page, and the sessions of those who gave it."""

import hmac
import secrets
from typing import Annotated

from cachetools import TTLCache
from fastapi import APIRouter, Form, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from talktree.api import Talktree
from talktree.library.serving import SessionTable
from talktree.web.markup import render

VISITOR_COOKIE = "talktree_visitor"
_COOKIE = "talktree_pass"
_DAYS = 30
_BROWSER_TRIES, _ADDRESS_TRIES = 10, 60
"""After so many wrong passwords, they wait a minute. An address gets more, since an office or a proxy shares one."""

router = APIRouter()


class Lock:
    def __init__(self, password: str, sessions: SessionTable) -> None:
        self._password, self._sessions = password.encode(), sessions
        self._misses: TTLCache[tuple[str, ...], int] = TTLCache(100_000, ttl=60)

    @classmethod
    def of(cls, app: Talktree) -> "Lock | None":
        return cls(app.settings.password.get_secret_value(), app.session_table) if app.settings.password else None

    def admits(self, request: Request) -> bool:
        if _COOKIE in request.cookies and self._sessions.holds(self._digest(request.cookies[_COOKIE])):
            return True
        scheme, _, password = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.opens(request, password.encode("latin-1"))

    def opens(self, request: Request, password: bytes) -> bool:
        if self.is_waiting(request):
            return False
        if not (right := hmac.compare_digest(password, self._password)):
            for guesser in _tries(request):
                self._misses[guesser] = self._misses.get(guesser, 0) + 1
        return right

    def is_waiting(self, request: Request) -> bool:
        return any(self._misses.get(guesser, 0) >= most for guesser, most in _tries(request).items())

    def begin_session(self) -> str:
        self._sessions.add(self._digest(ticket := secrets.token_hex(32)), _DAYS * 86400)
        return ticket

    def end_session(self, request: Request) -> None:
        self._sessions.delete(self._digest(request.cookies.get(_COOKIE, "")))

    def _digest(self, ticket: str) -> str:
        """What is stored is no use as a cookie, and a new password signs everyone out."""
        return hmac.digest(ticket.encode(), self._password, "sha256").hex()


def _tries(request: Request) -> dict[tuple[str, ...], int]:
    address = request.client.host if request.client else ""
    return {(address, request.cookies.get(VISITOR_COOKIE, "")[:32]): _BROWSER_TRIES, (address,): _ADDRESS_TRIES}


def set_cookie(response: Response, request: Request, name: str, value: str, days: int) -> None:
    response.set_cookie(name, value, max_age=days * 86400, httponly=True, secure=request.scope["scheme"] == "https")


def with_query(path: str, request: Request) -> str:
    """An address of a recording or a moment survives signing in."""
    query = request.scope["query_string"].decode("latin-1")
    return f"{path}?{query}" if query else path


@router.get("/login")
async def form(request: Request) -> Response:
    if not request.app.state.lock:
        return RedirectResponse(with_query("./", request), 303)
    return HTMLResponse(render("signin.html", problem=None))


@router.post("/login")
async def sign_in(request: Request, password: Annotated[str, Form()] = "") -> Response:
    """Takes the page's form, and what `gradio_client` sends for `auth`."""
    lock: Lock | None = request.app.state.lock
    if not lock:
        raise HTTPException(404, "This page has no password.")
    if lock.is_waiting(request):
        return HTMLResponse(render("signin.html", problem="Too many tries. Wait a minute."), 429)
    if not lock.opens(request, password.encode()):
        return HTMLResponse(render("signin.html", problem="That isn't the password."), 401)
    is_browser = "text/html" in request.headers.get("accept", "")
    response = RedirectResponse(with_query("./", request), 303) if is_browser else Response()
    set_cookie(response, request, _COOKIE, lock.begin_session(), _DAYS)
    return response


@router.post("/logout")
async def sign_out(request: Request) -> Response:
    """Whoever signs in next on this browser is a new visitor."""
    response = RedirectResponse("login", 303)
    if lock := request.app.state.lock:
        lock.end_session(request)
        for cookie in (_COOKIE, VISITOR_COOKIE):
            response.delete_cookie(cookie)
    return response
