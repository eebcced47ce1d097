"""Put the page, its routes and its guard together, and serve them."""

import errno
import os
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from talktree.api import Talktree
from talktree.errors import InputError, TalktreeError
from talktree.settings import is_loopback
from talktree.web import library_routes, recording_routes, signin, visitor_routes
from talktree.web.errors import refused
from talktree.web.guard import Guard
from talktree.web.jobs import Jobs
from talktree.web.markup import STATIC
from talktree.web.page import mount_page
from talktree.web.signin import Lock
from talktree.web.uploads import Uploads


def serve(app: Talktree, open_browser: bool = False) -> None:
    """Serve the page until the process is interrupted."""
    with listen(app) as listener:
        server, url = create_server(app, listener), address(listener)
        threading.Thread(target=_warm_up, args=(app,), daemon=True).start()
        print(f"Talktree is at {url}", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])


def listen(app: Talktree) -> socket.socket:
    host, port = app.settings.host, app.settings.port
    if not is_loopback(host) and not app.settings.password:
        raise InputError(f"Other machines could reach {host}. Set TALKTREE_PASSWORD, or leave the host at 127.0.0.1.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Stop what uses it, or choose another with --port.") from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise InputError(f"Can't serve on {host}, port {port}: {reason}. Change --host or --port.") from None


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def create_server(app: Talktree, listener: socket.socket) -> uvicorn.Server:
    uploads = Uploads(app.settings.home, listener.getsockname()[1])
    jobs, lock = Jobs(app, uploads), Lock.of(app)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        uploads.clear()
        jobs.resume()
        app.resume_upgrades()
        yield
        jobs.close()
        uploads.clear()

    site = FastAPI(lifespan=lifespan, openapi_url=None)
    site.state.app, site.state.jobs, site.state.uploads, site.state.lock = app, jobs, uploads, lock
    site.add_exception_handler(TalktreeError, refused)
    site.add_exception_handler(RequestValidationError, _invalid)
    for routes in (library_routes, recording_routes, visitor_routes, signin):
        site.include_router(routes.router)
    site.mount("/page/static", StaticFiles(directory=STATIC, follow_symlink=True))  # A checkout is installed as links.
    mount_page(site, app, uploads)
    guarded = Guard(site, lock)
    return uvicorn.Server(uvicorn.Config(guarded, log_level="warning", ws="none", timeout_graceful_shutdown=1))


def _warm_up(app: Talktree) -> None:
    with suppress(TalktreeError):  # The first question or upload meets the same error, and shows it.
        app.warm_up()


def _invalid(_: Request, error: Exception) -> JSONResponse:
    """FastAPI's own reply repeats the input, which may hold a key."""
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    return JSONResponse({"detail": f"Change the {first['loc'][-1]}: {first['msg']}."}, 422)
