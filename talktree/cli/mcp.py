"""The command that serves the library to another assistant."""

from argparse import Namespace

from talktree.cli.opening import opened
from talktree.mcp.server import serve_stdio


def serve(args: Namespace) -> None:
    with opened(args) as app:
        app.disconnect()  # The client brings its own model, and the page's process does the writing.
        serve_stdio(app)
