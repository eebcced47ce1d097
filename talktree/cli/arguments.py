"""The `talktree` command: its arguments, and its errors as one line. Nothing heavy is imported before it is needed."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from talktree.cli.usage import COMMANDS
from talktree.cli.usage.options import NO_BROWSER
from talktree.errors import TalktreeError

SETTINGS = {
    "home": "the data folder",
    "model": "a chat model; without one, answers are made of the recording's own words",
    "base_url": "the chat model's OpenAI-compatible server",
    "context_tokens": "the size of the chat model's context",
    "embedding_model": "a hub name or a folder",
    "transcription_model": "a hub name or a folder",
    "chapter_method": "talktree, treeseg or sliding-window",
    "chroma_url": "a Chroma server for the index",
    "host": "the address to serve the page on; any but loopback needs TALKTREE_PASSWORD",
    "port": "the page's port",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"talktree: {message}. See `{self.prog} --help`.\n")


def parser() -> argparse.ArgumentParser:
    settings = _Parser(add_help=False)
    group = settings.add_argument_group("settings (also TALKTREE_* variables, or a .env file)")
    for name, meaning in SETTINGS.items():
        group.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, metavar="…", help=meaning)
    about = "Talk to your recordings. With no command, this serves the page."
    top = _Parser(prog="talktree", usage="talktree [COMMAND] [options]", description=about, parents=[settings])
    NO_BROWSER(top)
    top.add_argument("--version", action="store_true", help="print the version")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", title="commands", prog="talktree")
    for name, (_, does, arguments) in COMMANDS.items():
        command = commands.add_parser(name, help=does, description=does, parents=[settings], allow_abbrev=False)
        for add_to in arguments:
            add_to(command)
    return top


def main(argv: Sequence[str] | None = None) -> None:
    # Imports and transcripts make many objects and few cycles, so the collector's usual pace is wasted.
    gc.set_threshold(50_000)
    args = parser().parse_args(argv)
    args.settings = {name: getattr(args, name) for name in SETTINGS if name in args}
    module, function = ("running.version" if args.version else COMMANDS[args.command or "serve"][0]).split(".")
    try:
        getattr(import_module(f"talktree.cli.{module}"), function)(args)
        sys.stdout.flush()
    except TalktreeError as error:
        from talktree.cli.printing import printable

        sys.exit(f"talktree: {printable(' '.join(str(error).split()))}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
