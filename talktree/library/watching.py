"""Notice when the files of a folder are complete. It is polled, since network drives send no events."""

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from talktree.errors import InputError
from talktree.library.library import Library

_DOWNLOADING = (".part", ".partial", ".crdownload", ".download", ".opdownload", ".filepart", ".tmp", ".temp")
_PATIENCE = 6
"""For how many times the settling time a file waits while others in its folder change: they may belong to it."""


class _Seen(NamedTuple):
    version: str
    since: float


class WatchedFolder:
    def __init__(self, library: Library, folder: Path, settle: float) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Check the path.")
        if not settle > 0:
            raise InputError("Give the seconds for which a file must rest as a number above 0.")
        self._library, self._folder, self._settle = library, folder.resolve(), settle
        self._seen: dict[Path, _Seen] = {}
        self._tried = {version for (version,) in library.database.run("SELECT file FROM watched")}

    def complete(self) -> Iterator[list[Path]]:
        """Look once. Yields the new and changed files that are complete, a subfolder at a time."""
        now, before = time.monotonic(), self._seen
        self._seen = {
            path: before[path] if path in before and before[path].version == version else _Seen(version, now)
            for path, version in self._versions()
        }
        folders: dict[Path, dict[Path, float]] = defaultdict(dict)
        for path, seen in self._seen.items():
            if seen.version not in self._tried:
                folders[path.parent][path] = now - seen.since
        for rests in folders.values():
            if self._ready(rests, ()) and (ready := self._ready(rests, _being_written())):
                self._tried.update(self._seen[path].version for path in ready)
                yield ready

    def remember(self, paths: Collection[Path]) -> None:
        """These are passed over from now on, until they change. Any others are tried again at the next start."""
        rows = [(self._seen[path].version,) for path in paths]
        self._library.database.run_many("INSERT OR IGNORE INTO watched VALUES (?)", rows)

    def _ready(self, rests: dict[Path, float], written: Collection[Path]) -> list[Path]:
        changing = {path for path, rest in rests.items() if rest < self._settle}
        unfinished = {path for path in rests if path in changing or path in written or path.suffix in _DOWNLOADING}
        waiting = {path.name.partition(".")[0] for path in unfinished}
        least = self._settle * (_PATIENCE if changing else 1)
        return sorted(
            path for path, rest in rests.items() if rest >= least and path.name.partition(".")[0] not in waiting
        )

    def _is_watched(self, path: Path) -> bool:
        return not path.name.startswith((".", "~$")) and not self._library.is_own_file(path)

    def _versions(self) -> Iterator[tuple[Path, str]]:
        for parent, folders, names in os.walk(self._folder):
            folders[:] = [name for name in folders if self._is_watched(Path(parent, name))]
            for path in filter(self._is_watched, (Path(parent, name) for name in names)):
                with suppress(OSError):  # It may be gone already.
                    if (status := path.stat()).st_size:
                        version = os.fsencode(f"{path} {status.st_size} {status.st_mtime_ns}")
                        yield path, hashlib.sha256(version).hexdigest()[:24]


def _being_written() -> set[Path]:
    """A recorder that is paused keeps its file open. Only Linux tells whether that is for writing."""
    processes = psutil.process_iter(["open_files"]) if psutil.LINUX else ()
    return {Path(file.path) for each in processes for file in each.info["open_files"] or () if file.mode != "r"}
