"""Back up the library, and restore it."""

from argparse import Namespace
from pathlib import Path

from talktree.api import backups
from talktree.cli.opening import interruptible, opened
from talktree.cli.printing import say, show
from talktree.cli.recordings import counted
from talktree.results import Backup


def backup(args: Namespace) -> None:
    with opened(args) as app:
        made = app.backup(args.file, all_media=args.all_media)
    show(args, made, [f"Backed up {_contents(made)} to {made.path}."])
    elsewhere = [path for path in made.left_out if Path(path).is_absolute() and Path(path).is_file()]
    if elsewhere:
        say(f"Left out: {counted(len(elsewhere), 'media file')} added by path. To include those, give --all-media.")
    for path in set(made.left_out).difference(elsewhere):
        say(f"Missing, and so left out: {path}")


def restore(args: Namespace) -> None:
    with interruptible():
        restored = backups.restore(args.file, replace=args.replace, **args.settings)
    show(args, restored, [f"Restored {_contents(restored)} from {restored.path}."])
    for path in restored.left_out:
        if not Path(path).is_file():
            say(f"Not in the backup, and not found: {path}")


def _contents(backup: Backup) -> str:
    return f"{counted(backup.recordings, 'recording')} and {counted(backup.media, 'media file')}"
