"""Backing up the library, and restoring it."""

from pathlib import Path
from typing import Any

from talktree.api.base import Base, FilePath
from talktree.library.library import Library
from talktree.results import Backup
from talktree.settings import load_settings


class BackupsApi(Base):
    def backup(self, file: FilePath, *, all_media: bool = False) -> Backup:
        """Write the library and its copies of media to one file. `all_media` adds the media that lies elsewhere."""
        from talktree.library.backup import back_up

        return back_up(self._library, Path(file).expanduser(), all_media=all_media)

    def restore(self, file: FilePath, *, replace: bool = False) -> Backup:
        """Make the library what a backup holds. If it has recordings, that takes `replace`."""
        return restore(file, replace=replace, home=self.settings.home, chroma_url=self.settings.chroma_url)


def restore(file: FilePath, *, replace: bool = False, **settings: Any) -> Backup:
    """As `Talktree.restore`, but also for a library that is too damaged to open."""
    from talktree.library import backup

    chosen = load_settings(**settings)
    summary = backup.restore(chosen.home, Path(file).expanduser(), replace=replace)
    Library(chosen).close()  # Opening erases what is left of the recordings that were replaced.
    return summary
