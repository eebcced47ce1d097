"""Commands that aren't about the library's contents."""

import sys
from argparse import Namespace
from importlib import metadata
from pathlib import Path

from talktree.cli.printing import say, show
from talktree.settings import load_settings


def version(args: Namespace) -> None:
    print(metadata.version("talktree"))


def serve(args: Namespace) -> None:
    from talktree.cli.opening import opened
    from talktree.web import server

    with opened(args) as app:
        server.serve(app, open_browser=sys.stdout.isatty() and "no_browser" not in args)


def evaluate(args: Namespace) -> None:
    from talktree.chapters.evaluate import evaluate as scored

    lists = (getattr(args, name) or () for name in ("methods", "models", "windows", "gaps"))
    rows = scored(Path(args.folder), Path(args.out), load_settings(**args.settings), *lists)
    table = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    show(args, rows, ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table))
    say(f"The tables and plots are in {args.out}.")


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
