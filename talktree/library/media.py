"""The copies of audio and video that the library keeps. Media that was added by its path is never touched."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from talktree.library.database import Database


class Media:
    def __init__(self, database: Database, home: Path) -> None:
        self._database, self._home, self._folder = database, home, home / "media"
        self.lock = FileLock(home / "media.lock")
        """Held from the start of a copy until its recording is stored, so that it isn't erased as a leftover."""

    @contextmanager
    def keeping(self, id: str, media: Path | None, *, copy: bool) -> Iterator[str | None]:
        """The path to store within the block. A copy's is relative, so that the data folder can be moved."""
        if not (media and copy):
            yield str(media.resolve()) if media else None
            return
        target = self._folder / f"{id}{media.suffix.lower()}"
        partial = target.with_suffix(".part")
        with self._database.errors(), self.lock:
            # If the recording is never stored, the next opening of the library erases the copy.
            self._database.run("INSERT OR IGNORE INTO to_erase VALUES (?)", id)
            self._folder.mkdir(exist_ok=True)
            try:
                shutil.copyfile(media, partial)
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
            yield target.relative_to(self._home).as_posix()
            self._database.run("DELETE FROM to_erase WHERE recording = ?", id)

    def discard(self, stored: str) -> None:
        if not Path(stored).is_absolute():
            (self._home / stored).unlink(missing_ok=True)

    def erase(self, id: str) -> None:
        for copy in self._folder.glob(f"{id}.*"):
            copy.unlink()
