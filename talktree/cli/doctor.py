"""Check the set-up, part by part."""

import shutil
import socket
import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass

from talktree.api import Talktree
from talktree.cli.opening import opened
from talktree.cli.printing import show
from talktree.errors import StorageError, TalktreeError

_LOW_SPACE = 200e6


@dataclass(frozen=True)
class Check:
    part: str
    ok: bool
    detail: str
    """What was found, or what is wrong and how to mend it."""


def doctor(args: Namespace) -> None:
    try:
        with opened(args) as app:
            parts = app.checks() | {"Disk": lambda: _disk(app), "Page": lambda: _page(app)}
            checks = [_checked(part, check) for part, check in parts.items()]
            sent = "; ".join(f"{what}: {url}" for what, url in app.destinations().items())
            checks.append(Check("Privacy", True, sent or "Nothing leaves this machine."))
    except TalktreeError as error:
        checks = [Check("Settings and library", False, str(error))]
    show(args, checks, (f"{'ok  ' if check.ok else 'FAIL'}  {check.part}: {check.detail}" for check in checks))
    if not all(check.ok for check in checks):
        sys.exit(1)


def _checked(part: str, check: Callable[[], str]) -> Check:
    try:
        return Check(part, True, check())
    except TalktreeError as error:
        return Check(part, False, str(error))


def _disk(app: Talktree) -> str:
    if (free := shutil.disk_usage(app.settings.home).free) < _LOW_SPACE:
        raise StorageError(f"Only {free / 1e6:.0f} MB are free. Make room, or set TALKTREE_HOME to another disk.")
    return f"{free / 1e9:,.1f} GB free."


def _page(app: Talktree) -> str:
    host, port = app.settings.host, app.settings.port
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        return f"{host}:{port} is in use. Unless Talktree is what runs there, set TALKTREE_PORT to another port."
    return f"{host}:{port} is free."
