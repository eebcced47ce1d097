"""The data folder may be one that holds the user's own files too. Talktree clears only folders that it has marked."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from filelock import FileLock

MARK = ".talktree"
"""An empty folder inside each folder that Talktree made."""


def own_folder(home: Path, name: str, made_earlier: Callable[[Path], bool] = lambda folder: False) -> Path:
    """Talktree's folder `name`, made if need be. Where the user has one of that name, it is `name-2`, and so on.

    `made_earlier` recognises a folder from a version that left no mark.
    """
    for folder in sorted(home.glob(f"{name}*")):
        if is_own(folder):
            return folder
    for folder in (home / (name if number == 1 else f"{name}-{number}") for number in count(1)):
        if not folder.exists() or (folder.is_dir() and (not any(folder.iterdir()) or made_earlier(folder))):
            (folder / MARK).mkdir(parents=True, exist_ok=True)
        if is_own(folder):  # Also if another process has just made it.
            break
    return folder


def is_own(folder: Path) -> bool:
    return (folder / MARK).is_dir()


def file_lock(home: Path, name: str) -> FileLock:
    """A lock between processes. Taking it empties its file, so the name is one that no user would choose."""
    return FileLock(home / f"talktree-{name}.lock")
