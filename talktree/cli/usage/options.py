"""Options that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any

from talktree.transcript.clock import seconds_of

Arguments = Callable[[argparse.ArgumentParser], object]


Commands = dict[str, tuple[str, str, list[Arguments]]]
"""By name: the function in `talktree.cli` that runs a command, what it does, and its arguments."""


def time(text: str) -> float:
    return seconds_of(text)


def option(*names: str, help: str, **how: Any) -> Arguments:
    return lambda parser: parser.add_argument(*names, help=help, **how)


def flag(name: str, help: str) -> Arguments:
    return option(name, help=help, action="store_true")


JSON = [flag("--json", "print JSON")]
ONE = [
    option("recording", nargs="?", help="its id, or a unique part of its title; not needed if there is only one"),
    option("--in", dest="named", metavar="RECORDING", help="the same"),
]
VIEW = [
    option("--depth", type=int, help="0 is the whole, and each step is finer"),
    option("--count", type=int, help="this many chapters"),
]
YES = [flag("--yes", "don't ask before the chat model starts on several recordings")]
NO_BROWSER = option("--no-browser", action="store_true", default=argparse.SUPPRESS, help="don't open the page")
