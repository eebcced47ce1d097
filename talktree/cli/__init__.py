"""The `talktree` command."""

from talktree.cli.arguments import main

__all__ = ["main"]
