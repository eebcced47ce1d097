"""Checksums of the files in some subfolders, to notice damage before another program reads them."""

import json
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

_CHUNK = 2**20
_Stamp = tuple[int, int]


class Checksums:
    def __init__(self, folder: Path, subfolders: re.Pattern[str]) -> None:
        self._folder, self._subfolders, self._list = folder, subfolders, folder / "checksums.json"
        self._seen: dict[str, tuple[_Stamp, int]] | None = None

    def verify(self) -> bool:
        """Whether the files are as they were last recorded, by any process. This reads them all."""
        with suppress(OSError, ValueError):
            self._seen = {name: (stamp, self._sum(name)) for name, stamp in self._stamps().items()}
            return bool(json.loads(self._list.read_bytes()) == self._sums())
        return False

    def untouched(self) -> bool:
        """Whether the files have the sizes and times that they had when they were verified or recorded."""
        with suppress(OSError):
            return self._seen is not None and self._stamps() == {name: seen[0] for name, seen in self._seen.items()}
        return False

    def record(self) -> None:
        """Accept the files as they are now."""
        if self.untouched():
            return
        before = self._seen or {}
        self._seen = {
            name: before[name] if name in before and before[name][0] == stamp else (stamp, self._sum(name))
            for name, stamp in self._stamps().items()
        }
        self._list.write_text(json.dumps(self._sums()))

    def _sums(self) -> dict[str, int]:
        return {name: checksum for name, (_, checksum) in (self._seen or {}).items()}

    def _stamps(self) -> dict[str, _Stamp]:
        return {
            f"{folder.name}/{file.name}": (status.st_size, status.st_mtime_ns)
            for folder in list(os.scandir(self._folder))
            if self._subfolders.fullmatch(folder.name)
            for file in list(os.scandir(folder))
            if not file.name.startswith(".") and (status := os.stat(file))  # noqa: PTH116
        }

    def _sum(self, name: str) -> int:
        checksum = 0
        with (self._folder / name).open("rb") as file:
            while chunk := file.read(_CHUNK):
                checksum = zlib.crc32(chunk, checksum)
        return checksum
