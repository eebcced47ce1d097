"""Results as text or JSON. Nothing in a transcript can steer the terminal."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterable

import orjson

from talktree.transcript.clock import clock

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub("�", text)


def say(text: str) -> None:
    """A remark that is no part of the result."""
    print(printable(text), file=sys.stderr)


def show(args: Namespace, result: object, lines: Iterable[str]) -> None:
    if args.json:
        write(
            orjson.dumps(result, default=_plain, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY).decode()
            + "\n"
        )
    else:
        write(printable("".join(f"{line}\n" for line in lines)))


def write(text: str) -> None:
    """In UTF-8, whatever a pipe's default is."""
    sys.stdout.buffer.write(text.encode(errors="replace"))


def _plain(value: object) -> object:
    if hasattr(value, "_asdict"):
        return value._asdict()
    raise TypeError(type(value))


def place(start: float | None, line: int) -> str:
    return f"line {line + 1}" if start is None else clock(start)
