"""The library and the recording that a command is about."""

import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread

from talktree.api import Talktree
from talktree.errors import InputError


@contextmanager
def opened(args: Namespace) -> Iterator[Talktree]:
    with interruptible(), Talktree(**args.settings) as app:
        yield app


@contextmanager
def interruptible() -> Iterator[None]:
    """Take a request to stop, as from systemd, Docker or a closed terminal, like Ctrl+C: everything is closed."""
    stops = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
    taken = [n for n in stops if current_thread() is main_thread() and signal.getsignal(n) is signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def chosen(app: Talktree, args: Namespace) -> str:
    """The id of the recording that is named, or of the only one."""
    if name := args.recording or args.named:
        return app.recording(name).id
    if len(recordings := app.recordings()) == 1:
        return recordings[0].id
    if not recordings:
        raise InputError("The library is empty. Add a recording with `talktree add FILE`, or `talktree add --sample`.")
    raise InputError("Say which recording, by its id or a part of its title. `talktree list` shows them.")
