"""The copies of audio and video that the library keeps. Media that was added by its path is never touched."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from talktree.library.database import FILE_NAME
from talktree.library.folders import file_lock
from talktree.library.store import Store

FOLDER = "media"
COPY_NAME = re.compile(r"(?P<id>[0-9a-f]{12})(?:\.\d+)?(?:\.\w+)?")
"""The name of a copy. Other files of a recording that start with its id are made from it, and can be made again."""


def is_copy(path: Path) -> bool:
    """Whether a library, this one or another, keeps this file and may erase it."""
    path = path.resolve()
    return bool(COPY_NAME.fullmatch(path.name)) and (path.parent.parent / FILE_NAME).exists()


class Media:
    def __init__(self, store: Store, home: Path) -> None:
        self._store, self._database, self._home, self.folder = store, store.database, home, home / FOLDER
        self.lock = file_lock(home, "media")
        """Held from the start of a copy until its recording is stored, so that it isn't erased as a leftover."""

    @contextmanager
    def keeping(self, id: str, media: Path | None, *, copy: bool) -> Iterator[str | None]:
        """The path to store within the block. A copy's is relative, so that the data folder can be moved.

        No earlier copy is overwritten. Another recording's copy is always copied, since it goes with that recording.
        """
        if not media or not (copy or is_copy(media)):
            yield str(media.resolve()) if media else None
            return
        if own := next((path for path in self.copies(id) if path.resolve() == media.resolve()), None):
            yield self._stored(own)
            return
        with self._database.errors(), self.lock:
            # If the recording is never stored, the next opening of the library erases the copy.
            self._database.run("INSERT OR IGNORE INTO to_erase VALUES (?)", id)
            target = self.unused_name(id, media.suffix)
            with writing_whole(target) as partial:
                shutil.copyfile(media, partial)
            try:
                yield self._stored(target)
            except BaseException:
                if (entry := self._store.entries().get(id)) is None or entry.media != self._stored(target):
                    target.unlink()
                raise
            self._database.run("DELETE FROM to_erase WHERE recording = ?", id)

    def unused_name(self, id: str, suffix: str) -> Path:
        names = (self.folder / copy_name(id, suffix, number) for number in count(1))
        return next(name for name in names if not name.exists())

    def copies(self, id: str) -> list[Path]:
        return [path for path in self.folder.glob(f"{id}*") if COPY_NAME.fullmatch(path.name)]

    def discard(self, id: str, stored: str) -> None:
        """Erase what the library has of media that a recording no longer plays: its copy, and files made from it."""
        with self._database.errors(), self.lock:
            for path in set(self.folder.glob(f"{id}.*")).difference(self.copies(id)):
                self._erase(path)
            if not Path(stored).is_absolute():
                self._erase(self._home / stored)

    def erase(self, id: str) -> None:
        """Erase every file of a recording. Hold `lock`."""
        for path in {*self.folder.glob(f"{id}.*"), *self.folder.glob(id)}:
            self._erase(path)

    def _erase(self, path: Path) -> None:
        """Recordings that play this file by its path get a copy first."""
        for entry in self._store.entries().values():
            if entry.media == str(path.resolve()) and path.exists():
                with self.keeping(entry.id, path, copy=True) as kept, self._store.changing(entry.id):
                    self._store.set(entry.id, media=kept)
                if kept == self._stored(path):
                    return
        path.unlink(missing_ok=True)

    def _stored(self, copy: Path) -> str:
        return f"{FOLDER}/{copy.name}"


def copy_name(id: str, suffix: str, number: int = 1) -> str:
    ending = suffix.lower() if re.fullmatch(r"\.\w+", suffix) else ""
    return f"{id}{ending}" if number == 1 else f"{id}.{number}{ending}"


@contextmanager
def writing_whole(target: Path) -> Iterator[Path]:
    """A path to write to. Only once the block ends well and the file is on the disk does it become `target`."""
    target.parent.mkdir(exist_ok=True)
    partial = target.with_name(f"{target.name}.{os.getpid()}.talktree-part")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
