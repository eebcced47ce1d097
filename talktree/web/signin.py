"""The password of a shared page."""

import hmac
import secrets
import time
from typing import Annotated

from cachetools import TTLCache
from fastapi import APIRouter, Form, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from talktree.settings import Settings
from talktree.web.markup import render

_COOKIE = "talktree_pass"
_DAYS = 30
_TRIES = 10
"""After so many wrong passwords, an address waits a minute."""

router = APIRouter()


class Lock:
    def __init__(self, password: str, secret: bytes) -> None:
        self._password = password.encode()
        self._key = hmac.digest(secret, self._password, "sha256")  # A new password signs everyone out.
        self._misses: TTLCache[str, int] = TTLCache(10_000, ttl=60)

    @classmethod
    def of(cls, settings: Settings) -> "Lock | None":
        if not settings.password:
            return None
        path = settings.home / "page.key"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        if not path.stat().st_size:
            path.write_bytes(secrets.token_bytes(32))
        return cls(settings.password.get_secret_value(), path.read_bytes())

    def admits(self, request: Request) -> bool:
        ticket = request.cookies.get(_COOKIE, "")
        expiry = ticket.partition("-")[0]
        if hmac.compare_digest(ticket.encode(), self._ticket(expiry).encode()) and int(expiry) > time.time():
            return True
        scheme, _, password = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.opens(request, password.encode("latin-1"))

    def opens(self, request: Request, password: bytes) -> bool:
        if self.is_waiting(request):
            return False
        if not (right := hmac.compare_digest(password, self._password)):
            self._misses[_client(request)] = self._misses.get(_client(request), 0) + 1
        return right

    def is_waiting(self, request: Request) -> bool:
        return self._misses.get(_client(request), 0) >= _TRIES

    def new_ticket(self) -> str:
        return self._ticket(str(int(time.time()) + _DAYS * 86400))

    def _ticket(self, expiry: str) -> str:
        return f"{expiry}-{hmac.digest(self._key, expiry.encode(), 'sha256').hex()}"


def _client(request: Request) -> str:
    return request.client.host if request.client else ""


def set_cookie(response: Response, request: Request, name: str, value: str, days: int) -> None:
    response.set_cookie(name, value, max_age=days * 86400, httponly=True, secure=request.scope["scheme"] == "https")


@router.get("/login")
async def form(request: Request) -> Response:
    return HTMLResponse(render("signin.html", problem=None)) if request.app.state.lock else RedirectResponse(".", 303)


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
    response = RedirectResponse(".", 303) if "text/html" in request.headers.get("accept", "") else Response()
    set_cookie(response, request, _COOKIE, lock.new_ticket(), _DAYS)
    return response


@router.post("/logout")
async def sign_out() -> Response:
    response = RedirectResponse("login", 303)
    response.delete_cookie(_COOKIE)
    return response
