"""The library and the recording that a command is about."""

from argparse import Namespace

from talktree.api import Talktree
from talktree.errors import InputError


def opened(args: Namespace) -> Talktree:
    return Talktree(**args.settings)


def chosen(app: Talktree, args: Namespace) -> str:
    """The id of the recording that is named, or of the only one."""
    if name := args.recording or args.named:
        return app.recording(name).id
    if len(recordings := app.recordings()) == 1:
        return recordings[0].id
    if not recordings:
        raise InputError("The library is empty. Add a recording with `talktree add FILE`, or `talktree add --sample`.")
    raise InputError("Say which recording, by its id or a part of its title. `talktree list` shows them.")
